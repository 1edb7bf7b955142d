// Strands cars in cluttered races, and counts the turns until each is back on the path.
// Usage: bench_stuck [CARS [FIRST]]        bench_stuck explain|map CAR

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <numeric>

#include "support/cpu_time.hpp"
#include "support/stranding.hpp"
#include "wreckon/core/names.hpp"
#include "wreckon/nav/planner.hpp"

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

/// What the deepest search, with the car's true size and lock and no limit on turns, makes of it.
std::string best_case(const game::Match& match) {
  const sim::Car& car = match.world().cars.front();
  const content::Path& road = match.atlas()->map().paths[0];
  const content::PathPoint goal = road.at(road.locate(car.position()).distance_m);
  const nav::Plan plan =
      plan_journey(match.atlas()->fields(),
                   {.car = nav::shape_of(match.atlas()->catalogue().chassis[car.chassis]),
                    .from = car.motion.pose,
                    .to = {goal.position, heading_of(goal.tangent)},
                    .costs = {.direction_change = 10}});
  return fmt::format("{}: {:.0f} m, {} changes of direction", name_of(plan.verdict),
                     plan.route.length_m(), plan.route.direction_changes());
}

void explain(int car) {
  game::Match match = test::stranded(test::Clutter(car / cars_per_map), Plight(car % plights), car);
  fmt::print("{}\n", match.setup().chassis[0]);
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

int run(int cars, int first) {
  std::map<Plight, std::vector<int>> turns_taken;
  std::vector<double> turn_us;
  std::vector<std::string> late;
  std::optional<test::Clutter> clutter;
  for (int car = first; car < first + cars; ++car) {
    if (!clutter || car % cars_per_map == 0) clutter.emplace(car / cars_per_map);
    game::Match match = test::stranded(*clutter, Plight(car % plights), car);
    int turns = 0;
    for (; turns < patience_turns && !test::is_back_on_the_path(match); ++turns) {
      if (match.phase() != game::Phase::running) continue;
      turn_us.push_back(test::cpu_us([&] { match.advance({}); }));
    }
    turns_taken[Plight(car % plights)].push_back(turns);
    if (turns > allowed_turns) {
      late.push_back(fmt::format("\n  car {}: {} turns; the deepest search says {}", car, turns,
                                 best_case(test::stranded(*clutter, Plight(car % plights), car))));
    }
  }
  for (const auto& [plight, turns] : turns_taken) {
    fmt::print("{:13} mean {:.1f} turns, 90% within {}\n", name_of(plight),
               std::reduce(turns.begin(), turns.end(), 0.0) / std::ssize(turns),
               percentile(turns, 0.9));
  }
  fmt::print("CPU per turn: median {:.0f} us, 99% within {:.0f} us, most {:.0f} us\n",
             percentile(turn_us, 0.5), percentile(turn_us, 0.99), percentile(turn_us, 1));
  fmt::print("{} of {} back within {} turns; late, counted up to {} turns:{}\n", cars - late.size(),
             cars, allowed_turns, patience_turns, fmt::join(late, ""));
  return std::ssize(late) * 100 <= cars ? 0 : 1;
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc == 3 && std::string_view(argv[1]) == "explain") {
    explain(std::stoi(argv[2]));
    return 0;
  }
  if (argc == 3 && std::string_view(argv[1]) == "map") {
    fmt::print("{}\n", test::Clutter(std::stoi(argv[2]) / cars_per_map).atlas->map().source);
    return 0;
  }
  return run(argc > 1 ? std::max(1, std::stoi(argv[1])) : 1000, argc > 2 ? std::stoi(argv[2]) : 0);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
