#include <fmt/chrono.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <iostream>
#include <nlohmann/json.hpp>
#include <sstream>

#include "commands.hpp"
#include "journal_options.hpp"
#include "wreckon/server/replay.hpp"
#include "write_file.hpp"

namespace wreckon::cli {
namespace {

using ReplayJson = nlohmann::ordered_json;

struct ReplayOptions {
  std::string match;
  JournalOptions journal;
  std::filesystem::path output;
  bool verify = false;
  bool json = false;
};

void print_replay_json(const ReplayJson& json) {
  fmt::print("{}\n", json.dump(-1, ' ', false, ReplayJson::error_handler_t::replace));
}

std::string created_at(const server::MatchSketch& sketch) {
  return fmt::format("{:%FT%TZ}", fmt::gmtime(static_cast<std::time_t>(sketch.created_s)));
}

void print_sketch_json(const server::MatchSketch& sketch) {
  ReplayJson json{{"match", sketch.match},     {"created", created_at(sketch)},
                  {"status", sketch.status},   {"map", sketch.map},
                  {"mode", sketch.mode},       {"turns", sketch.turns},
                  {"players", sketch.players}, {"hash", sketch.hash}};
  if (sketch.result) {
    json["reason"] = sketch.result->reason;
    json["winners"] = ReplayJson::array();
    for (const CarId car : sketch.result->winners) json["winners"].push_back(std::to_string(car));
  }
  if (!sketch.error.empty()) json["error"] = sketch.error;
  print_replay_json(json);
}

void list_replays(server::Replays& replays, bool as_json) {
  const auto sketches = replays.list();
  if (sketches.empty()) return fmt::print(stderr, "no match is stored\n");
  if (as_json) {
    std::ranges::for_each(sketches, print_sketch_json);
    return;
  }
  std::size_t id_width = 0;
  std::size_t map_width = 3;
  for (const auto& sketch : sketches) {
    id_width = std::max(id_width, sketch.match.size());
    map_width = std::max(map_width, sketch.map.size());
  }
  constexpr auto row = "{:{}}  {:20}  {:9}  {:{}}  {:10}  {:>5}  {}\n";
  fmt::print(row, "MATCH", id_width, "CREATED", "STATUS", "MAP", map_width, "MODE", "TURNS",
             "PLAYERS");
  for (const auto& sketch : sketches) {
    fmt::print(row, sketch.match, id_width, created_at(sketch), sketch.status, sketch.map,
               map_width, sketch.mode, sketch.turns,
               sketch.error.empty() ? fmt::to_string(fmt::join(sketch.players, ", "))
                                    : "(" + sketch.error + ")");
  }
}

void warn_unless_whole(bool is_whole, const std::string& match) {
  if (is_whole) return;
  fmt::print(stderr,
             "{}: the replay ends before the match does, since open matches outgrew --keep-mb\n",
             match);
}

void export_replay(server::Replays& replays, const ReplayOptions& options) {
  // A file's is gathered first, so that a match that cannot be read leaves the file as it was.
  std::ostringstream recording;
  const bool is_whole =
      replays.write_recording(options.match, options.output.empty() ? std::cout : recording);
  if (!options.output.empty()) write_file(options.output, recording.view());
  warn_unless_whole(is_whole, options.match);
}

bool verify_replay(server::Replays& replays, const std::string& match, bool as_json) {
  const server::Verification found = replays.verify(match);
  warn_unless_whole(found.is_whole, match);
  if (as_json) {
    ReplayJson json{{"match", match},
                    {"same", !found.first_difference},
                    {"turns", found.turns},
                    {"other_build", found.other_build.has_value()}};
    if (found.first_difference) json["first_difference"] = *found.first_difference;
    if (found.other_build) json["played_by"] = *found.other_build;
    print_replay_json(json);
  } else {
    fmt::print("{}: {}; played by {}\n", match,
               found.first_difference
                   ? fmt::format("turn {} is the first that differs", *found.first_difference)
                   : fmt::format("all {} turns are the same", found.turns),
               found.other_build ? fmt::format("another build ({}; this is {})", *found.other_build,
                                               server::this_build())
                                 : "this build");
  }
  return !found.first_difference;
}

bool verify_every_replay(server::Replays& replays, bool as_json) {
  bool all_same = true;
  for (const auto& sketch : replays.list()) {
    try {
      all_same &= verify_replay(replays, sketch.match, as_json);
    } catch (const std::runtime_error& error) {
      fmt::print(stderr, "{}: {}\n", sketch.match, error.what());
      all_same = false;
    }
  }
  return all_same;
}

void run_replay(CLI::App& command, ReplayOptions& options) {
  const store::Options journal = options.journal.chosen_for_tool(command);
  refuse_to_overwrite("--output", options.output, {journal.folder, journal.folder / "journal.db"});
  server::Replays replays(journal);
  if (options.match.empty()) {
    if (!options.verify) return list_replays(replays, options.json);
    if (!verify_every_replay(replays, options.json)) throw CLI::RuntimeError();
    return;
  }
  if (!options.verify || !options.output.empty()) export_replay(replays, options);
  if (options.verify && !verify_replay(replays, options.match, options.json)) {
    throw CLI::RuntimeError();
  }
}

}  // namespace

void add_replay(CLI::App& app) {
  const auto options = std::make_shared<ReplayOptions>();
  CLI::App& command = *app.add_subcommand(
      "replay", "List stored matches, export one as a recording, or verify them");
  CLI::Option* match = command.add_option("match", options->match,
                                          "The match to export; without it, all are listed");
  command.add_option("-o,--output,--record", options->output, "Write the recording to a file")
      ->type_name("FILE")
      ->needs(match);
  command.add_flag(
      "--verify", options->verify,
      "Simulate the match, or every match, again and name the first turn that differs");
  command.add_flag("--json", options->json, "List or verify as a line of JSON for each match");

  options->journal.declare_for_tool(command, "The server's folder, or a backup");
  command.callback([options, &command] { run_replay(command, *options); });
}

}  // namespace wreckon::cli
