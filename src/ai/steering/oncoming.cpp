#include "oncoming.hpp"

#include "look_ahead/stopping.hpp"
#include "wreckon/nav/fields.hpp"
#include "wreckon/nav/road_graph.hpp"

namespace wreckon::ai::steering {
namespace {

// A car this near the line, and pointing back along it, is oncoming.
constexpr double oncoming_reach_m = 12;
// Offsets are judged as they will be after this long.
constexpr double drift_s = 0.8;
// The gaps that are wanted from a wall and from the other car, and the least that will do.
constexpr double wall_gap_m = 0.4;
constexpr double edge_gap_m = 0.65;
constexpr double wanted_passing_gap_m = 2;
constexpr double least_passing_gap_m = 0.25;
// Two cars may creep toward each other while they move over.
constexpr double edging_speed = 3;
// A line comes back from its side of the road by this much in a metre.
constexpr double taper = 0.12;
constexpr double most_shift_m = 12;

/// Where something is across the road, or across open ground, as our driver faces.
struct Across {
  double offset_m = 0;  ///< to the left
  Vec2 tangent;
  double left_m = infinity;  ///< from the middle to the edge of the road
  double right_m = infinity;
};

std::optional<Across> across_road(const nav::Atlas& atlas, Vec2 position, Vec2 facing) {
  constexpr double verge_m = 2.5;
  constexpr double aligned_cosine = 0.55;
  if (atlas.map().paths.empty()) return std::nullopt;
  const content::PathPoint road = atlas.roads().at(atlas.roads().locate(position, facing));
  const double offset_m = cross(road.tangent, position - road.position);
  if (distance(position, road.position) > (offset_m > 0 ? road.left_m : road.right_m) + verge_m ||
      dot(road.tangent, facing) < aligned_cosine) {
    return std::nullopt;
  }
  return Across{offset_m, road.tangent, road.left_m, road.right_m};
}

Vec2 course_of(const sim::SeenCar& car) {
  return car.speed() > moving_speed ? unit(car.motion.velocity)
                                    : direction(car.motion.pose.heading);
}

/// One of two cars that meet, as our driver faces.
struct Party {
  Party(const Situation& seen, const sim::SeenCar& car, const Across& at)
      : across(at),
        half_width_m(seen.setting.catalogue.chassis[car.chassis].width_m / 2),
        reach_m(sim::body_of(seen.setting.catalogue, car).reach(left_of(at.tangent))),
        soon_m(at.offset_m + drift_s * cross(at.tangent, car.motion.velocity)),
        speed(car.speed()) {}

  /// The road between it and the edge on one side.
  double room_m(double side) const {
    return (side > 0 ? across.left_m - soon_m : across.right_m + soon_m) - half_width_m;
  }

  Across across;
  double half_width_m;
  double reach_m;  ///< of its body, across the road
  double soon_m;
  double speed;
};

/// Both keep right, unless there is no time to change sides, or one of them leaves no room there.
double side_for(const Party& we, const Party& they, double gap_m, bool on_a_road) {
  constexpr double dead_ahead_m = 0.3;
  constexpr double changing_s = 2.5;
  constexpr double changing_speed = 3;
  const double time_s = gap_m / std::max(we.speed + they.speed, edging_speed);
  const double spare_m = on_a_road ? std::max(0.0, time_s - changing_s) * changing_speed : 0;
  const double side = we.soon_m - they.soon_m < dead_ahead_m + spare_m ? 1 : -1;
  const auto bars = [&](const Party& car, const Party& other, double toward) {
    const double needed_m = 2 * other.half_width_m + least_passing_gap_m + wall_gap_m;
    return (time_s < changing_s || car.speed < moving_speed) && car.room_m(toward) < needed_m &&
           car.room_m(-toward) >= needed_m;
  };
  const bool crossed = side * (they.soon_m - we.soon_m) < dead_ahead_m;
  return crossed && (bars(they, we, -side) || bars(we, they, side)) ? -side : side;
}

class Passing {
 public:
  Passing(const ReferenceLine& line, const LookAhead& look)
      : seen_(look.seen()), look_(look), line_(line), points_(line.points()) {}

  Meetings work_out() {
    std::vector<std::pair<std::size_t, const Obstacle*>> oncoming;
    for (const Obstacle& obstacle : look_.obstacles()) {
      if (const auto point = point_beside(obstacle)) oncoming.emplace_back(*point, &obstacle);
    }
    if (oncoming.empty()) return {};
    shifts_m_.resize(points_.size());
    most_shifts_m_.assign(points_.size(), infinity);
    // The nearest car has the last word on the stretch up to it.
    std::ranges::sort(oncoming, std::greater{});
    Meetings meetings;
    for (const auto& [point, obstacle] : oncoming) meetings.each.push_back(meet(*obstacle, point));
    ease_past_walls();
    if (std::ranges::all_of(shifts_m_,
                            [](std::optional<double> shift_m) { return shift_m.value_or(0) == 0; }))
      return meetings;
    for (std::size_t i = line_.start().point; i < points_.size(); ++i) {
      meetings.course.push_back({beside(i, shifts_m_[i].value_or(0)), points_[i].speed});
    }
    return meetings;
  }

 private:
  Vec2 beside(std::size_t i, double shift_m) const {
    return points_[i].position + left_of(points_[i].tangent) * shift_m;
  }
  double ahead_m(std::size_t i) const { return points_[i].distance_m - line_.start().distance_m; }

  /// The line's nearest point to the obstacle, if that is an oncoming car.
  std::optional<std::size_t> point_beside(const Obstacle& obstacle) const {
    if (!obstacle.driven() || obstacle.last_slice == 0) return std::nullopt;
    const Vec2 position = obstacle.car->position();
    const auto ahead = points_.subspan(line_.start().point);
    const auto nearest = std::ranges::min_element(ahead, {}, [&](const ReferencePoint& point) {
      return length_squared(point.position - position);
    });
    const double along_m =
        nearest->distance_m + dot(position - nearest->position, nearest->tangent);
    // A line that ends at speed leads on.
    const bool beyond = nearest == ahead.end() - 1 && nearest->speed > 0;
    const Vec2 apart = position - nearest->position;
    if ((beyond ? std::abs(cross(nearest->tangent, apart)) : length(apart)) > oncoming_reach_m ||
        along_m < line_.start().distance_m - obstacle.half_size.x ||
        dot(course_of(*obstacle.car), nearest->tangent) > opposed_cosine ||
        !seen_.setting.terrain.clear_between(nearest->position, position)) {
      return std::nullopt;
    }
    return nearest - points_.begin();
  }

  /// How far it is from point `i` to a wall, on its right and on its left.
  std::array<double, 2> walls_beside(std::size_t i, double range_m) const {
    std::array<double, 2> room_m{range_m, range_m};
    if (seen_.atlas.fields().clear_radius(points_[i].position) >= range_m) return room_m;
    for (const int side : {0, 1}) {
      const Segment ray{points_[i].position, beside(i, side == 0 ? -range_m : range_m)};
      room_m[side] *= seen_.setting.terrain.raycast(ray).value_or(1);
    }
    return room_m;
  }

  /// The first and last of the points before `last` at which two cars have no room side by side.
  std::optional<std::pair<std::size_t, std::size_t>> gap_for_one(const Obstacle& other,
                                                                 std::size_t last) const {
    const double needed_m =
        seen_.vehicle.chassis->width_m + 2 * other.half_size.y + 3 * least_passing_gap_m;
    std::optional<std::pair<std::size_t, std::size_t>> found;
    for (std::size_t i = line_.start().point; i <= last; ++i) {
      const auto [right_m, left_m] = walls_beside(i, 2 * needed_m);
      double widest_m = right_m + left_m;
      for (const Obstacle& obstacle : look_.obstacles()) {
        const Box body = obstacle.body_at(0);
        const Vec2 local = unrotate(body.centre - points_[i].position, points_[i].tangent);
        const bool stays =
            obstacle.car != nullptr && !obstacle.is_moving() &&
            (!obstacle.driven() || dot(body.facing, points_[i].tangent) > opposed_cosine);
        if (!stays || std::abs(local.x) > body.half_length + 1 || local.y > left_m ||
            -local.y > right_m)
          continue;
        widest_m = std::min(widest_m, std::max(left_m - local.y, right_m + local.y) -
                                          body.reach(left_of(points_[i].tangent)));
      }
      if (widest_m < needed_m) found = {found ? found->first : i, i};
    }
    return found;
  }

  /// A wall that holds the line back does so from a little way before it to a little way after.
  void ease_past_walls() {
    constexpr double slope = 0.25;
    const auto ease = [&](std::size_t i, std::size_t from) {
      const double apart_m = std::abs(points_[i].distance_m - points_[from].distance_m);
      most_shifts_m_[i] = std::min(most_shifts_m_[i], most_shifts_m_[from] + slope * apart_m);
    };
    for (std::size_t i = 1; i < points_.size(); ++i) ease(i, i - 1);
    for (std::size_t i = points_.size() - 1; i > 0; --i) ease(i - 1, i);
    for (std::size_t i = 0; i < points_.size(); ++i) {
      if (shifts_m_[i])
        shifts_m_[i] = std::clamp(*shifts_m_[i], -most_shifts_m_[i], most_shifts_m_[i]);
    }
  }

  /// Lays the line in a lane on our side of `they`, up to point `last`. Each driver can then count
  /// on the other to hold its lane. False if the line cannot all go there.
  template <class AcrossOf>
  bool move_over(const Party& we, const Party& they, double side, std::size_t last,
                 AcrossOf across_of) {
    // Measured toward the other car's side, so that both sides are alike.
    const double its_m = std::min(side * they.soon_m, side * they.across.offset_m);
    const double lane_m = its_m - they.reach_m - wanted_passing_gap_m - we.half_width_m;
    const bool on_a_road = !std::isinf(we.across.right_m);
    const bool holds_a_lane = on_a_road && they.speed >= moving_speed;
    bool whole = true;
    double shift_m = 0;
    for (std::size_t i = line_.start().point; i < points_.size(); ++i) {
      const std::optional<Across> at = i <= last + 1 ? across_of(points_[i]) : std::nullopt;
      if (at) {
        double limit_m = holds_a_lane ? std::min(lane_m, side * we.soon_m) : lane_m;
        if (holds_a_lane && side > 0) {
          limit_m = std::min(
              limit_m, (at->left_m - at->right_m) / 2 - we.half_width_m - least_passing_gap_m);
        }
        limit_m =
            std::max(limit_m, we.half_width_m + edge_gap_m - (side > 0 ? at->right_m : at->left_m));
        shift_m = std::min(holds_a_lane ? infinity : 0, limit_m - side * at->offset_m);
      } else if (i > line_.start().point) {
        const double back_m = taper * (points_[i].distance_m - points_[i - 1].distance_m);
        shift_m -= std::clamp(shift_m, -back_m, back_m);
      }
      if (i <= last && (!at || shift_m < -most_shift_m)) whole = false;
      shift_m = std::max(shift_m, -most_shift_m);
      if (shift_m < 0) {
        const double needed_m = we.half_width_m + wall_gap_m;
        const double room_m =
            std::max(0.0, walls_beside(i, needed_m - shift_m)[side > 0 ? 0 : 1] - needed_m);
        if (room_m < -shift_m - 0.01) {
          shift_m = -room_m;
          most_shifts_m_[i] = room_m;
        }
      }
      if (at || shift_m != 0)
        shifts_m_[i] = side * std::min(shifts_m_[i] ? side * *shifts_m_[i] : infinity, shift_m);
    }
    return whole;
  }

  /// How far two cars may stray from their lanes in the bends before point `last`.
  double straying_m(std::size_t last) const {
    constexpr double per_curvature_m2 = 25;
    double sharpest = 0;
    for (std::size_t i = line_.start().point; i <= last; ++i)
      sharpest = std::max(sharpest, std::abs(points_[i].curvature));
    return per_curvature_m2 * sharpest;
  }

  Meeting meet(const Obstacle& obstacle, std::size_t last) {
    const sim::SeenCar& car = *obstacle.car;
    const Vec2 facing = direction(seen_.self.motion.pose.heading);
    const auto ours = across_road(seen_.atlas, seen_.self.position(), facing);
    const auto theirs =
        ours ? across_road(seen_.atlas, car.position(), -course_of(car)) : std::nullopt;
    const Vec2 axis = unit(course_of(seen_.self) - course_of(car));
    const auto across_axis = [&](Vec2 position) {
      return Across{cross(axis, position - car.position()), axis};
    };
    const Party we(seen_, seen_.self, theirs ? *ours : across_axis(seen_.self.position()));
    const Party they(seen_, car, theirs ? *theirs : across_axis(car.position()));
    const double lengths_m = seen_.vehicle.chassis->length_m / 2 + obstacle.half_size.x;
    const double gap_m =
        std::max(ahead_m(last), distance(seen_.self.position(), car.position())) - lengths_m;

    Meeting meeting{&obstacle, side_for(we, they, gap_m, theirs.has_value()), theirs.has_value()};
    const auto narrow = gap_for_one(obstacle, last);
    const bool moved_over =
        move_over(we, they, meeting.side, last, [&](const ReferencePoint& point) {
          return theirs ? across_road(seen_.atlas, point.position, point.tangent)
                        : across_axis(point.position);
        });
    if (narrow) {
      // The nearer car has the gap. Both measure it alike, to within a few metres.
      constexpr double as_near_m = 4;
      constexpr double waiting_m = 16;
      const double lead_m = ahead_m(last) - ahead_m(narrow->second) - ahead_m(narrow->first);
      const bool is_in_the_gap = narrow->second + 1 >= last;
      meeting.waits = (obstacle.is_moving() || is_in_the_gap) &&
                      ahead_m(narrow->first) > lengths_m / 2 &&
                      (std::abs(lead_m) < as_near_m ? car.id < seen_.self.id : lead_m < 0);
      if (meeting.waits)
        meeting.most_speed = speed_within(seen_, line_, ahead_m(narrow->first) - waiting_m, 0);
    }

    const double clear_m = std::min(meeting.side * (they.across.offset_m - we.across.offset_m),
                                    meeting.side * (they.soon_m - we.soon_m)) -
                           we.reach_m - they.reach_m - straying_m(last) -
                           (theirs ? 0 : straying_in_the_open_m(seen_, car));
    double most_speed = speed_within_share(seen_, line_, car, gap_m);
    // On open ground, there is no telling where a car that is turning will go.
    constexpr double straight_spin = 0.15;
    const bool holds_its_course = theirs || std::abs(car.motion.spin) < straight_spin;
    if (clear_m >= least_passing_gap_m && moved_over && !narrow && holds_its_course) {
      constexpr double correcting_s_per_metre = 1.7;
      most_speed =
          std::max(most_speed, edging_speed + correcting_s_per_metre *
                                                  braking_on(seen_, line_, gap_m) * clear_m);
    }
    if (clear_m < 0 && !obstacle.is_moving()) {
      most_speed = std::min(most_speed, speed_within(seen_, line_, gap_m - 3, edging_speed));
    }
    if (narrow && narrow->second + 1 >= last) {
      // No moving over will get the two past each other.
      const double share_m =
          gap_m / 2 - 1 +
          (square(we.speed) - square(they.speed)) / (4 * braking_on(seen_, line_, gap_m));
      most_speed = std::min(
          most_speed, speed_within(seen_, line_, obstacle.is_moving() ? share_m : gap_m - 6, 1));
    }
    meeting.most_speed = std::min(meeting.most_speed, most_speed);
    return meeting;
  }

  const Situation& seen_;
  const LookAhead& look_;
  const ReferenceLine& line_;
  std::span<const ReferencePoint> points_;
  std::vector<std::optional<double>> shifts_m_;  ///< to the left, for each point
  std::vector<double> most_shifts_m_;
};

}  // namespace

double straying_in_the_open_m(const Situation& seen, const sim::SeenCar& car) {
  constexpr double per_metre = 0.1;
  constexpr double straight_radius_m = 150;
  // A slow car that is turning can soon be going another way.
  constexpr double agile_speed = 20;
  const auto may_stray = [&](const sim::SeenCar& each) {
    return each.speed() < agile_speed &&
           std::abs(each.motion.spin) * straight_radius_m > each.speed();
  };
  return may_stray(seen.self) || may_stray(car)
             ? per_metre * distance(seen.self.position(), car.position())
             : 0;
}

double speed_within_share(const Situation& seen, const ReferenceLine& line, const sim::SeenCar& car,
                          double gap_m) {
  // A car that stands may set off, and get this far.
  constexpr double setting_off_m = 5;
  if (car.speed() < moving_speed)
    return speed_within(seen, line, gap_m - setting_off_m, 2 * edging_speed);
  const double braking = std::min(braking_on(seen, line, gap_m), braking_at(seen, car.position()));
  const double share_m =
      (gap_m - 1 + (square(seen.self.speed()) - square(car.speed())) / (2 * braking)) / 2;
  return speed_within(seen, line, share_m, edging_speed);
}

Meetings meetings_on(const ReferenceLine& line, const LookAhead& look) {
  return look.seen().driver.two_second_check ? Passing(line, look).work_out() : Meetings{};
}

}  // namespace wreckon::ai::steering
