#include "maze.hpp"

#include <utility>

#include "wreckon/sim/trails.hpp"

namespace wreckon::ai::trails {
namespace {

constexpr double wall_margin_m = 0.15;
constexpr double threat_margin_m = 1.3;
constexpr double threat_range_m = 70;
// An enemy is taken to go on turning for this long after the turn.
constexpr double turning_on_s = 0.3;

// From right to left.
constexpr std::array<sim::Move, 7> enemy_rides{
    {{-1, slow}, {-0.7, fast}, {-0.3, fast}, {0, fast}, {0.3, fast}, {0.7, fast}, {1, slow}}};

int slices_clear_of(std::span<const Segment> lines, const content::Chassis& chassis,
                    const Option& option, double margin_m) {
  const Aabb swept = option.swept.grown(margin_m);
  int clear = sim::slices_per_turn;
  for (const Segment& line : lines) {
    if (!overlaps(swept, bounds_of(line))) continue;
    for (int slice = 0; slice < clear; ++slice) {
      if (overlaps(sim::body_of(chassis, option.flight.samples[slice]).grown(margin_m), line)) {
        clear = slice;
      }
    }
  }
  return clear;
}

}  // namespace

double room_along(std::span<const Segment> walls, const Segment& ray) {
  const Aabb area = bounds_of(ray);
  double room = 1;
  for (const Segment& wall : walls) {
    if (overlaps(area, bounds_of(wall))) room = std::min(room, intersect(ray, wall).value_or(1));
  }
  return room;
}

bool keeps_clear_of(std::span<const Segment> walls, const content::Chassis& chassis,
                    const Option& option) {
  return slices_clear_of(walls, chassis, option, wall_margin_m) == sim::slices_per_turn;
}

Maze::Maze(const Situation& seen, double reach_m) : seen_(seen) {
  for_each_barrier(seen, around(seen.self.position(), reach_m),
                   [&](const Segment& wall) { walls_.push_back(wall); });
}

int Maze::slices_clear(const Option& option) const {
  return slices_clear_of(walls_, *seen_.vehicle.chassis, option, wall_margin_m);
}

bool Maze::crosses(const Option& option, std::span<const Segment> threats) const {
  const Aabb swept = option.swept.grown(threat_margin_m);
  return std::ranges::any_of(threats, [&](const Segment& threat) {
    if (!overlaps(swept, bounds_of(threat))) return false;
    const auto& samples = option.flight.samples;
    const auto near = std::ranges::find_if(samples, [&](const sim::Sample& sample) {
      return overlaps(sim::body_of(*seen_.vehicle.chassis, sample).grown(threat_margin_m), threat);
    });
    // An enemy on the far side of a trail is no threat, however close.
    return near != samples.end() &&
           room_along(walls_, {near->position, nearest_point(threat, near->position)}) == 1;
  });
}

std::array<Segment, 2> Maze::trail_of(const Option& option) const {
  const auto tail = [&](int slice) {
    return sim::tail_of(sim::body_of(*seen_.vehicle.chassis, option.flight.samples[slice]));
  };
  const Vec2 start = tail(0) - option.velocity_in(0) * sim::slice_s;
  const Vec2 joint = tail(sim::slices_per_turn / 2 - 1);
  return {{{start, joint}, {joint, tail(sim::slices_per_turn - 1)}}};
}

Head Maze::head_after(const Option& option) const {
  return head_of(sim::body_of(*seen_.vehicle.chassis, option.end()));
}

int Maze::search(const Option& from, int turn, const Threats& threats, int& budget) {
  if (turn == horizon_turns || budget-- <= 0) return turn;
  const std::size_t before = walls_.size();
  for (const Segment& piece : trail_of(from)) walls_.push_back(piece);
  const auto options = fight::options_of(seen_.ground, seen_.vehicle, from.flight.end, basic_moves);
  int longest = turn;
  for (const Option& option : options) {
    if (longest == horizon_turns || budget < 0) break;
    if (option.move.throttle == slow && is_clear(option) &&
        !crosses(option, threats.in_turn(turn))) {
      longest = std::max(longest, search(option, turn + 1, threats, budget));
    }
  }
  walls_.resize(before);
  return longest;
}

int Maze::turns_alive(const Option& first, const Threats& threats, int budget,
                      std::span<const Segment> laid) {
  if (crosses(first, threats.in_turn(0))) return 0;
  walls_.insert(walls_.end(), laid.begin(), laid.end());
  const int alive = search(first, 1, threats, budget);
  walls_.resize(walls_.size() - laid.size());
  return alive;
}

void Maze::add_fan(const sim::Car& car, Threats& threats) const {
  const sim::Vehicle vehicle = sim::vehicle_of(seen_.setting, car);
  std::array<std::optional<Vec2>, Threats::turns> last_tips;
  for (const Option& ride : fight::options_of(seen_.ground, vehicle, car.motion, enemy_rides)) {
    const Vec2 half_way = ride.flight.samples[sim::slices_per_turn / 2].position;
    const Head head = head_of(sim::body_of(*vehicle.chassis, ride.end()));
    if (room_along(walls_, {half_way, head.nose}) < 1) continue;
    if (seen_.is_enemy(car)) threats.heads.push_back(head);

    const Vec2 onward = rotate(head.facing, direction(ride.flight.end.spin * turning_on_s));
    const double reach_m = (Threats::turns - 1) * vehicle.top_speed;
    // Stopping short keeps it from threatening the far side of the wall that stops it.
    const double room_m = std::max(
        0.0, room_along(walls_, {head.nose, head.nose + onward * (2 * reach_m)}) * 2 * reach_m -
                 2 * threat_margin_m);
    for (int turn = 0; turn < Threats::turns; ++turn) {
      const Vec2 tip = head.nose + onward * std::min(room_m, turn * vehicle.top_speed);
      std::vector<Segment>& lines = threats.lines[turn];
      lines.insert(lines.end(),
                   {{car.position(), half_way}, {half_way, head.nose}, {head.nose, tip}});
      const std::optional<Vec2> last_tip = std::exchange(last_tips[turn], tip);
      if (last_tip && room_along(walls_, {*last_tip, tip}) == 1) lines.push_back({*last_tip, tip});
    }
  }
}

Threats Maze::threats() const {
  Threats threats;
  for (const sim::Car* car : seen_.view.cars) {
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
