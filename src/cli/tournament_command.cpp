#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <climits>
#include <csignal>
#include <fstream>
#include <random>

#include "commands.hpp"
#include "common_options.hpp"
#include "mode_options.hpp"
#include "tournament/search.hpp"
#include "wreckon/content/fitting.hpp"
#include "wreckon/content/load.hpp"
#include "wreckon/content/map_file.hpp"
#include "write_file.hpp"

namespace wreckon::cli {
namespace {

struct TournamentOptions {
  std::string map;
  std::string entrants_file;
  std::string catalogue;
  std::string svg_file;
  std::optional<std::string> budget;
  std::optional<std::string> mode;
  std::vector<std::string> script_options;
  std::optional<std::string> driver;
  std::optional<int> cars;
  std::optional<int> seed;
  std::optional<int> deadline_ms;
  int matches = 100;
  int candidates = 120;
  int threads = 1;
  bool json = false;
};

/// Flags override the file.
tournament::EntrantsFile wishes_of(const TournamentOptions& options,
                                   const content::Catalogue& catalogue) {
  if (options.entrants_file.empty() && !options.budget) {
    throw CLI::RequiredError("ENTRANTS or --budget");
  }
  tournament::EntrantsFile wishes;
  if (!options.entrants_file.empty()) {
    wishes = tournament::read_entrants(options.entrants_file, catalogue);
  }
  game::Setup& setup = wishes.create.setup;
  if (options.budget) {
    wishes.budget = *options.budget == "default" ? catalogue.budget : std::stod(*options.budget);
  }
  if (wishes.budget) setup.budget = wishes.budget;
  if (options.driver) setup.drivers = {*options.driver};
  if (options.cars) setup.cars = options.cars;
  if (options.seed) wishes.create.seed = options.seed;
  if (options.deadline_ms) wishes.create.deadline_ms = options.deadline_ms;
  return wishes;
}

void require_within_budget(const content::Catalogue& catalogue,
                           std::span<const tournament::Entrant> entrants, double budget) {
  for (const tournament::Entrant& entrant : entrants) {
    if (const auto objection = content::objection_to_choice(catalogue, entrant.loadout, budget)) {
      throw std::runtime_error(fmt::format("{}: {}", content::in_quotes(entrant.name), *objection));
    }
  }
}

tournament::Conditions conditions_of(const TournamentOptions& options,
                                     const protocol::request::Create& create,
                                     const std::shared_ptr<const content::Catalogue>& catalogue) {
  constexpr int usual_deadline_ms = 5000;
  const std::filesystem::path file = content::find_map(options.map);
  refuse_to_overwrite("--svg", options.svg_file, {file, options.catalogue, options.entrants_file});
  const int deadline_ms = create.deadline_ms.value_or(usual_deadline_ms);
  game::Setup setup = create.setup;
  const auto map = std::make_shared<const nav::Atlas>(
      content::read_map_for(*catalogue, content::read_file(file), file), catalogue);
  const nav::AtlasPtr atlas = choose_mode(map, file, options.mode, options.script_options, setup);
  return {
      .atlas = atlas,
      .setup = setup,
      .threads = options.threads,
      .deadline = std::chrono::milliseconds(deadline_ms > 0 ? deadline_ms : protocol::most_wait_ms),
      .folder = std::filesystem::path(options.entrants_file).remove_filename() / "."};
}

/// An outside program that knew the seed could foretell every shot.
std::uint64_t seed_for(const tournament::EntrantsFile& wishes) {
  if (wishes.create.seed) return *wishes.create.seed;
  const auto is_ours = [](const tournament::Entrant& entrant) { return entrant.command.empty(); };
  if (std::ranges::all_of(wishes.entrants, is_ours)) return 1;
  std::random_device random;
  return std::uniform_int_distribution(0, INT_MAX)(random);
}

void run_tournament(const TournamentOptions& options) {
  const auto catalogue = content::load_catalogue(options.catalogue);
  const tournament::EntrantsFile wishes = wishes_of(options, *catalogue);
  if (wishes.budget) require_within_budget(*catalogue, wishes.entrants, *wishes.budget);
  tournament::Referee referee(conditions_of(options, wishes.create, catalogue));
  // Opened now, so that a bad name is known before a long tournament and not after.
  std::ofstream picture;
  if (!options.svg_file.empty()) {
    picture.open(options.svg_file);
    require_written(picture, options.svg_file);
  }
  // An outside program may close its input at any time.
  std::signal(SIGPIPE, SIG_IGN);

  const std::uint64_t seed = seed_for(wishes);
  const int matches = options.matches + options.matches % 2;  // as many from each seat
  tournament::Results results =
      wishes.entrants.empty()
          ? search(referee, {*wishes.budget, options.candidates, matches, seed})
          : tournament::Results{play_round_robin(referee, wishes.entrants, matches, seed)};
  results.seed = seed;
  fmt::print("{}",
             options.json ? json_report(*catalogue, results) : text_report(*catalogue, results));
  if (picture.is_open()) require_written(picture << matrix_svg(results), options.svg_file);
}

}  // namespace

void add_tournament(CLI::App& app) {
  CLI::App& command = *app.add_subcommand(
      "tournament", "Play entrants against each other, or search for the strongest loadouts");
  const auto options = std::make_shared<TournamentOptions>();
  command.add_option("MAP", options->map, "A map file, or a shipped map's name")->required();
  command.add_option("ENTRANTS", options->entrants_file, "A JSON file of entrants, or of a budget");
  command
      .add_option("--budget", options->budget,
                  R"(A number, or "default". Entrants must fit it; with none, search within it)")
      ->check(CLI::Validator(CLI::IsMember({"default"})) | CLI::Range(0.0, content::most_price));
  command.add_option("--matches", options->matches, "For each pair of entrants (100)")
      ->check(CLI::Range(1, 100'000));
  command
      .add_option("--candidates", options->candidates,
                  "New loadouts in each generation of a search (120)")
      ->check(CLI::Range(1, 100'000));
  command.add_option("--mode", options->mode,
                     "A built-in mode, a script's name or a .lua file; by default, the map's own");
  command.add_option("--option", options->script_options, "An option for the mode's script")
      ->allow_extra_args(false)
      ->type_name("NAME=VALUE");
  command.add_option("--cars", options->cars, "On both sides together")
      ->check(CLI::Range(2, game::most_cars));
  command.add_option("--driver", options->driver, "For the entrants that name none");
  command
      .add_option("--seed", options->seed,
                  "The first match's seed (1, or a random one with outside programs)")
      ->check(CLI::Range(0, INT_MAX));
  command
      .add_option("--deadline-ms", options->deadline_ms,
                  "For an outside program's join, and each of its turns (5000)")
      ->check(CLI::Range(0, protocol::most_wait_ms));
  add_catalogue_option(command, options->catalogue);
  add_threads_option(command, options->threads);
  command.add_flag("--json", options->json, "Print the results as JSON");
  command.add_option("--svg", options->svg_file, "Draw the matrix of results");
  command.callback([options] { run_tournament(*options); });
}

}  // namespace wreckon::cli
