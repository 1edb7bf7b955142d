#include "threats.hpp"

#include "wreckon/nav/speed_limits.hpp"

namespace wreckon::ai::piloting {
namespace {

constexpr double graze_m = 0.3;
// Space that is contested in the second turn can still be given up.
constexpr double second_turn_share = 0.45;
// Each metre of tailgating counts as this much contested space.
constexpr double tailgating_contest = 0.25;

double time_of(std::size_t slice) { return static_cast<double>(slice) * sim::slice_s; }

Vec2 step_in(const Trace& trace, std::size_t slice) {
  return trace[slice].position - trace[slice - 1].position;
}

Box body_at(const Obstacle& obstacle, std::size_t slice) {
  const Spot& spot = obstacle.trace[slice];
  return {spot.position, spot.facing, obstacle.half_length, obstacle.half_width};
}

void keep_first(std::optional<Threat>& kept, const Threat& threat) {
  if (!kept || threat.t < kept->t) kept = threat;
}

/// One plan, held against everything near it.
class Inspection {
 public:
  Inspection(const Situation& seen, const Surroundings& around, const Way& way, const Plan& plan)
      : terrain_(seen.setting.terrain),
        vehicle_(seen.vehicle),
        around_(around),
        way_(way),
        plan_(plan),
        half_length_(seen.vehicle.chassis->length_m / 2),
        half_width_(seen.vehicle.chassis->width_m / 2) {}

  Threats run() {
    found_.grazes = first_wall(slices / 2, checked_slices, graze_m).has_value();
    found_.crash = first_wall(0, found_.grazes ? checked_slices : slices / 2);
    const bool hits_wall = found_.crash.has_value();
    for (const Obstacle& obstacle : around_.obstacles) {
      // Keeping to the agreed side is no reason to hit a wall.
      if (obstacle.passing_side != 0 && (hits_wall || passes_on_wrong_side(obstacle))) {
        found_.mirrors = true;
        if (!found_.rival) found_.rival = Threat{&obstacle, time_of(checked_slices)};
      }
      inspect(obstacle);
    }
    if (!found_.crash && !found_.trap) found_.trap = dead_end();
    return found_;
  }

 private:
  /// Between two bodies: as forecast, and with room for what the other might do instead.
  struct Gaps {
    double expected_m = infinity;
    double spare_m = infinity;
  };

  Box own_body(std::size_t slice) const {
    return {plan_.trace[slice].position, plan_.trace[slice].facing, half_length_, half_width_};
  }

  Place own_place(std::size_t slice) const {
    return way_.locate(plan_.trace[slice].position, way_.start().mark);
  }

  std::optional<Threat> first_wall(std::size_t from, std::size_t to, double extra_m = 0) const {
    constexpr std::size_t slices_per_query = 5;
    // The first turn is exact, and needs a little room. Later ones can still be corrected.
    constexpr std::array<double, turns_planned> room_m{0.06, -0.05, -0.3};
    // A slow car may be touching a wall already, and must be free to pull away from it.
    constexpr double creeping_step_m = 0.5;
    constexpr double creeping_room_m = -0.01;
    for (std::size_t first = from + 1; first <= to; first += slices_per_query) {
      const double step_m = length(step_in(plan_.trace, first));
      const double room =
          extra_m + (step_m < creeping_step_m ? creeping_room_m : room_m[first / slices]);
      std::array<Box, slices_per_query> bodies;
      Aabb area;
      for (std::size_t i = 0; i < slices_per_query; ++i) {
        bodies[i] = own_body(first + i).grown(room);
        bodies[i].half_length = std::max(bodies[i].half_length, step_m / 2);
        area = merge(area, bounds_of(bodies[i]));
      }
      std::size_t earliest = slices_per_query;
      Vec2 along_wall;
      terrain_.for_each_wall_in(area, [&](const content::Wall& wall) {
        for (std::size_t i = 0; i < earliest; ++i) {
          if (!overlaps(bodies[i], wall.segment)) continue;
          earliest = i;
          along_wall = unit(wall.segment.b - wall.segment.a);
        }
      });
      if (earliest < slices_per_query) {
        const Vec2 step = step_in(plan_.trace, first + earliest);
        return Threat{nullptr, time_of(first + earliest),
                      std::abs(cross(along_wall, step)) / sim::slice_s};
      }
    }
    return std::nullopt;
  }

  /// A car is trapped if, after two turns, it can neither go on as planned nor stop in a line.
  std::optional<Threat> dead_end() const {
    const Place end = own_place(checked_slices);
    const double speed = speed_in(plan_.trace, checked_slices);
    const double braking = std::min(way_.marks()[end.mark].grip, vehicle_.chassis->brake);
    const double stopping_m = half_length_ + square(speed) / (2 * braking);

    for (const Obstacle& obstacle : around_.obstacles) {
      if (obstacle.car == nullptr || obstacle.heeded == 0 || obstacle.car->speed() > moving_speed)
        continue;
      const Box body = body_at(obstacle, 0);
      const Place its = way_.locate(body.centre, end.mark);
      const double short_m = end.distance_m + stopping_m + body.reach(its.tangent) - its.distance_m;
      if (short_m <= 0 || its.distance_m < end.distance_m) continue;
      const double aside_m = std::abs(its.offset_m - own_place(plan_.trace.size() - 1).offset_m);
      if (aside_m < half_width_ + body.reach(left_of(its.tangent))) {
        return Threat{&obstacle, turns_planned, std::sqrt(2 * braking * short_m)};
      }
    }

    const bool can_go_on = end.distance_m + stopping_m < way_.clear_m &&
                           !first_wall(checked_slices, plan_.trace.size() - 1);
    if (can_go_on) return std::nullopt;
    const Spot& spot = plan_.trace[checked_slices];
    const auto hit = terrain_.raycast({spot.position, spot.position + spot.facing * stopping_m});
    if (!hit) return std::nullopt;
    return Threat{nullptr, turns_planned, speed * std::sqrt(1 - *hit)};
  }

  bool passes_on_wrong_side(const Obstacle& obstacle) const {
    constexpr double near_m = 18;
    const auto apart = [&](std::size_t i) {
      return obstacle.trace[i].position - plan_.trace[i].position;
    };
    std::size_t nearest = 1;
    for (std::size_t slice = 2; slice < plan_.trace.size(); ++slice) {
      if (length_squared(apart(slice)) < length_squared(apart(nearest))) nearest = slice;
    }
    // The line of sight swings one way or the other as the two go by.
    return length(apart(nearest)) < near_m &&
           cross(apart(0), apart(nearest)) * obstacle.passing_side < 0;
  }

  /// How much too close the plan leaves the car, after this turn, to stay behind the one ahead by
  /// braking alone. A gap in the next lane may have closed by then.
  double tailgating_m(const Obstacle& obstacle) const {
    constexpr double least_gap_m = 3;
    constexpr double in_line_gap_m = 0.4;
    constexpr double brake_share = 0.9;
    const Place own = own_place(slices);
    const Place its = way_.locate(obstacle.trace[slices].position, own.mark);
    const auto in_line = [&](const Place& a, const Place& b) {
      return std::abs(a.offset_m - b.offset_m) < half_width_ + obstacle.half_width + in_line_gap_m;
    };
    double gap_m = its.distance_m - own.distance_m - half_length_ - obstacle.half_length;
    if (gap_m < 0) return 0;
    if (!in_line(own, its) &&
        !in_line(own_place(checked_slices),
                 way_.locate(obstacle.trace[checked_slices].position, its.mark)))
      return 0;

    const Mark& mark = way_.marks()[own.mark];
    double speed = speed_in(plan_.trace, slices);
    const double spare =
        std::max(nav::spare_grip(mark.grip, square(speed) * mark.curvature), mark.grip / 3);
    const double braking = brake_share * std::min(spare, vehicle_.chassis->brake);
    double nearest_m = gap_m;
    for (std::size_t slice = slices + 1; slice < obstacle.trace.size(); ++slice) {
      speed = std::max(0.0, speed - braking * sim::slice_s);
      gap_m += (speed_in(obstacle.trace, slice) - speed) * sim::slice_s;
      nearest_m = std::min(nearest_m, gap_m);
    }
    return std::max(0.0, around_.margin_m + least_gap_m - nearest_m);
  }

  /// How far, along and across itself, the obstacle might be from its forecast.
  Vec2 doubt_at(const Obstacle& obstacle, std::size_t slice) const {
    const Vec2 margin{around_.margin_m, around_.margin_m};
    if (!obstacle.driven()) return margin;
    // A car that is dodging us may stop doing so in the next turn, when it is too late to answer.
    const std::size_t unsure_across = obstacle.passing_side != 0 ? checked_slices : slices;
    return margin + Vec2{doubt_along * square(time_of(std::min(slice, slices))),
                         doubt_across * square(time_of(std::min(slice, unsure_across)))} /
                        2;
  }

  /// Fast bodies are also tested between slices, so that none leaps through another.
  Gaps gaps_during(std::size_t slice, const Obstacle& obstacle, Vec2 closing) const {
    constexpr double longest_leap_m = 2;
    const int leaps = 1 + static_cast<int>(length(closing) / longest_leap_m);
    const Vec2 doubt = doubt_at(obstacle, slice);
    const Box own = own_body(slice);
    Box other = body_at(obstacle, slice);
    Gaps gaps;
    for (int leap = 0; leap < leaps; ++leap, other.centre += closing / leaps) {
      const Box possible{other.centre, other.facing, other.half_length + doubt.x,
                         other.half_width + doubt.y};
      gaps.spare_m = std::min(gaps.spare_m, separation(own, possible));
      if (gaps.spare_m < 0) gaps.expected_m = std::min(gaps.expected_m, separation(own, other));
    }
    return gaps;
  }

  void note_hazard(const Threat& threat) {
    const auto dread = [](const Threat& of) { return dread_of(*of.obstacle->hazard); };
    if (!found_.hazard || dread(threat) > dread(*found_.hazard)) found_.hazard = threat;
  }

  void note_collision(const Threat& threat) {
    if (threat.t <= time_of(checked_slices)) return keep_first(found_.crash, threat);
    // In the third turn, a slow collision can still be braked out of.
    const double harmless_speed = vehicle_.grip / (threat.obstacle->driven() ? 1 : 2);
    if (threat.closing_speed > harmless_speed) keep_first(found_.trap, threat);
  }

  void inspect(const Obstacle& obstacle) {
    const double near_m = own_body(0).radius() + body_at(obstacle, 0).radius() +
                          length(doubt_at(obstacle, checked_slices));
    // Touching already is no crash; pressing on is.
    const double touching_m = std::min(0.0, separation(own_body(0), body_at(obstacle, 0)));
    double contested = 0;
    std::optional<Threat> first_contest;
    for (std::size_t slice = 1; slice <= obstacle.heeded; ++slice) {
      const Vec2 apart = obstacle.trace[slice].position - plan_.trace[slice].position;
      const Vec2 closing = step_in(plan_.trace, slice) - step_in(obstacle.trace, slice);
      if (length_squared(apart) > 2 * (square(near_m) + length_squared(closing))) continue;
      const Gaps gaps = gaps_during(slice, obstacle, closing);
      if (gaps.spare_m >= 0) continue;

      const Threat threat{&obstacle, time_of(slice), length(closing) / sim::slice_s};
      if (obstacle.hazard != nullptr) return note_hazard(threat);
      if (slice <= checked_slices) {
        keep_first(first_contest, threat);
        contested -= gaps.spare_m * sim::slice_s * (slice <= slices ? 1 : second_turn_share);
      }
      if (gaps.expected_m < touching_m && !obstacle.tailing) {
        note_collision(threat);
        break;
      }
    }

    if (obstacle.tailing) {
      found_.baulking += contested;
      return;
    }
    if (obstacle.same_way && obstacle.heeded > checked_slices) {
      contested += tailgating_contest * tailgating_m(obstacle);
    }
    if (contested > found_.contested)
      found_.rival = first_contest.value_or(Threat{&obstacle, time_of(checked_slices)});
    found_.contested += contested;
  }

  const content::Terrain& terrain_;
  const sim::Vehicle& vehicle_;
  const Surroundings& around_;
  const Way& way_;
  const Plan& plan_;
  double half_length_;
  double half_width_;
  Threats found_;
};

}  // namespace

Threats threats_to(const Situation& seen, const Surroundings& around, const Way& way,
                   const Plan& plan) {
  return seen.driver.two_second_check ? Inspection(seen, around, way, plan).run() : Threats{};
}

double dread_of(const sim::Hazard& hazard) {
  constexpr double of_oil = 0.3;
  constexpr double of_spikes = 0.6;
  constexpr double of_mines = 0.8;
  if (hazard.kind == content::WeaponKind::oil) return of_oil;
  return hazard.kind == content::WeaponKind::spikes ? of_spikes : of_mines;
}

}  // namespace wreckon::ai::piloting
