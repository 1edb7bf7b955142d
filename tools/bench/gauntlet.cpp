// Every kind of driver against every kind of trouble, on generated maps.
//
//   bench_gauntlet [TRIALS [FIRST_SEED [WORD...]]]    only the trials that have each word in their
//   name bench_gauntlet explain|map SEED
#include <fmt/format.h>

#include <map>

#include "support/gauntlet/trial.hpp"

namespace {

using namespace wreckon;
using namespace test::gauntlet;

void explain(const game::Match& match, std::span<const ai::Explanation> said,
             const sim::Outcome& outcome) {
  for (const sim::Car& car : match.world().cars) {
    const auto driver = std::ranges::find(said, car.id, &ai::Explanation::car);
    const auto& [pose, velocity, spin] = car.motion;
    fmt::print("{} car {} at {:.1f} {:.1f} {:.2f}, {:.1f} m/s", match.turn(), car.id,
               pose.position.x, pose.position.y, pose.heading,
               dot(velocity, direction(pose.heading)));
    if (driver != said.end()) {
      fmt::print(" [{:.2f} {:.2f}] {}: {}", driver->orders.move.steer, driver->orders.move.throttle,
                 driver->decision, driver->why);
    }
    fmt::print("\n");
  }
  for (const sim::Event& event : outcome.events) {
    if (event.type == sim::EventType::shot) continue;
    fmt::print("{} event {} car {} other {} t {:.2f} speed {:.1f} {}\n", match.turn(),
               name_of(event.type), event.car.value_or(0), event.other.value_or(0), event.t,
               event.speed.value_or(0), event.reason.value_or(""));
  }
}

struct Totals {
  int trials = 0, turns = 0, hard_crashes = 0, avoidable = 0, deadlocks = 0, objects_hit = 0,
      racers = 0, finishers = 0;

  void add(const Findings& found) {
    ++trials;
    turns += found.turns;
    hard_crashes += found.hard_crashes;
    avoidable += std::ssize(found.avoidable_crashes);
    deadlocks += std::ssize(found.deadlocks);
    objects_hit += found.objects_hit;
    racers += found.racers;
    finishers += found.finishers;
  }
};

int measure(std::uint64_t trials, std::uint64_t first, std::span<const std::string> words) {
  std::map<Subject, Totals> by_subject;
  Totals all;
  for (std::uint64_t seed = first; seed < first + trials; ++seed) {
    const Trial trial{seed};
    const auto is_in_name = [&](const std::string& word) {
      return trial.name().find(word) != std::string::npos;
    };
    if (!std::ranges::all_of(words, is_in_name)) continue;
    const Findings found = run(trial);
    for (const auto* list : {&found.avoidable_crashes, &found.deadlocks, &found.non_finishers}) {
      for (const std::string& line : *list) fmt::print("{}\n", line);
    }
    by_subject[trial.subject].add(found);
    all.add(found);
  }
  constexpr std::string_view row = "{:<12} {:>7} {:>8} {:>13} {:>10} {:>10} {:>12}\n";
  fmt::print(row, "", "trials", "turns", "hard crashes", "avoidable", "deadlocks", "objects hit");
  for (const auto& [subject, sum] : by_subject) {
    fmt::print(row, name_of(subject), sum.trials, sum.turns, sum.hard_crashes, sum.avoidable,
               sum.deadlocks, sum.objects_hit);
  }
  fmt::print("{} of {} racers finished\n", all.finishers, all.racers);
  return all.avoidable == 0 && all.deadlocks == 0 && all.finishers >= 0.999 * all.racers ? 0 : 1;
}

}  // namespace

int main(int count, char** arguments) try {
  std::vector<std::string> words(arguments + 1, arguments + count);
  if (words.size() == 2 && words[0] == "explain") {
    run({std::stoull(words[1])}, explain);
    return 0;
  }
  if (words.size() == 2 && words[0] == "map") {
    const Trial trial{std::stoull(words[1])};
    fmt::print("{}\n", map_of(trial.country, trial.seed));
    return 0;
  }
  return measure(words.empty() ? 30 * kinds : std::stoull(words[0]),
                 words.size() > 1 ? std::stoull(words[1]) : 0,
                 std::span(words).subspan(std::min<std::size_t>(2, words.size())));
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 2;
}
