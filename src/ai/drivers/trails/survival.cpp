#include "survival.hpp"

#include <utility>

#include "wreckon/sim/trails.hpp"

namespace wreckon::ai::trails {
namespace {

// Trails are minded all over the board, on whichever part of it the car is.
constexpr double board_reach_m = 210;
constexpr double threat_margin_m = 1.3;
constexpr double threat_range_m = 70;
// An enemy is taken to go on turning for this long after the turn.
constexpr double turning_on_s = 0.3;

// From right to left.
constexpr std::array<sim::Move, 7> enemy_rides{
    {{-1, slow}, {-0.7, fast}, {-0.3, fast}, {0, fast}, {0.3, fast}, {0.7, fast}, {1, slow}}};

LookAhead look_at_trails(const Situation& seen, double reach_m) {
  LookAhead look(seen, LookAhead::usual_cars, std::max(reach_m, board_reach_m));
  for (const sim::SeenCar* car : seen.view.cars_in(around(seen.self.position(), reach_m))) {
    if (car->id == seen.self.id || !car->active()) continue;
    // It is about to lay its trail where it stands. Where it may go next is a threat.
    const Box body = sim::body_of(seen.setting.catalogue, *car);
    look.expect_trail(car->id, {sim::tail_of(body), body.centre});
    look.ignore(car->id);
  }
  return look;
}

Walls walls_in(const LookAhead& look, const Aabb& area) {
  std::vector<Segment> lines;
  Aabb filled;
  look.for_each_line_in(area, [&](const Segment& line) {
    lines.push_back(line);
    filled = merge(filled, bounds_of(line));
  });
  const bool is_smaller = !lines.empty() && length(filled.size()) < length(area.size());
  return {std::move(lines), is_smaller ? filled : area};
}

}  // namespace

Survival::Survival(const Situation& seen, double reach_m)
    : seen_(seen),
      look_(look_at_trails(seen, reach_m)),
      walls_(walls_in(look_, around(seen.self.position(), reach_m))) {}

std::optional<Contact> Survival::first_crash(const Candidate& candidate) const {
  return look_.first_crash(candidate.sweep(),
                           {.wall_m = wall_gap.least_m, .car_m = wall_gap.least_m});
}

bool Survival::crosses(const Candidate& candidate, std::span<const Segment> threats) const {
  const Aabb swept = candidate.bounds.grown(threat_margin_m);
  return std::ranges::any_of(threats, [&](const Segment& threat) {
    if (!overlaps(swept, bounds_of(threat))) return false;
    const auto touch = first_touch(candidate.sweep(), threat,
                                   {.least_m = threat_margin_m, .from_the_start = true});
    // An enemy on the far side of a trail is no threat, however close.
    return touch &&
           walls_.room_along({touch->position, nearest_point(threat, touch->position)}) == 1;
  });
}

std::array<Segment, 2> Survival::trail_of(const Candidate& candidate) const {
  const auto tail = [&](std::size_t slice) { return sim::tail_of(candidate.body_at(slice)); };
  return {{{tail(0), tail(slices / 2)}, {tail(slices / 2), tail(slices)}}};
}

Head Survival::head_after(const Candidate& candidate) const {
  return head_of(candidate.last_body());
}

int Survival::search(const Candidate& from, int turn, const Threats& threats, int& budget) {
  if (turn == horizon_turns || budget-- <= 0) return turn;
  const auto trail = trail_of(from);
  walls_.lay(trail);
  const auto candidates = candidates_of(seen_.ground, seen_.vehicle, after(from), basic_moves);
  int longest = turn;
  for (const Candidate& candidate : candidates) {
    if (longest == horizon_turns || budget < 0) break;
    if (candidate.move.throttle == slow && !walls_.are_touched_by(candidate.sweep(), wall_gap) &&
        !crosses(candidate, threats.in_turn(turn))) {
      longest = std::max(longest, search(candidate, turn + 1, threats, budget));
    }
  }
  walls_.take_up(trail.size());
  return longest;
}

int Survival::turns_alive(const Candidate& first, const Threats& threats, int budget) {
  return crosses(first, threats.in_turn(0)) ? 0 : search(first, 1, threats, budget);
}

void Survival::add_fan(const sim::SeenCar& car, Threats& threats) const {
  const sim::Vehicle vehicle = sim::vehicle_of(seen_.setting, car);
  std::array<std::optional<Vec2>, Threats::turns> last_tips;
  for (const Candidate& ride : candidates_of(seen_.ground, vehicle, {car.motion}, enemy_rides)) {
    const Vec2 half_way = ride.path[slices / 2 + 1].position;
    const Head head = head_of(ride.last_body());
    if (walls_.room_along({half_way, head.nose}) < 1) continue;
    if (seen_.is_enemy(car)) threats.heads.push_back(head);

    const Vec2 onward = rotate(head.facing, direction(ride.end.spin * turning_on_s));
    const double reach_m = (Threats::turns - 1) * vehicle.top_speed;
    // Stopping short keeps it from threatening the far side of the wall that stops it.
    const double room_m = std::max(
        0.0, walls_.room_along({head.nose, head.nose + onward * (2 * reach_m)}) * 2 * reach_m -
                 2 * threat_margin_m);
    for (int turn = 0; turn < Threats::turns; ++turn) {
      const Vec2 tip = head.nose + onward * std::min(room_m, turn * vehicle.top_speed);
      std::vector<Segment>& lines = threats.lines[turn];
      lines.insert(lines.end(),
                   {{car.position(), half_way}, {half_way, head.nose}, {head.nose, tip}});
      const std::optional<Vec2> last_tip = std::exchange(last_tips[turn], tip);
      if (last_tip && walls_.room_along({*last_tip, tip}) == 1) lines.push_back({*last_tip, tip});
    }
  }
}

Threats Survival::threats() const {
  Threats threats;
  for (const sim::SeenCar* car : seen_.view.cars) {
    if (car->id == seen_.self.id || !car->active()) continue;
    const std::size_t heads_before = threats.heads.size();
    if (distance(car->position(), seen_.self.position()) < threat_range_m) add_fan(*car, threats);
    if (threats.heads.size() == heads_before && seen_.is_enemy(*car)) {
      threats.heads.push_back(head_of(sim::body_of(seen_.setting.catalogue, *car)));
    }
  }
  return threats;
}

}  // namespace wreckon::ai::trails
