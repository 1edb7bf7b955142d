// Strands cars in cluttered races, and counts the turns until each is back on the path.
// Usage: bench_stuck [CARS]        bench_stuck explain CAR

#include <fmt/format.h>

#include <map>

#include "support/cpu_time.hpp"
#include "support/stranding.hpp"
#include "wreckon/core/names.hpp"

namespace {

using namespace wreckon;
using test::Plight;

constexpr int allowed_turns = 20;
constexpr int patience_turns = 60;
constexpr int cars_per_map = 40;
constexpr int plights = 4;

template <class Number>
Number percentile(std::vector<Number> values, double share) {
  std::ranges::sort(values);
  return values[static_cast<std::size_t>(share * static_cast<double>(values.size() - 1))];
}

void explain(int car) {
  game::Match match = test::stranded(test::Clutter(car / cars_per_map), Plight(car % plights), car);
  while (match.turn() <= patience_turns && match.phase() == game::Phase::running &&
         !test::is_back_on_the_path(match)) {
    const sim::Motion motion = match.world().cars.front().motion;
    std::vector<ai::Explanation> said;
    match.advance({}, &said);
    fmt::print(
        "{:2} at {:7.2f} {:7.2f} {:5.2f}, {:5.2f} m/s; steer {:5.2f} throttle {:5.2f}; {}: {}\n",
        match.turn() - 1, motion.pose.position.x, motion.pose.position.y, motion.pose.heading,
        dot(motion.velocity, direction(motion.pose.heading)), said[0].orders.move.steer,
        said[0].orders.move.throttle, said[0].decision, said[0].why);
  }
}

int run(int cars) {
  std::map<Plight, std::vector<int>> turns_taken;
  std::vector<double> turn_us;
  std::vector<std::string> late;
  std::optional<test::Clutter> clutter;
  for (int car = 0; car < cars; ++car) {
    if (car % cars_per_map == 0) clutter.emplace(car / cars_per_map);
    game::Match match = test::stranded(*clutter, Plight(car % plights), car);
    int turns = 0;
    for (; turns < patience_turns && !test::is_back_on_the_path(match); ++turns) {
      if (match.phase() != game::Phase::running) continue;
      turn_us.push_back(test::cpu_us([&] { match.advance({}); }));
    }
    turns_taken[Plight(car % plights)].push_back(turns);
    if (turns > allowed_turns) late.push_back(fmt::format("{} ({})", car, turns));
  }
  for (const auto& [plight, turns] : turns_taken) {
    fmt::print("{:13} median {} turns, 90% within {}\n", name_of(plight), percentile(turns, 0.5),
               percentile(turns, 0.9));
  }
  fmt::print("CPU per turn: median {:.0f} us, 99% within {:.0f} us, most {:.0f} us\n",
             percentile(turn_us, 0.5), percentile(turn_us, 0.99), percentile(turn_us, 1));
  fmt::print("{} of {} back within {} turns; late (turns, at most {}): {}\n", cars - late.size(),
             cars, allowed_turns, patience_turns, fmt::join(late, ", "));
  return std::ssize(late) * 100 <= cars ? 0 : 1;
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc == 3 && std::string_view(argv[1]) == "explain") {
    explain(std::stoi(argv[2]));
    return 0;
  }
  return run(argc > 1 ? std::max(1, std::stoi(argv[1])) : 1000);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
