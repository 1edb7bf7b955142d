#include <CLI/CLI.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <charconv>

#include "commands.hpp"
#include "common_options.hpp"
#include "mode_options.hpp"
#include "simulate/run.hpp"
#include "wreckon/content/load.hpp"
#include "wreckon/content/map_file.hpp"
#include "wreckon/core/refusal.hpp"
#include "wreckon/protocol/requests.hpp"
#include "write_file.hpp"

namespace wreckon::cli {
namespace {

constexpr int most_simulated_matches = 10'000'000;

struct SimulateOptions {
  std::string map;
  std::string catalogue;
  std::string setup_file;
  std::optional<std::string> mode;
  std::optional<int> cars;
  std::optional<int> teams;
  std::optional<int> laps;
  std::optional<int> turns;
  std::optional<std::uint64_t> seed;
  std::vector<std::string> drivers;
  std::vector<std::string> chassis;
  std::vector<std::string> script_options;
  bool unarmed = false;
  bool full_physics = false;
  simulate::Job job;
};

/// Empty for a good one. CLI11 would wrap a negative number round, and cap one that is too large.
std::string why_no_seed(const std::string& text) {
  std::uint64_t seed = 0;
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, seed);
  if (error == std::errc{} && stop == end) return "";
  return "must be a whole number from 0 to " + std::to_string(UINT64_MAX);
}

protocol::request::Create read_setup_file(const std::string& file) {
  try {
    return protocol::parse_create(content::read_file(file));
  } catch (const Refusal& refusal) {
    throw std::runtime_error(file + ": " + refusal.what());
  }
}

/// Flags override the setup file.
simulate::Job job_of(const SimulateOptions& options) {
  const auto create = options.setup_file.empty() ? protocol::request::Create{}
                                                 : read_setup_file(options.setup_file);
  const std::string& map = options.map.empty() ? create.map : options.map;
  if (map.empty()) throw CLI::RequiredError("MAP");

  simulate::Job job = options.job;
  const std::filesystem::path file = content::find_map(map);
  refuse_to_overwrite("--record", job.record_file, {file, options.catalogue, options.setup_file});
  refuse_to_overwrite("--svg", job.svg_file,
                      {file, options.catalogue, options.setup_file, job.record_file});
  const auto catalogue = content::load_catalogue(options.catalogue);
  job.atlas = std::make_shared<const nav::Atlas>(
      content::read_map_for(*catalogue, content::read_file(file), file), catalogue);
  job.seed = options.seed.value_or(create.seed.value_or(job.seed));
  game::Setup& setup = job.setup = create.setup;
  job.atlas = choose_mode(job.atlas, file, options.mode, options.script_options, setup);
  if (options.cars) setup.cars = options.cars;
  if (options.teams) setup.teams = options.teams;
  if (options.laps) setup.laps = *options.laps;
  if (options.turns) setup.turns = options.turns;
  if (!options.drivers.empty()) setup.drivers = options.drivers;
  if (!options.chassis.empty()) setup.chassis = options.chassis;
  if (options.unarmed) setup.armed = false;
  if (options.full_physics) setup.full_physics = true;
  return job;
}

}  // namespace

void add_simulate(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("simulate", "Play matches with the AI in every car");
  const auto options = std::make_shared<SimulateOptions>();
  simulate::Job& job = options->job;
  const auto up_to = [](int most) { return CLI::Range(1, most); };
  const auto add_names = [&](const char* flag, std::vector<std::string>& names, const char* help) {
    command.add_option(flag, names, help)
        ->delimiter(',')
        ->transform([](const std::string& name) { return boost::trim_copy(name); })
        ->allow_extra_args(false)
        ->type_name("A,B,...");
  };

  command.add_option("MAP", options->map,
                     "A map file in any supported format, or a shipped map's name");
  command.add_option("--mode", options->mode,
                     "A built-in mode, a script's name or a .lua file; by default, the map's own");
  command.add_option("--option", options->script_options, "An option for the mode's script")
      ->allow_extra_args(false)
      ->type_name("NAME=VALUE");
  command.add_option("--cars", options->cars, "How many cars")->check(up_to(game::most_cars));
  command.add_option("--teams", options->teams, "Deal the cars round this many teams")
      ->check(up_to(game::most_cars));
  add_names("--driver", options->drivers, "Drivers to deal round the cars");
  add_names("--chassis", options->chassis, "Chassis to deal round the cars");
  command.add_flag("--unarmed", options->unarmed, "No weapons");
  command.add_flag("--full-physics", options->full_physics,
                   "In the wilderness, simulate even far-off cars");
  command.add_option("--laps", options->laps, "Laps of a race (3)")->check(up_to(game::most_laps));
  command.add_option("--turns", options->turns, "The turn limit")->check(up_to(game::most_turns));
  command.add_option("--seed", options->seed, "The first match's seed (1)")->check(why_no_seed);
  command
      .add_option("--matches", job.matches, "Play this many, and end with a table for balancing")
      ->check(up_to(most_simulated_matches));
  command.add_option("--setup", options->setup_file, "A file with the body of a create request");
  add_catalogue_option(command, options->catalogue);
  add_threads_option(command, job.threads);
  command.add_flag("--json", job.json, "Print a line of JSON for each match");
  command.add_option("--record", job.record_file,
                     "Write the first match as a spectator would get it");
  command
      .add_flag("--decisions", job.records_decisions, "Add every driver's reasons to the recording")
      ->needs("--record");
  command.add_option("--svg", job.svg_file, "Draw the map and the first match");
  command.add_option("--explain", job.explained_car,
                     "Print what this car's driver saw, chose and why");
  command.callback([options] { simulate::run(job_of(*options)); });
}

}  // namespace wreckon::cli
