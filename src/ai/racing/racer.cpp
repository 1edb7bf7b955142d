#include "wreckon/ai/racer.hpp"

#include <fmt/format.h>

#include "circuit.hpp"
#include "piloting/check.hpp"
#include "wreckon/ai/chase.hpp"

namespace wreckon::ai {
namespace racing {
namespace {

constexpr double following_gap_m = 4;
using piloting::Choice;
using piloting::Intent;
using piloting::Obstacle;
using piloting::Way;

// The gap that drivers of no aggression and of full aggression keep from other cars.
constexpr double wary_margin_m = 0.5;
constexpr double bold_margin_m = 0.2;
// How far a driver of no skill misses its line, and misjudges its speed, from turn to turn.
constexpr double wander_m = 0.35;
constexpr double misjudged_pace = 0.03;
// In company, a driver's own lane draws it at most this far off the fastest line.
constexpr double own_lane_pull = 0.6;
// Cars count as side by side if they will overlap within this long.
constexpr double overlap_s = 1.2;
constexpr double striking_s = 0.7;
constexpr double rough_aggression = 0.7;

/// A car on the same stretch of road.
struct Rival {
  Runner runner;
  double ahead_m = 0;  ///< centre to centre
  double gap_m = 0;    ///< bumper to bumper; negative when they overlap
  double closing_speed = 0;
  double left_m = 0;  ///< across the road, centre to centre

  CarId id() const { return runner.car().id; }
  bool alongside() const { return gap_m < 1.5 + std::max(0.0, closing_speed) * overlap_s; }
};

struct Traffic {
  std::vector<Rival> rivals;  ///< nearest first
  std::vector<Obstacle> obstacles;
};

Traffic traffic_around(const Situation& seen, const Runner& self,
                       std::span<const Competitor> field) {
  const double lap_m = seen.atlas.map().paths[*seen.atlas.map().circuit].length_m;
  Traffic traffic;
  const std::vector<const sim::Car*> cars = piloting::cars_within_reach(seen);
  traffic.obstacles.reserve(cars.size());
  for (const sim::Car* car : cars) {
    if (!car->drivable()) {
      traffic.obstacles.push_back(piloting::forecast(seen, *car));
      continue;
    }
    // Each car is expected to follow its own stretch, in its lane, as fast as its driver goes.
    const Runner runner(seen, *car, field);
    const Way way = runner.way(runner.lane());
    const auto place = place_in_traffic(way, *car);
    traffic.obstacles.push_back(place ? forecast(seen, *car, way, *place, &runner.vehicle())
                                      : piloting::forecast(seen, *car));

    const double along_m =
        std::remainder(field[car->id - 1].distance_m - field[seen.self.id - 1].distance_m, lap_m);
    const double apart_m = distance(car->position(), seen.self.position());
    if (!place || std::abs(along_m) > 2 * apart_m + 20) continue;
    const double left_m = (runner.lane() - self.lane()) * self.metres_per_lane();
    const double ahead_m =
        std::copysign(std::sqrt(std::max(0.0, square(apart_m) - square(left_m))), along_m);
    const double lengths_m = runner.vehicle().chassis->length_m + seen.vehicle.chassis->length_m;
    const double faster = seen.self.speed() - car->speed();
    traffic.rivals.push_back({runner, ahead_m, std::abs(ahead_m) - lengths_m / 2,
                              ahead_m > 0 ? faster : -faster, left_m});
  }
  add_hazards(seen, traffic.obstacles);
  return traffic;
}

/// Where on the road a driver wants to be, and because of whom.
struct Tactic {
  std::string_view name;
  double lane = 0;
  double freedom = 0;
  const Rival* rival = nullptr;
  bool contact = false;  ///< it means to hit the rival
};

double lane_away_from(const Rival& rival) { return rival.left_m > 0 ? right_lane : left_lane; }

/// Leaning on a rival beside the car, or shunting one just ahead of it.
std::optional<Tactic> rough_tactic(const Situation& seen, const Runner& self, const Rival& rival) {
  constexpr double chance_when_boldest = 0.12;
  constexpr double reach_m = 4;
  const double boldness = (self.aggression() - rough_aggression) / (1 - rough_aggression);
  if (rival.gap_m > reach_m || std::abs(rival.left_m) > reach_m || rival.ahead_m < -1 ||
      !seen.dice("rough").chance(boldness * chance_when_boldest) ||
      !worth_ramming(seen, rival.runner.car())) {
    return std::nullopt;
  }
  if (rival.gap_m > 0) {
    if (std::abs(rival.left_m) > 1) return std::nullopt;
    return Tactic{"ram", rival.runner.lane(), 0, &rival, true};
  }
  const double touching_m = std::copysign(0.8 * seen.vehicle.chassis->width_m, rival.left_m);
  return Tactic{"lean", rival.runner.lane() - touching_m / self.metres_per_lane(), 0, &rival, true};
}

Tactic choose_tactic(const Situation& seen, const Runner& self, std::span<const Rival> rivals,
                     bool alone) {
  const auto nearest = [&](auto&& wanted) -> const Rival* {
    const auto found = std::ranges::find_if(rivals, wanted);
    return found != rivals.end() ? &*found : nullptr;
  };
  const double striking_m = 4 + striking_s * seen.self.speed();
  const auto in_range = [&](const Rival& rival) {
    return rival.gap_m < striking_m + std::max(0.0, rival.closing_speed) * 2;
  };

  if (!rivals.empty()) {
    if (const auto rough = rough_tactic(seen, self, rivals.front())) return *rough;
  }
  const double own_width_m = seen.vehicle.chassis->width_m;
  const auto beside = [&](double side) {
    return nearest(
        [&](const Rival& r) { return r.alongside() && r.left_m * side > own_width_m / 2; });
  };
  const Rival* on_left = beside(left_lane);
  const Rival* on_right = beside(right_lane);
  if (on_left != nullptr && on_right != nullptr) return {"hold", self.lane(), 0, on_left};
  if (const Rival* rival = on_left != nullptr ? on_left : on_right) {
    return {"side by side", lane_away_from(*rival), 0, rival};
  }

  // A bold driver also has a go at a car that is as quick as its own.
  const double slower_s = self.lap_s() * (1.01 - 0.02 * self.aggression());
  const Rival* ahead = nearest([&](const Rival& r) { return r.ahead_m > 0 && in_range(r); });
  if (ahead != nullptr && seen.self.active() &&
      (ahead->runner.lap_s() > slower_s || ahead->closing_speed > 3)) {
    constexpr double door_shut_lane = 0.3;
    const double its_lane = ahead->runner.lane();
    const double open = std::abs(its_lane) > door_shut_lane ? -std::copysign(1.0, its_lane)
                        : std::abs(ahead->left_m) > own_width_m / 2
                            ? lane_away_from(*ahead)
                            : self.inside_lane().value_or(lane_away_from(*ahead));
    return {"overtake", open, 0, ahead};
  }

  if (const Rival* behind = nearest([&](const Rival& r) { return r.ahead_m < 0 && in_range(r); })) {
    constexpr int turns_per_mood = 8;
    const bool stubborn = Dice(seen.seed, seen.turn / turns_per_mood, seen.self.id, "defend")
                              .chance(self.aggression());
    const auto inside =
        stubborn && seen.is_enemy(behind->runner.car()) ? self.inside_lane() : std::nullopt;
    if (inside) return {"defend", *inside, 0, behind};
    if (std::abs(behind->left_m) > own_width_m / 2) {
      return {"leave room", lane_away_from(*behind), 0, behind};
    }
  }
  const double own_lane = alone ? 0 : seen.habit("lane").uniform(right_lane, left_lane);
  return {"follow", std::copysign(1.0, own_lane), 1 - own_lane_pull * std::abs(own_lane)};
}

/// Tries the other lanes, going round outside them, and waiting behind whatever is in the way.
void find_a_way_past(const Runner& self, const piloting::Lookout& lookout, Choice& choice,
                     std::array<std::optional<Way>, 2>& ways) {
  const Intent wish = choice.intent;
  const piloting::Threat threat = *choice.threat();
  const Way& left = ways[0].emplace(self.way(left_lane));
  const Way& right = ways[1].emplace(self.way(right_lane));
  const Way& near = self.lane() > 0 ? left : right;
  const double reluctance_m = std::lerp(3.0, 1.0, self.aggression());
  const double wide_m = self.vehicle().chassis->width_m + 1.4;
  const auto on = [&](std::string_view name, const Way& way, double shift_m = 0) {
    return Intent{.name = name,
                  .way = &way,
                  .shift_m = shift_m,
                  .reluctance_m = reluctance_m + std::abs(shift_m) / 2};
  };
  const auto waiting = [&](Intent intent) {
    intent.name = threat.obstacle != nullptr ? "wait" : "lift";
    intent.behind = threat.obstacle;
    intent.gap_m = following_gap_m;
    intent.reluctance_m = 0.1;
    if (threat.obstacle == nullptr) intent.pace *= 0.95;
    return intent;
  };
  const Intent straight_on = on("hold", near, near.start().offset_m);
  lookout.consider(std::array{waiting(wish), waiting(straight_on), straight_on, on("go left", left),
                              on("go right", right), on("go wide left", left, wide_m),
                              on("go wide right", right, -wide_m)},
                   choice);
}

sim::Move race_on(const Situation& seen, const Runner& self, std::span<const Competitor> field) {
  Traffic traffic = traffic_around(seen, self, field);
  const Tactic tactic = choose_tactic(seen, self, traffic.rivals, field.size() == 1);
  if (tactic.contact) {
    std::erase_if(traffic.obstacles, [&](const Obstacle& obstacle) {
      return obstacle.car == &tactic.rival->runner.car();
    });
  }
  const piloting::Lookout lookout(seen, std::move(traffic.obstacles),
                                  std::lerp(wary_margin_m, bold_margin_m, self.aggression()));

  const Way way = self.way(tactic.lane, tactic.freedom);
  Dice slips = seen.dice("precision");
  const double sloppiness = 1 - seen.driver.skill;
  const Intent wish{.name = tactic.name,
                    .way = &way,
                    .shift_m = sloppiness * wander_m * slips.uniform(-1, 1),
                    .pace = 1 + sloppiness * misjudged_pace * slips.uniform(-1, 1)};
  Choice choice = lookout.best_of({&wish, 1});
  const auto threat = choice.threat();
  std::array<std::optional<Way>, 2> other_ways;
  if (choice.troubled()) find_a_way_past(self, lookout, choice, other_ways);
  if (choice.in_danger()) lookout.evade(choice);

  lookout.explain(choice, choice.intent.name == wish.name ? std::nullopt : threat);
  if (seen.explanation != nullptr) {
    seen.explanation->why += fmt::format("; aggression {:.2f}", self.aggression());
    if (tactic.rival != nullptr) {
      seen.explanation->why += fmt::format("; racing car {}", tactic.rival->id());
    }
  }
  return choice.plan.move;
}

}  // namespace
}  // namespace racing

sim::Move drive_race(const Situation& seen, std::span<const Competitor> field,
                     Navigator& navigator) {
  const racing::Runner self(seen, seen.self, field);
  if (const auto move = recover(seen, navigator, self.rejoin())) return *move;
  return racing::race_on(seen, self, field);
}

}  // namespace wreckon::ai
