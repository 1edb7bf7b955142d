#include "risks.hpp"

#include "look_ahead/stopping.hpp"
#include "wreckon/ai/harm.hpp"
#include "wreckon/nav/speed_limits.hpp"

namespace wreckon::ai::steering {
namespace {

constexpr double graze_m = 0.3;
constexpr double room_per_speed = 0.012;
// Space that is contested in the second turn can still be given up.
constexpr double second_turn_share = 0.45;
// Each metre of tailgating counts as this much contested space.
constexpr double tailgating_contest = 0.25;

void keep_first(std::optional<Contact>& kept, const Contact& contact) {
  if (!kept || contact.t < kept->t) kept = contact;
}

/// One plan, held against everything near it.
class Inspection {
 public:
  Inspection(const RiskCheck& check, const ReferenceLine& line, const Plan& plan)
      : check_(check),
        look_(check.look()),
        seen_(look_.seen()),
        line_(line),
        plan_(plan),
        sweep_{plan.trajectory, half_size_of(*seen_.vehicle.chassis)} {}

  std::optional<Risks> run(Tolerance tolerance) {
    const auto is_beyond_tolerance = [&] {
      return (!tolerance.crash && (found_.crash || found_.mirrors)) ||
             found_.contested > tolerance.contested;
    };
    bool passes_a_car = false;
    for (const Obstacle& obstacle : look_.obstacles()) {
      if (obstacle.last_slice == 0) continue;
      if (obstacle.object != nullptr) {
        inspect_object(obstacle);
        continue;
      }
      const RightOfWay& right = check_.right_of_way(obstacle);
      passes_a_car |= right.passing_side != 0;
      if (right.passing_side != 0 && passes_on_wrong_side(obstacle, right)) {
        found_.mirrors = true;
        if (!found_.rival) found_.rival = contact_at(obstacle, time_of(checked_slices));
      }
      inspect_car(obstacle, right);
      if (is_beyond_tolerance()) return std::nullopt;
    }
    found_.graze = first_wall(slices / 2, checked_slices, graze_m);
    const auto wall = first_wall(0, found_.graze ? checked_slices : slices / 2);
    if (wall && (!found_.crash || wall->t <= found_.crash->t)) found_.crash = wall;
    // Keeping to the agreed side is no reason to hit a wall, nor to hit anything hard.
    found_.mirrors |= passes_a_car && found_.crash &&
                      (!found_.crash->car || found_.crash->closing_speed > hard_crash_speed);
    if (!found_.crash && !found_.trap) found_.trap = car_beyond_braking();
    if (!found_.crash && !found_.trap) found_.trap = wall_beyond_braking();
    return found_;
  }

 private:
  LinePlace own_place(std::size_t slice) const {
    return line_.locate(plan_.trajectory[slice].position, line_.start().point);
  }
  double own_speed(std::size_t slice) const { return length(velocity_in(plan_.trajectory, slice)); }

  std::optional<Contact> first_wall(std::size_t from, std::size_t to, double extra_m = 0) const {
    // The first turn is exact, and needs a little room. Later ones can still be corrected.
    constexpr std::array<double, turns_planned> room_m{0.06, -0.05, -0.3};
    // A slow car may be touching a wall already, and must be free to pull away from it.
    constexpr double creeping_speed = 5;
    constexpr double creeping_room_m = -0.01;
    while (from < to) {
      const std::size_t turn = from / slices;
      const std::size_t until = std::min(to, (turn + 1) * slices);
      const double room = own_speed(from + 1) < creeping_speed ? creeping_room_m : room_m[turn];
      const auto wall = look_.first_barrier(sweep_.part(from, until), {.wall_m = room + extra_m});
      if (wall) return wall;
      from = until;
    }
    return std::nullopt;
  }

  /// After two turns, the car can neither go on as planned nor stop in a straight line.
  std::optional<Contact> wall_beyond_braking() const {
    const Placement& end = plan_.trajectory[checked_slices];
    const Vec2 velocity = velocity_in(plan_.trajectory, checked_slices);
    const double stopping_m =
        sweep_.half_size.x + length_squared(velocity) / (2 * braking_at(seen_, end.position));
    if (plan_.in_control &&
        own_place(checked_slices).distance_m + stopping_m < check_.clear_m(line_) &&
        !first_wall(checked_slices, planned_slices)) {
      return std::nullopt;
    }
    const Origin origin{{{end.position, heading_of(end.facing)}, velocity}, checked_slices};
    const BrakingPath stop = braking_from(seen_, origin);
    return look_.first_barrier(stop.sweep(sweep_.half_size),
                               {.wall_m = plan_.in_control ? -graze_m : 0});
  }

  /// After two turns, the car cannot stop along its line for something that stands there, or that
  /// comes the other way and brakes too.
  std::optional<Contact> car_beyond_braking() const {
    // The faster two cars close, the more room they want between them.
    constexpr double room_per_closing_speed = 0.02;
    std::optional<BrakingPath> stop;
    std::optional<Contact> first;
    for (const Obstacle& obstacle : look_.obstacles()) {
      if (obstacle.car == nullptr || obstacle.last_slice < planned_slices) continue;
      const Vec2 velocity = velocity_in(obstacle.forecast, checked_slices);
      const Vec2 own = velocity_in(plan_.trajectory, checked_slices);
      if (dot(velocity, own) > length_squared(own) / 2) continue;
      if (!stop) {
        stop = braking_along(seen_, line_, own_place(checked_slices), length(own),
                             own_place(planned_slices).offset_m, checked_slices);
      }
      const Sweep sweep = stop->sweep(sweep_.half_size);
      std::optional<Touch> touch;
      if (obstacle.last_slice > planned_slices) {
        touch = first_touch(sweep, obstacle.sweep(), {});
      } else if (auto place = place_in_traffic(line_, *obstacle.car)) {
        const double speed = dot(obstacle.car->motion.velocity, place->tangent);
        if (place->distance_m < line_.start().distance_m) continue;
        line_.advance(*place, speed * time_of(checked_slices));
        const BrakingPath its =
            braking_along(seen_, line_, *place, speed, place->offset_m, checked_slices);
        const double room_m = room_per_closing_speed * std::max(0.0, -speed) * 2;
        touch = first_touch(sweep, its.sweep(obstacle.half_size), {room_m});
      }
      if (touch) keep_first(first, contact_at(obstacle, touch->t, touch->closing_speed));
    }
    return first;
  }

  bool passes_on_wrong_side(const Obstacle& obstacle, const RightOfWay& right) const {
    constexpr double near_m = 18;
    const auto apart = [&](std::size_t i) {
      return obstacle.forecast[i].position - plan_.trajectory[i].position;
    };
    std::size_t nearest = 1;
    for (std::size_t slice = 2; slice <= planned_slices; ++slice) {
      if (length_squared(apart(slice)) < length_squared(apart(nearest))) nearest = slice;
    }
    if (length(apart(nearest)) > near_m) return false;
    if (right.oncoming) {
      // It may be counting on us to keep to our side.
      const auto beside_m = [&](std::size_t slice) {
        const LinePlace own = own_place(slice);
        return (line_.locate(obstacle.forecast[slice].position, own.point).offset_m -
                own.offset_m) *
               right.passing_side;
      };
      const double least_m =
          std::min(beside_m(0) - graze_m, sweep_.half_size.y + obstacle.half_size.y);
      return std::min(beside_m(nearest), beside_m(std::min(nearest, slices))) < least_m;
    }
    // The line of sight swings one way or the other as the two go by.
    return cross(apart(0), apart(nearest)) * right.passing_side < 0;
  }

  /// How much too close the plan leaves the car, after this turn, to stay behind the one ahead by
  /// braking alone. A gap in the next lane may have closed by then.
  double tailgating_m(const Obstacle& obstacle) const {
    constexpr double least_gap_m = 3;
    constexpr double in_line_gap_m = 0.4;
    constexpr double brake_share = 0.9;
    const Vec2 both = sweep_.half_size + obstacle.half_size;
    const LinePlace own = own_place(slices);
    const LinePlace its = line_.locate(obstacle.forecast[slices].position, own.point);
    const auto in_line = [&](const LinePlace& a, const LinePlace& b) {
      return std::abs(a.offset_m - b.offset_m) < both.y + in_line_gap_m;
    };
    double gap_m = its.distance_m - own.distance_m - both.x;
    if (gap_m < 0) return 0;
    if (!in_line(own, its) &&
        !in_line(own_place(checked_slices),
                 line_.locate(obstacle.forecast[checked_slices].position, its.point)))
      return 0;

    const ReferencePoint& point = line_.points()[own.point];
    double speed = own_speed(slices);
    const double spare =
        std::max(nav::spare_grip(point.grip, square(speed) * point.curvature), point.grip / 3);
    const double braking = brake_share * std::min(spare, seen_.vehicle.chassis->brake);
    double nearest_m = gap_m;
    for (std::size_t slice = slices + 1; slice <= planned_slices; ++slice) {
      speed = std::max(0.0, speed - braking * sim::slice_s);
      gap_m += (length(velocity_in(obstacle.forecast, slice)) - speed) * sim::slice_s;
      nearest_m = std::min(nearest_m, gap_m);
    }
    return std::max(0.0, check_.margin_m() + least_gap_m - nearest_m);
  }

  /// How far, along and across itself, the car might be from its forecast.
  Vec2 doubt_at(const Obstacle& obstacle, const RightOfWay& right, std::size_t slice) const {
    const Vec2 margin{check_.margin_m(), check_.margin_m()};
    // At a walking pace, a driver squeezes by whatever stands.
    constexpr double squeezing_speed = 5;
    if (!obstacle.is_moving() && own_speed(slice) < squeezing_speed) return margin / 4;
    if (!obstacle.driven()) return margin;
    // A car that is dodging us may stop doing so in the next turn, when it is too late to answer.
    const std::size_t unsure_across = right.passing_side != 0 ? checked_slices : slices;
    return margin + Vec2{doubt_along * square(time_of(std::min(slice, slices))),
                         doubt_across * square(time_of(std::min(slice, unsure_across)))} /
                        2;
  }

  /// Rushing past a car shortens the time in its space, and must not count as safer for that.
  double stakes_at(const Obstacle& obstacle, std::size_t slice) const {
    constexpr double usual_speed = 8;
    constexpr double least = 0.3;
    const Vec2 relative =
        velocity_in(plan_.trajectory, slice) - velocity_in(obstacle.forecast, slice);
    return std::max(least, length_squared(relative) / square(usual_speed));
  }

  void inspect_object(const Obstacle& obstacle) {
    const auto contact = LookAhead::contact_with(obstacle, sweep_, {.object_m = check_.margin_m()});
    const auto dread = [](const Contact& of) { return dread_of(*of.hazard); };
    if (contact && (!found_.object || dread(*contact) > dread(*found_.object)))
      found_.object = contact;
  }

  void inspect_car(const Obstacle& obstacle, const RightOfWay& right) {
    // At speed, clipping a corner of something that stands is as bad as hitting it square on.
    const double room_m = obstacle.is_moving() ? 0 : room_per_speed * own_speed(slices);
    const auto contact =
        right.tailing ? std::nullopt : LookAhead::contact_with(obstacle, sweep_, {.car_m = room_m});
    // In the third turn, a slow collision can still be braked out of.
    const double harmless_speed = seen_.vehicle.grip / (obstacle.driven() ? 1 : 2);
    if (contact && contact->t <= time_of(checked_slices)) {
      keep_first(found_.crash, *contact);
    } else if (contact && contact->closing_speed > harmless_speed) {
      keep_first(found_.trap, *contact);
    }

    const Sweep other = obstacle.sweep();
    const double widest_m = std::max(length(doubt_at(obstacle, right, slices)),
                                     length(doubt_at(obstacle, right, checked_slices)));
    const std::size_t last = overlaps(sweep_.bounds.grown(widest_m), other.bounds)
                                 ? std::min(obstacle.last_slice, checked_slices)
                                 : 0;
    double contested = 0;
    std::optional<double> first_t;
    for (std::size_t slice = 1; slice <= last && (!contact || time_of(slice - 1) < contact->t);
         ++slice) {
      const double depth_m = depth_in(sweep_, other, slice, doubt_at(obstacle, right, slice));
      if (depth_m == 0) continue;
      first_t = first_t.value_or(time_of(slice));
      contested += depth_m * sim::slice_s * (slice <= slices ? 1 : second_turn_share) *
                   (right.same_way || !obstacle.driven() ? 1 : stakes_at(obstacle, slice));
    }
    if (right.tailing) {
      found_.baulking += contested;
      return;
    }
    if (right.same_way && obstacle.last_slice > checked_slices) {
      contested += tailgating_contest * tailgating_m(obstacle);
    }
    if (contested > found_.contested) {
      found_.rival = contact_at(obstacle, first_t.value_or(time_of(checked_slices)));
    }
    found_.contested += contested;
  }

  const RiskCheck& check_;
  const LookAhead& look_;
  const Situation& seen_;
  const ReferenceLine& line_;
  const Plan& plan_;
  Sweep sweep_;
  Risks found_;
};

}  // namespace

std::optional<Risks> RiskCheck::risks_of(const ReferenceLine& line, const Plan& plan,
                                         Tolerance tolerance) const {
  if (!look_.seen().driver.two_second_check) return Risks{};
  return Inspection(*this, line, plan).run(tolerance);
}

const Obstacle* RiskCheck::obstacle_in(const Contact& contact) const {
  const auto obstacles = look_.obstacles();
  const auto found = std::ranges::find_if(obstacles, [&](const Obstacle& obstacle) {
    return obstacle.car != nullptr
               ? contact.kind != ContactKind::trail && obstacle.car->id == contact.car
               : obstacle.object == contact.hazard;
  });
  return found != obstacles.end() ? &*found : nullptr;
}

double RiskCheck::clear_m(const ReferenceLine& line) const {
  if (lines_are_clear_) return infinity;
  for (const auto& [known, metres] : clear_lines_) {
    if (known == &line) return metres;
  }
  const std::span<const ReferencePoint> points = line.points().subspan(line.start().point + 1);
  std::vector<Placement> path(points.size());
  std::ranges::transform(points, path.begin(), [](const ReferencePoint& point) {
    return Placement{point.position, point.tangent};
  });
  // A square, since a line may have corners that the car will round off.
  const double half_m = look_.seen().vehicle.chassis->width_m / 2 - graze_m;
  const auto wall = look_.first_barrier({path, {half_m, half_m}}, {});
  const double metres =
      wall ? points[static_cast<std::size_t>(wall->t / sim::slice_s)].distance_m : infinity;
  return clear_lines_.emplace_back(&line, metres).second;
}

double dread_of(const sim::Object& object) {
  constexpr double least = 0.3;
  constexpr double most = 0.8;
  constexpr double points_for_most = 30;
  return std::lerp(least, most, std::min(1.0, harm_of(object.effects) / points_for_most));
}

}  // namespace wreckon::ai::steering
