#include "maze.hpp"

#include "wreckon/sim/trails.hpp"

namespace wreckon::ai::trails {
namespace {

constexpr double wall_margin_m = 0.15;
constexpr double threat_margin_m = 1.3;
constexpr double threat_range_m = 70;

constexpr std::array<sim::Move, sim::flights_at_once> enemy_rides{{{0, fast},
                                                                   {-0.3, fast},
                                                                   {0.3, fast},
                                                                   {-0.7, fast},
                                                                   {0.7, fast},
                                                                   {-1, slow},
                                                                   {1, slow},
                                                                   {0, slow}}};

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

Maze::Maze(const Situation& seen) : seen_(seen) {
  const double reach_m = horizon_turns * seen.vehicle.min_speed + 2 * seen.vehicle.top_speed;
  for_each_barrier(seen, around(seen.self.position(), reach_m),
                   [&](const Segment& wall) { walls_.push_back(wall); });
}

int Maze::slices_clear(const Option& option) const {
  return slices_clear_of(walls_, *seen_.vehicle.chassis, option, wall_margin_m);
}

bool Maze::crosses(const Option& option, std::span<const Segment> threats) const {
  return slices_clear_of(threats, *seen_.vehicle.chassis, option, threat_margin_m) <
         sim::slices_per_turn;
}

std::array<Segment, 2> Maze::trail_of(const Option& option) const {
  const auto tail = [&](int slice) {
    return sim::tail_of(sim::body_of(*seen_.vehicle.chassis, option.flight.samples[slice]));
  };
  const Vec2 start = tail(0) - option.velocity_in(0) * sim::slice_s;
  const Vec2 joint = tail(sim::slices_per_turn / 2 - 1);
  return {{{start, joint}, {joint, tail(sim::slices_per_turn - 1)}}};
}

Vec2 Maze::nose_after(const Option& option) const {
  return option.end().position + option.end().facing * (seen_.vehicle.chassis->length_m / 2);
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

int Maze::turns_alive(std::span<const Option* const> plan, const Threats& threats, int budget) {
  const auto turns = static_cast<int>(plan.size());
  for (int turn = 0; turn < turns; ++turn) {
    if (crosses(*plan[turn], threats.in_turn(turn))) return turn;
  }
  const std::size_t before = walls_.size();
  for (const Option* option : plan.first(turns - 1)) {
    for (const Segment& piece : trail_of(*option)) walls_.push_back(piece);
  }
  const int alive = search(*plan.back(), turns, threats, budget);
  walls_.resize(before);
  return alive;
}

double Maze::room_along(const Segment& ray) const {
  const Aabb area = bounds_of(ray);
  double room = 1;
  for (const Segment& wall : walls_) {
    if (overlaps(area, bounds_of(wall))) room = std::min(room, intersect(ray, wall).value_or(1));
  }
  return room;
}

Threats Maze::threats() const {
  Threats threats;
  std::vector<Segment> onward;
  for (const sim::Car* car : seen_.view.cars) {
    if (car->id == seen_.self.id || !car->active()) continue;
    const Box body = sim::body_of(seen_.setting.catalogue, *car);
    const std::size_t heads_before = threats.heads.size();
    if (distance(body.centre, seen_.self.position()) < threat_range_m) {
      const sim::Vehicle vehicle = sim::vehicle_of(seen_.setting, *car);
      for (const Option& ride :
           fight::options_of(seen_.ground, vehicle, car->motion, enemy_rides)) {
        const Vec2 half_way = ride.flight.samples[sim::slices_per_turn / 2].position;
        const Vec2 nose = ride.end().position + ride.end().facing * body.half_length;
        if (room_along({half_way, nose}) < 1) continue;
        threats.lines.insert(threats.lines.end(), {{body.centre, half_way}, {half_way, nose}});
        if (seen_.is_enemy(*car)) threats.heads.push_back(nose);
        onward.push_back({nose, nose + ride.end().facing * vehicle.top_speed});
      }
    }
    if (threats.heads.size() == heads_before && seen_.is_enemy(*car)) {
      threats.heads.push_back(body.centre + body.facing * body.half_length);
    }
  }
  threats.by[0] = threats.lines.size();
  for (int turn = 1; turn < Threats::turns; ++turn) {
    for (const Segment& way : onward) {
      const Segment ray{way.a, lerp(way.a, way.b, turn)};
      const Vec2 end = lerp(ray.a, ray.b, room_along(ray));
      // Stopping short keeps it from threatening the far side of the wall that stops it.
      if (distance(ray.a, end) > 2 * threat_margin_m) {
        threats.lines.push_back({ray.a, end - unit(ray.b - ray.a) * (2 * threat_margin_m)});
      }
    }
    threats.by[turn] = threats.lines.size();
  }
  return threats;
}

}  // namespace wreckon::ai::trails
