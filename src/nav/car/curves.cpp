#include "car/curves.hpp"

namespace wreckon::nav::car {
namespace {

constexpr double left = 1;
constexpr double straight = 0;
constexpr double right = -1;
constexpr double quarter = pi / 2;
constexpr double negligible = 1e-9;

/// Within [-pi, pi]. These angles are at most a few turns out, and this is quicker than a division.
double least_turn(double angle) {
  while (angle > pi) angle -= 2 * pi;
  while (angle < -pi) angle += 2 * pi;
  return angle;
}

/// The same turn, made in `gear`.
double turn_in_gear(double angle, double gear) {
  return angle * gear < -negligible ? angle + gear * 2 * pi : angle;
}

/// Builds the curves that begin by steering left, in turning radii, or else their mirror images.
///
/// Each begins on the start's left turning circle and ends on one of the goal's. How far apart the
/// two circles are fixes the middle arcs. The first arc then swings that middle round until it
/// points at the goal's circle, and the last makes up the heading.
class LeftHandCurves {
 public:
  LeftHandCurves(const Pose& goal, double mirror, double radius_m, Curves& curves)
      : goal_{{goal.position.x, goal.position.y * mirror}, goal.heading * mirror},
        mirror_(mirror),
        radius_m_(radius_m),
        curves_(curves) {}

  void add_those_ending_left() {
    const double apart = aim_at_circle(left);
    add({{straight, apart}}, 0);
    if (apart <= 4) {
      const double half_turn = std::asin(apart / 4);
      add({{right, 2 * half_turn}}, -half_turn);
    }
    if (const double tangent = tangent_length(apart); tangent >= 2) {
      const double slant = std::asin(2 / apart);
      add({{right, quarter}, {straight, tangent - 2}}, slant - quarter);
      add({{straight, tangent - 2}, {right, quarter}}, -slant);
    }
  }

  void add_those_ending_right() {
    const double apart = aim_at_circle(right);
    if (apart < 2) {
      const double turn = std::acos((apart + 2) / 4);
      add({{right, turn}, {left, -turn}}, -quarter - turn);
      return;
    }
    const double tangent = tangent_length(apart);
    const double slant = std::asin(2 / apart);
    add({{straight, tangent}}, -slant);
    add({{right, quarter}, {straight, apart - 2}}, -quarter);
    add({{straight, apart - 2}, {left, quarter}}, 0);
    if (tangent >= 4) {
      add({{right, quarter}, {straight, tangent - 4}, {left, quarter}}, slant - quarter);
    }
    if (const double cosine = (20 - square(apart)) / 16; cosine >= 0) {
      const double turn = std::acos(cosine);
      add({{right, turn}, {left, turn}}, std::atan2(cosine - 2, std::sqrt(1 - square(cosine))));
    }
  }

 private:
  /// Of the line that touches two unit circles and passes between them.
  static double tangent_length(double apart) { return std::sqrt(std::max(0.0, square(apart) - 4)); }

  double aim_at_circle(double side) {
    const Vec2 between = goal_.position + left_of(direction(goal_.heading)) * side - Vec2{0, 1};
    last_side_ = side;
    bearing_ = heading_of(between);
    return length(between);
  }

  /// `bearing` is that of the last circle from the first, if the middle is driven from heading 0.
  void add(std::initializer_list<Arc> middle, double bearing) {
    double middle_turn = 0;
    for (const Arc& arc : middle) middle_turn += arc.curvature * arc.travel_m;
    for (const double gear : {1.0, -1.0}) {
      const double first = least_turn(bearing_ - (gear > 0 ? bearing : pi - bearing));
      const double last = last_side_ * least_turn(goal_.heading - first - gear * middle_turn);
      emit(first, middle, gear, last);
      const bool plain = middle.size() == 1 && middle_turn == 0;
      if (plain && (first * gear < 0 || last * gear < 0)) {
        emit(turn_in_gear(first, gear), middle, gear, turn_in_gear(last, gear));
      }
    }
  }

  void emit(double first, std::initializer_list<Arc> middle, double gear, double last) {
    Curve& curve = curves_.emplace_back();
    const auto append = [&](double side, double travel) {
      if (std::abs(travel) < negligible) return;
      curve.push_back({side * mirror_ / radius_m_, travel * radius_m_});
    };
    append(left, first);
    for (const Arc& arc : middle) append(arc.curvature, arc.travel_m * gear);
    append(last_side_, last);
  }

  Pose goal_;
  double mirror_;
  double radius_m_;
  Curves& curves_;
  double last_side_ = left;
  double bearing_ = 0;
};

}  // namespace

Curves curves_between(const Pose& from, const Pose& to, double radius_m) {
  const Pose goal{unrotate(to.position - from.position, direction(from.heading)) / radius_m,
                  wrap_angle(to.heading - from.heading)};
  Curves curves;
  for (const double mirror : {1.0, -1.0}) {
    LeftHandCurves hand(goal, mirror, radius_m, curves);
    hand.add_those_ending_left();
    hand.add_those_ending_right();
  }
  return curves;
}

Curves curves_toward(const Pose& from, Vec2 point, double radius_m, double short_m) {
  const Vec2 local = unrotate(point - from.position, direction(from.heading));
  Curves curves;
  for (const double side : {left, right}) {
    const Vec2 from_pivot{local.x, local.y * side - radius_m};
    if (length(from_pivot) < radius_m) continue;
    const double tangent_m =
        std::sqrt(std::max(0.0, length_squared(from_pivot) - square(radius_m)));
    for (const double gear : {1.0, -1.0}) {
      const double turn =
          least_turn(heading_of(from_pivot) + std::atan2(radius_m, gear * tangent_m));
      for (const double turning_gear : {1.0, -1.0}) {
        Curve& curve = curves.emplace_back();
        for (const Arc arc : {Arc{side / radius_m, turn_in_gear(turn, turning_gear) * radius_m},
                              Arc{straight, gear * tangent_m - short_m}}) {
          if (arc.length_m() >= negligible) curve.push_back(arc);
        }
      }
    }
  }
  return curves;
}

PricedCurves cheapest_of(const Curves& curves, const RouteCosts& costs, Gears gears) {
  PricedCurves cheapest;
  for (const Curve& curve : curves) {
    const double asked = price(costs, arcs_of(curve), gears);
    if (asked >= cheapest.back().price) continue;
    const auto alike = [asked](const PricedCurve& priced) {
      return std::abs(priced.price - asked) < 1e-7;
    };
    if (std::ranges::any_of(cheapest, alike)) continue;
    std::size_t place = cheapest.size() - 1;
    for (; place > 0 && cheapest[place - 1].price > asked; --place)
      cheapest[place] = cheapest[place - 1];
    cheapest[place] = {curve, asked};
  }
  return cheapest;
}

}  // namespace wreckon::nav::car
