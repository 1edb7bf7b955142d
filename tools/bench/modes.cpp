// The shipped scripted modes: how well the AI plays them, what their scripts cost, and whether they
// restore in another process.
//
//   bench_modes play|cost|restore [MATCHES [MODE [MAP]]]

#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <map>

#include "state.hpp"
#include "support/cpu_time.hpp"
#include "support/scene.hpp"
#include "wreckon/content/load.hpp"
#include "wreckon/core/codec.hpp"
#include "wreckon/game/scripts.hpp"

namespace wreckon {
namespace {

using game::Match;
using game::Phase;

struct Subject {
  std::string mode;
  std::string map;
  int matches = 0;

  nav::AtlasPtr atlas() const {
    return game::with_script_for(test::atlas_named(map), game::Mode::named(mode),
                                 content::find_map(map));
  }
  game::Setup setup(std::vector<std::string> drivers = {"ace"}) const {
    return {.mode = game::Mode::named(mode), .cars = 8, .drivers = std::move(drivers)};
  }
};

/// The same rules, but the drivers of one team get no goals.
nav::AtlasPtr with_fighters(const nav::AtlasPtr& atlas, int team) {
  const script::Script& rules = *atlas->script();
  const std::string source = fmt::format(
      "local mode = (function() {}\nend)() local goal = mode.goal "
      "mode.goal = function(match, car) return car.team ~= match.teams[{}] and goal(match, car) "
      "end "
      "return mode",
      rules.source(), team);
  return nav::with_script(atlas, std::make_shared<script::Script>(source, rules.name() + ".lua"));
}

void play(const Subject& subject) {
  const nav::AtlasPtr atlas = subject.atlas();
  const std::vector<std::vector<std::string>> fields{
      {"ace"}, {"regular"}, {"rookie"}, {"ace", "regular", "rookie"}};
  int by_score = 0;
  int turns = 0;
  int wins = 0;
  const bool has_sides = atlas->script()->manifest().teams == 2;
  for (int seed = 0; seed < subject.matches; ++seed) {
    Match match = Match::create(atlas, subject.setup(fields[seed % fields.size()]), seed);
    test::play_out(match);
    by_score += static_cast<int>(match.result()->reason == "score");
    turns += match.turn() - 1;
    if (!has_sides) continue;
    const int fighters = seed % 2 + 1;
    match = Match::create(with_fighters(atlas, fighters), subject.setup(), seed);
    test::play_out(match);
    const auto& winners = match.result()->winners;
    wins += static_cast<int>(!winners.empty() &&
                             match.world().find(winners[0])->team != match.teams()[fighters - 1]);
  }
  fmt::print("{} on {}: {} of {} end by score, in {} turns on average", subject.mode, subject.map,
             by_score, subject.matches, turns / subject.matches);
  if (has_sides) fmt::print("; aces beat aces who only fight in {} of {}", wins, subject.matches);
  fmt::print("\n");
}

/// Runs the script's part of each turn again on copies, and times that against the whole turn.
void cost(const Subject& subject) {
  const nav::AtlasPtr atlas = subject.atlas();
  double whole_us = 0;
  double goals_us = 0;
  double rules_us = 0;
  int turns = 0;
  for (int seed = 0; seed < subject.matches; ++seed) {
    for (Match match = Match::create(atlas, subject.setup(), seed); match.phase() == Phase::running;
         ++turns) {
      game::State copy = match.state();
      auto& mode = std::get<game::Scripted>(copy.mode);
      std::vector<CarId> driven;
      for (const sim::Car& car : copy.world.cars) {
        if (car.active()) driven.push_back(car.id);
      }
      goals_us += test::cpu_us([&] { mode.goals_for(copy.context(*atlas), driven); });
      sim::Outcome outcome;
      whole_us += test::cpu_us([&] { outcome = match.advance({}); });
      rules_us += test::cpu_us([&] { mode.settle(copy.context(*atlas), outcome); });
    }
  }
  fmt::print(
      "{} on {}: a turn takes {:.0f} us, of which goals take {:.1f} and rules {:.1f}: the script "
      "adds {:.1f}%\n",
      subject.mode, subject.map, whole_us / turns, goals_us / turns, rules_us / turns,
      100 * (goals_us + rules_us) / (whole_us - goals_us - rules_us));
}

/// Each turn's state goes to a new process, which must come to the next one.
void restore(const Subject& subject) {
  const auto file =
      std::filesystem::temp_directory_path() / fmt::format("bench_modes.{}", getpid());
  const nav::AtlasPtr atlas = subject.atlas();
  for (int seed = 0; seed < subject.matches; ++seed) {
    Match match = Match::create(atlas, subject.setup({"ace", "regular", "rookie"}), seed);
    std::vector<std::string> states{match.save()};
    while (match.phase() == Phase::running) {
      match.advance({});
      states.push_back(match.save());
    }
    std::ofstream(file, std::ios::binary) << encode(states);
    std::fflush(stdout);
    const std::string command = fmt::format(
        "'{}' resume 1 '{}' '{}' < '{}'", std::filesystem::read_symlink("/proc/self/exe").string(),
        subject.mode, subject.map, file.string());
    if (std::system(command.c_str()) != 0) fmt::print("the other process failed\n");
  }
  std::filesystem::remove(file);
}

void resume(const Subject& subject) {
  const auto states =
      decode<std::vector<std::string>>(std::string(std::istreambuf_iterator(std::cin), {}));
  const nav::AtlasPtr atlas = subject.atlas();
  std::size_t same = 0;
  // Backwards, so that nothing left over from one turn could help the next.
  for (std::size_t turn = states.size() - 1; turn > 0; --turn) {
    Match match = Match::restore(atlas, states[turn - 1]);
    match.advance({});
    same += static_cast<std::size_t>(match.save() == states[turn]);
  }
  fmt::print("{} on {}: {} of {} turns give the same bits\n", subject.mode, subject.map, same,
             states.size() - 1);
}

}  // namespace
}  // namespace wreckon

int main(int count, char** values) try {
  using namespace wreckon;
  const std::vector<std::string> arguments(values + 1, values + count);
  const std::map<std::string, void (*)(const Subject&)> jobs{
      {"play", play}, {"cost", cost}, {"restore", restore}, {"resume", resume}};
  const auto job = jobs.at(arguments.at(0));
  const int matches = arguments.size() > 1 ? std::stoi(arguments[1]) : 20;
  if (arguments.size() > 2) return job({arguments[2], arguments.back(), matches}), 0;
  for (const char* mode : {"flag", "hill", "deathmatch"}) job({mode, mode, matches});
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\nusage: bench_modes play|cost|restore [MATCHES [MODE [MAP]]]\n",
             error.what());
  return 2;
}
