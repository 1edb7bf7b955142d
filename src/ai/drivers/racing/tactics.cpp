#include "tactics.hpp"

#include "wreckon/ai/chase.hpp"

namespace wreckon::ai::racing {
namespace {

// In company, a driver's own lane draws it at most this far off the fastest line.
constexpr double own_lane_pull = 0.6;
// A rival is within striking distance at this gap, plus this long at the car's speed.
constexpr double striking_m = 4;
constexpr double striking_s = 0.6;
// Only drivers who are more aggressive than this make contact on purpose.
constexpr double rough_aggression = 0.7;

/// Dice that fall the same way for some turns on end, so that a driver sees a move through.
Dice mood(const Situation& seen, std::string_view purpose) {
  constexpr int turns_per_mood = 6;
  return {seen.seed, seen.turn / turns_per_mood, seen.self.id, purpose};
}

double lane_away_from(const Rival& rival) { return rival.left_m > 0 ? right_lane : left_lane; }

bool is_in_line(const Runner& self, const Rival& rival) {
  return std::abs(rival.left_m) < self.vehicle().chassis->width_m / 2;
}

/// Leaning on a rival beside the car, or shunting one just ahead of it.
std::optional<Tactic> rough_tactic(const Situation& seen, const Runner& self, const Rival& rival) {
  constexpr double chance_when_boldest = 0.35;
  constexpr double gentle_speed = 4;
  constexpr double leaning_reach_m = 5;
  constexpr double ramming_reach_m = 10;
  const bool beside = rival.gap_m < 0 && std::abs(rival.left_m) < leaning_reach_m;
  const bool in_front =
      rival.ahead_m > 0 && rival.gap_m < ramming_reach_m && is_in_line(self, rival);
  const double boldness = (self.aggression() - rough_aggression) / (1 - rough_aggression);
  if ((!beside && !in_front) || rival.closing_speed > gentle_speed ||
      !mood(seen, "rough").chance(boldness * chance_when_boldest) || !self.is_on_a_straight() ||
      self.is_at_a_junction() || !worth_ramming(seen, rival.runner.car())) {
    return std::nullopt;
  }
  // It aims for a little overlap with the side of a car that it leans on.
  const double aside_m =
      in_front ? 0 : std::copysign(0.8 * seen.vehicle.chassis->width_m, rival.left_m);
  return Tactic{.name = in_front ? "ram" : "lean",
                .lane = rival.runner.lane() - aside_m / self.metres_per_lane(),
                .rival = &rival,
                .contact = true};
}

std::optional<Tactic> overtaking(const Runner& self, const Rival& rival) {
  constexpr double catching_speed = 3;
  constexpr double committed_lane = 0.3;
  // A bold driver also has a go at a car that is as quick as its own.
  const double slower_s = self.lap_s() * std::lerp(1.01, 0.99, self.aggression());
  if (rival.runner.lap_s() < slower_s && rival.closing_speed < catching_speed) return std::nullopt;
  if (!self.has_room_beside(rival.runner)) return std::nullopt;
  const double its_lane = rival.runner.lane();
  double open = lane_away_from(rival);
  if (std::abs(its_lane) > committed_lane) {
    open = its_lane > 0 ? right_lane : left_lane;
  } else if (is_in_line(self, rival)) {
    open = self.inside_lane().value_or(open);
  }
  return Tactic{"overtake", open, 0, &rival};
}

std::optional<Tactic> defending(const Situation& seen, const Runner& self, const Rival& rival) {
  const bool stubborn =
      seen.is_enemy(rival.runner.car()) && mood(seen, "defend").chance(self.aggression());
  const std::optional<double> inside = stubborn ? self.inside_lane() : std::nullopt;
  // A rival that is already coming up the inside has won it.
  if (inside && (is_in_line(self, rival) || inside == lane_away_from(rival))) {
    return Tactic{"defend", *inside, 0, &rival};
  }
  if (is_in_line(self, rival)) return std::nullopt;
  return Tactic{"leave room", lane_away_from(rival), 0, &rival};
}

}  // namespace

Tactic choose_tactic(const Situation& seen, const Runner& self, const Traffic& traffic,
                     bool alone) {
  const auto within_striking_distance = [&](double direction) -> const Rival* {
    const auto found = std::ranges::find_if(traffic.rivals, [&](const Rival& rival) {
      return rival.ahead_m * direction > 0 &&
             rival.gap_m < striking_m + striking_s * seen.self.speed() +
                               2 * std::max(0.0, rival.closing_speed);
    });
    return found != traffic.rivals.end() ? &*found : nullptr;
  };

  // In a pack, a nudge becomes a pile-up.
  constexpr double duel_room_m = 10;
  const std::vector<Rival>& rivals = traffic.rivals;
  if (rivals.size() == 1 || (rivals.size() > 1 && rivals[1].gap_m > duel_room_m)) {
    if (const auto rough = rough_tactic(seen, self, rivals.front())) return *rough;
  }
  if (traffic.on_left != nullptr && traffic.on_right != nullptr)
    return {"hold", self.lane(), 0, traffic.on_left};
  if (const Rival* beside = traffic.on_left != nullptr ? traffic.on_left : traffic.on_right) {
    if (beside->ahead_m > 0 && !self.has_room_beside(beside->runner)) {
      return {.name = "give way", .lane = lane_away_from(*beside), .rival = beside, .yields = true};
    }
    return {"side by side", lane_away_from(*beside), 0, beside};
  }
  if (const Rival* ahead = within_striking_distance(1); ahead != nullptr && seen.self.active()) {
    if (const auto attack = overtaking(self, *ahead)) return *attack;
  }
  if (const Rival* behind = within_striking_distance(-1)) {
    if (const auto defence = defending(seen, self, *behind)) return *defence;
  }
  const double own_lane = alone ? 0 : seen.habit("lane").uniform(right_lane, left_lane);
  return {"follow", std::copysign(1.0, own_lane), 1 - own_lane_pull * std::abs(own_lane)};
}

}  // namespace wreckon::ai::racing
