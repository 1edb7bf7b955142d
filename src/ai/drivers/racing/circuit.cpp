#include "circuit.hpp"

#include "wreckon/nav/course.hpp"

namespace wreckon::ai {

double aggression_of(const content::Driver& driver, const sim::SeenCar& car, int place, int cars) {
  constexpr double swing_by_place = 0.3;
  constexpr double left_when_dying = 0.3;
  if (!car.active()) return 0;
  const double lateness = cars > 1 ? (place - 1.0) / (cars - 1) - 0.5 : 0;
  return std::clamp(driver.aggression + swing_by_place * lateness, 0.0, 1.0) *
         std::lerp(left_when_dying, 1.0, car.health.driver);
}

namespace racing {
namespace {

// Shares of a perfect lap's speeds, for drivers of no skill and of full skill.
constexpr double timid_pace = 0.85;
constexpr double skilled_pace = 0.985;
constexpr double timid_top_speed = 0.93;
// In a lane there is traffic, for which a driver keeps some braking in hand.
constexpr double traffic_braking_s = 0.25;
// Every step counts for something, so that a walk round the smallest loop comes to an end.
constexpr double least_step_m = 0.1;
// A driver with no aggression brakes this much sooner than it must.
constexpr double early_braking_s = 0.3;
constexpr double cars_to_full_crowding = 6;

}  // namespace

Runner::Runner(const Situation& seen, const sim::SeenCar& car, std::span<const Competitor> field,
               Route route)
    : car_(&car), vehicle_(sim::vehicle_of(seen.setting, car)) {
  const nav::Course& course = seen.atlas.course();
  const content::Driver& driver = seen.setting.catalogue.drivers[car.driver];
  const Competitor& competitor = field[car.id - 1];
  // Nobody is told which way a rival will go. It is taken to go ours, if it still can.
  const nav::CourseRoute& ours = field[seen.self.id - 1].route;
  const nav::LinkId link = competitor.on_course.link;
  on_our_route_ = route == Route::ours || std::ranges::count(ours, link) > 0;
  lines_ = on_our_route_ ? course.lines(ours)
                         : course.lines(course.quickest_route(car.chassis, car.tyres, {&link, 1}));
  lanes_ = &lines_->lanes(car.chassis, car.tyres);
  section_ = lines_->section_at(competitor.distance_m);
  shift_ =
      seen.setting.terrain.shift_toward(lanes_->fastest.points[section_].position, car.position());
  if (course.graph().links.size() > 1 || !lines_->loop()) find_nearest_section();
  constexpr double junction_m = 80;
  constexpr double reaching_s = 3;
  const double along_m = competitor.on_course.along_m;
  at_a_junction_ = course.graph().links.size() > 1 &&
                   (along_m < junction_m ||
                    along_m + reaching_s * car.speed() > course.graph().links[link].piece.length_m);
  aggression_ = aggression_of(driver, car, competitor.place, static_cast<int>(field.size()));
  crowding_ =
      std::clamp((competitor.train - longest_close_train) / cars_to_full_crowding, 0.0, 1.0);
  skill_ = driver.skill;
  // A wounded driver can no longer turn the wheel as far as the tyres could take.
  constexpr double lock_in_hand = 1.2;
  const double grip_share =
      std::min(vehicle_.grip / vehicle_.chassis->grip, lock_in_hand * vehicle_.steering);
  pace_ = std::lerp(timid_pace, skilled_pace, skill_) * std::sqrt(grip_share);

  const Vec2 left = lanes_->left.points[section_].position;
  const Vec2 right = lanes_->right.points[section_].position;
  const Vec2 middle = lerp(left, right, 0.5);
  const Vec2 onward = lerp(lanes_->left.points[next(section_)].position,
                           lanes_->right.points[next(section_)].position, 0.5);
  metres_per_lane_ = std::max(distance(left, right) / 2, 0.01);
  lane_ = cross(unit(onward - middle), car.position() - shift_ - middle) / metres_per_lane_;
  constexpr double on_course_cosine = 0.5;
  constexpr double on_course_m = 25;
  on_course_ = dot(unit(onward - middle), direction(car.motion.pose.heading)) > on_course_cosine &&
               distance(car.position() - shift_, middle) < on_course_m;
}

/// Through a junction, a line does not keep pace with the road on which the car is measured.
void Runner::find_nearest_section() {
  constexpr int most_steps = 16;
  const std::vector<nav::LinePoint>& points = lanes_->fastest.points;
  const auto is_past = [&](std::size_t i) {
    return dot(car_->position() - shift_ - points[i].position,
               points[next(i)].position - points[previous(i)].position) >= 0;
  };
  for (int step = 0; step < most_steps && !is_past(section_); ++step) section_ = previous(section_);
  for (int step = 0; step < most_steps && is_past(next(section_)); ++step)
    section_ = next(section_);
  if (next(section_) == section_) section_ = previous(section_);
}

std::size_t Runner::previous(std::size_t section) const {
  return section > 0 ? section - 1 : lines_->loop() ? lanes_->fastest.points.size() - 1 : 0;
}

std::size_t Runner::next(std::size_t section) const {
  return section + 1 < lanes_->fastest.points.size() ? section + 1 : lines_->loop() ? 0 : section;
}

double Runner::step_m(std::size_t section) const {
  const std::vector<nav::LinePoint>& points = lanes_->fastest.points;
  return std::max(distance(points[section].position, points[next(section)].position), least_step_m);
}

double Runner::lap_s() const {
  return lanes_->fastest.lap_s / pace_ *
         std::sqrt(vehicle_.chassis->top_speed / vehicle_.top_speed);
}

std::optional<double> Runner::inside_lane() const {
  constexpr double looking_s = 5;
  constexpr double corner_grip_share = 0.7;
  const std::vector<nav::LinePoint>& points = lanes_->fastest.points;
  double left_m = looking_s * car_->speed();
  for (std::size_t i = section_; left_m > 0; i = next(i)) {
    const double lateral = square(points[i].speed) * points[i].curvature;
    if (std::abs(lateral) > corner_grip_share * points[i].grip) {
      return lateral > 0 ? left_lane : right_lane;
    }
    left_m -= step_m(i);
  }
  return std::nullopt;
}

bool Runner::has_room_beside(const Runner& other) const {
  constexpr double looking_s = 3;
  constexpr double least_gap_m = 0.6;
  // In a bend a car is wider by about this, in m², times the curvature.
  const double swing = square(vehicle_.chassis->length_m + other.vehicle_.chassis->length_m) / 12;
  const double needed_m =
      (vehicle_.chassis->width_m + other.vehicle_.chassis->width_m) / 2 + least_gap_m;
  const std::vector<nav::LinePoint>& points = lanes_->fastest.points;
  double left_m = 10 + looking_s * car_->speed();
  for (std::size_t i = section_; left_m > 0; i = next(i)) {
    const double apart_m =
        distance(lanes_->left.points[i].position, lanes_->right.points[i].position);
    if (apart_m < needed_m + swing * std::abs(points[i].curvature)) return false;
    left_m -= step_m(i);
  }
  return true;
}

bool Runner::is_on_a_straight() const {
  constexpr double straight_share = 0.75;
  const nav::LinePoint& point = lanes_->fastest.points[section_];
  return car_->speed() < straight_share * point.limit;
}

ReferenceLine Runner::line(double lane, double freedom, double least_m, std::size_t stride) const {
  constexpr std::size_t points_behind = 2;
  const double speed = car_->speed();
  const double top_speed = vehicle_.top_speed * std::lerp(timid_top_speed, 1.0, skill_);
  const double early_m =
      (early_braking_s * (1 - aggression_) + (freedom > 0 ? 0 : traffic_braking_s)) * speed;
  const double leftness = (std::clamp(lane, right_lane, left_lane) + 1) / 2;
  const std::array shares{freedom, (1 - freedom) * leftness, (1 - freedom) * (1 - leftness)};
  const std::array lines{&lanes_->fastest, &lanes_->left, &lanes_->right};
  const double grip_share = vehicle_.grip / vehicle_.chassis->grip;
  // At its top speed a car needs no lifting, which a limit of just that speed would ask for.
  const double most = top_speed < vehicle_.top_speed ? top_speed : top_speed + vehicle_.drive;

  std::vector<ReferencePoint> samples;
  samples.reserve(64);
  double left_m = std::max(
      least_m, 15 + early_m + turns_planned * std::min(speed + 1.5 * vehicle_.drive, most));
  for (std::size_t i = previous(previous(section_)); left_m > 0;) {
    ReferencePoint sample{.position = shift_, .grip = infinity};
    for (std::size_t k = 0; k < lines.size(); ++k) {
      if (shares[k] == 0) continue;
      const nav::LinePoint& point = lines[k]->points[i];
      sample.position += point.position * shares[k];
      sample.curvature += point.curvature * shares[k];
      sample.speed += std::min(point.limit * pace_, most) * shares[k];
      sample.grip = std::min(sample.grip, point.grip * grip_share);
    }
    if (samples.size() > points_behind) {
      left_m -= std::max(distance(samples.back().position, sample.position), least_step_m);
    }
    samples.push_back(sample);
    if (next(i) == i) break;
    for (std::size_t step = 0; step < (samples.size() > points_behind ? stride : 1); ++step)
      i = next(i);
  }
  ReferenceLine line(std::move(samples), car_->position());
  line.brake_sooner(early_m);
  return line;
}

Target Runner::rejoin() const {
  constexpr double ahead_m = 18;
  const std::vector<nav::LinePoint>& points = lanes_->fastest.points;
  std::size_t i = section_;
  for (double left_m = ahead_m; left_m > 0; i = next(i)) {
    left_m -= step_m(i);
  }
  if (next(i) == i) i = previous(i);
  return {.position = points[i].position + shift_,
          .heading = heading_of(points[next(i)].position - points[i].position)};
}

}  // namespace racing
}  // namespace wreckon::ai
