// Tunes the fighters by playing matches. docs/fighters.md says when to use each command.
#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "fit.hpp"
#include "weights.hpp"

int main(int count, char** arguments) try {
  using namespace wreckon::tune;
  CLI::App app("Tunes the fighters by playing matches");
  app.require_subcommand(1);

  WeightsOptions search;
  CLI::App& weights = *app.add_subcommand("weights", "Search for a driver's best weights");
  weights.add_option("DRIVER", search.driver, "The search starts from its weights")->required();
  weights.add_option("--against", search.rivals,
                     "Drivers or sparring bots (the bots that are not held back)");
  weights.add_option("--catalogue", search.catalogue, "In place of the shipped one");
  weights.add_option("--cars", search.cars_a_side, "On each side (1)")->check(CLI::Range(1, 16));
  weights.add_option("--rounds", search.rounds, "Of 16 matches each (200)")
      ->check(CLI::PositiveNumber);
  weights.add_option("--seed", search.seed, "(1)");
  weights.callback([&] { tune_weights(search); });

  FitOptions training;
  const auto add_training = [&](const char* name, const char* what,
                                void (*fit)(const FitOptions&)) {
    CLI::App& command = *app.add_subcommand(name, what);
    command.add_option("FILE", training.file, "To write, in the form of fitted_networks.inc")
        ->required();
    command
        .add_option("--generations", training.generations, "Of a few hundred matches each (100)")
        ->check(CLI::PositiveNumber);
    command.add_option("--rate", training.rate, "Of learning, at first (0.001)")
        ->check(CLI::Range(0.0, 0.1));
    command.add_option("--seed", training.seed, "(1)");
    command.add_flag("--fresh", training.fresh,
                     "Start from nothing, and not from the built-in networks");
    command.callback([&training, fit] { fit(training); });
  };
  add_training("duel", "Train the networks that choose moves and value positions", fit_duel);
  add_training("team", "Train the network that values a move for the team", fit_team);

  CLI11_PARSE(app, count, arguments);
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
