#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <cmath>
#include <nlohmann/json.hpp>

#include "commands.hpp"
#include "wreckon/content/json.hpp"
#include "wreckon/content/load.hpp"
#include "wreckon/game/setup.hpp"
#include "wreckon/loadtest/loadtest.hpp"
#include "wreckon/protocol/requests.hpp"

namespace wreckon::cli {
namespace {

struct LoadtestOptions {
  loadtest::Plan plan;
  std::string setup_file;
  std::string map;
  std::string mode;
  int cars = 0;
  bool unarmed = false;
  bool no_damage = false;
  bool json = false;
};

std::string load_setup(const LoadtestOptions& options) {
  nlohmann::json setup{{"map", "arena"}};
  if (!options.setup_file.empty()) {
    const std::string text = content::read_file(options.setup_file);
    protocol::parse_create(text);  // for its messages
    setup.update(nlohmann::json::parse(content::compact_json(content::parse_json(text, ""))));
  }
  if (!options.map.empty()) setup["map"] = options.map;
  if (!options.mode.empty()) setup["mode"] = options.mode;
  if (options.cars > 0) setup["cars"] = options.cars;
  if (options.unarmed) setup["armed"] = false;
  if (options.no_damage) setup["damage"] = false;
  return setup.dump();
}

void print_load_json(const loadtest::Report& report) {
  const auto rounded = [](double value) { return std::round(value * 100) / 100; };
  nlohmann::ordered_json json{{"matches", report.matches},
                              {"turns", report.turns},
                              {"seconds", rounded(report.seconds)},
                              {"turns_per_s", rounded(report.turns / report.seconds)},
                              {"latency_ms",
                               {{"p50", rounded(report.latency.p50_ms)},
                                {"p90", rounded(report.latency.p90_ms)},
                                {"p99", rounded(report.latency.p99_ms)},
                                {"max", rounded(report.latency.max_ms)}}},
                              {"bytes_per_client_turn", rounded(report.bytes_per_client_turn)},
                              {"states_checked", report.states_checked},
                              {"redirects", report.redirects},
                              {"reconnections", report.reconnections},
                              {"faults", report.faults}};
  if (report.server_cpu_us_per_turn) {
    json["server_cpu_us_per_turn"] = rounded(*report.server_cpu_us_per_turn);
    json["server_kib_per_match"] = rounded(*report.server_kib_per_match);
  }
  fmt::print("{}\n", json.dump());
}

void print_load_summary(const loadtest::Report& report) {
  const auto& latency = report.latency;
  fmt::print("turns     {} in {} matches, in {:.2f} s: {:.0f} a second\n", report.turns,
             report.matches, report.seconds, report.turns / report.seconds);
  fmt::print("latency   p50 {:.1f} ms, p90 {:.1f} ms, p99 {:.1f} ms, max {:.1f} ms\n",
             latency.p50_ms, latency.p90_ms, latency.p99_ms, latency.max_ms);
  fmt::print("traffic   {:.0f} bytes to each player each turn; {} redirects, {} reconnections\n",
             report.bytes_per_client_turn, report.redirects, report.reconnections);
  if (report.server_cpu_us_per_turn) {
    fmt::print("server    {:.0f} µs of CPU a turn, {:.0f} KiB a match\n",
               *report.server_cpu_us_per_turn, *report.server_kib_per_match);
  }
  fmt::print("checks    {} states compared with a fresh snapshot; {} faults\n",
             report.states_checked, report.faults);
}

void run_loadtest(LoadtestOptions& options) {
  options.plan.setup = load_setup(options);
  const auto report = loadtest::run(options.plan);
  (options.json ? print_load_json : print_load_summary)(report);
  for (const std::string& fault : report.first_faults) fmt::print(stderr, "{}\n", fault);
  if (report.faults > 0) throw CLI::RuntimeError();
}

}  // namespace

void add_loadtest(CLI::App& app) {
  constexpr int most_matches = 100'000;
  constexpr int most_seconds = 86'400;
  const auto options = std::make_shared<LoadtestOptions>();
  loadtest::Plan& plan = options->plan;
  CLI::App& command = *app.add_subcommand(
      "loadtest", "Play matches on a running server, check what it sends, and report its latency");
  const auto add_number = [&](const char* name, int& value, int least, int most, const char* help) {
    command.add_option(name, value, help)->check(CLI::Range(least, most))->capture_default_str();
  };
  command
      .add_option("servers,--connect", plan.servers,
                  "HOST:PORT for TCP, or a tls://, ws:// or wss:// URL; several for a fleet")
      ->delimiter(',')
      ->capture_default_str();
  add_number("--matches", plan.matches, 1, most_matches, "Matches played at once");
  add_number("--players", plan.players, 1, game::most_cars, "Connections in each match");
  add_number("--turns", plan.turns, 1, game::most_turns, "Turns measured in each match");
  add_number("--warm-up", plan.warm_up_turns, 0, game::most_turns, "Turns before measuring");
  add_number("--pace-ms", plan.pace_ms, 0, most_seconds * 1000, "Time per turn; 0 for flat out");
  command.add_option("--map", options->map, "A map that the server has [arena]");
  command.add_option("--mode", options->mode, "Unless the map's own");
  command.add_option("--cars", options->cars, "With more than --players, the rest are AI")
      ->check(CLI::Range(1, game::most_cars));
  command.add_flag("--unarmed", options->unarmed, "Cars carry no weapons");
  command.add_flag("--no-damage", options->no_damage, "No car is ever wrecked");
  command.add_flag("--fire", plan.fire, "Players ask for a preview, and take its best shot");
  command.add_option("--setup", options->setup_file, "A file with the body of a create request");
  add_number("--sample", plan.sampled_players, 0, most_matches, "Players whose state is checked");
  add_number("--time-out", plan.time_out_s, 1, most_seconds, "Seconds to wait for any progress");
  command.add_option("--key", plan.key, "The server's access key")->envname("WRECKON_KEY");
  command.add_option("--ca", plan.ca, "Trust this certificate for TLS")->check(CLI::ExistingFile);
  command.add_option("--server-pid", plan.server_pid, "Measure this process's CPU and memory too")
      ->check(CLI::PositiveNumber);
  command.add_flag("--json", options->json, "Print the report as JSON");
  command.callback([options] { run_loadtest(*options); });
}

}  // namespace wreckon::cli
