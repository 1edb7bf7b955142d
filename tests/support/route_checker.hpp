#pragma once

#include <array>
#include <cmath>
#include <complex>
#include <string>
#include <vector>

// Judges a car's route from its poses alone. It shares no code with the planner, geometry included.
namespace wreckon::test::checker {

using Point = std::complex<double>;
using Outline = std::vector<Point>;

struct Stance {
  Point centre;
  double heading = 0;
};

struct Car {
  double length = 0;
  double width = 0;
  double rear_overhang = 0;
  double turn_radius = 0;

  Point axle_of(const Stance& at) const {
    return at.centre - std::polar(1.0, at.heading) * (length / 2 - rear_overhang);
  }
  Outline outline_of(const Stance& at) const {
    const Point ahead = std::polar(length / 2, at.heading);
    const Point left = std::polar(width / 2, at.heading) * Point(0, 1);
    return {at.centre + ahead + left, at.centre - ahead + left, at.centre - ahead - left,
            at.centre + ahead - left};
  }
};

inline bool turns_left(Point a, Point b, Point c) {
  return (std::conj(b - a) * (c - a)).imag() > 0;
}

inline bool encloses(const Outline& outline, Point point) {
  double winding = 0;
  for (std::size_t i = 0; i < outline.size(); ++i) {
    winding += std::arg((outline[(i + 1) % outline.size()] - point) / (outline[i] - point));
  }
  return std::abs(winding) > 1;
}

inline bool collide(const Outline& one, const Outline& other) {
  for (std::size_t i = 0; i < one.size(); ++i) {
    for (std::size_t j = 0; j < other.size(); ++j) {
      const Point a = one[i];
      const Point b = one[(i + 1) % one.size()];
      const Point c = other[j];
      const Point d = other[(j + 1) % other.size()];
      if (turns_left(a, b, c) != turns_left(a, b, d) && turns_left(c, d, a) != turns_left(c, d, b))
        return true;
    }
  }
  return encloses(one, other.front()) || encloses(other, one.front());
}

struct Finding {
  std::string fault;  ///< empty for a good route
  double length = 0;  ///< of the rear axle's track
};

inline Finding check(const std::vector<Stance>& route, const Stance& from, const Stance& to,
                     const Car& car, const std::vector<Outline>& obstacles) {
  // Coordinates near 1e10 are themselves good only to 2e-6.
  constexpr double slack = 2e-5;
  const auto turn = [](const Stance& a, const Stance& b) {
    return std::arg(std::polar(1.0, b.heading - a.heading));
  };
  const auto same = [&](const Stance& a, const Stance& b) {
    return std::abs(a.centre - b.centre) < slack && std::abs(turn(a, b)) < slack;
  };
  if (route.empty() || !same(route.front(), from)) return {"does not begin at the start"};
  if (!same(route.back(), to)) return {"does not end at the goal"};

  Finding finding;
  for (std::size_t i = 1; i < route.size(); ++i) {
    const Stance& a = route[i - 1];
    const Stance& b = route[i];
    const Point step = car.axle_of(b) - car.axle_of(a);
    const Point own = step / std::polar(1.0, a.heading + turn(a, b) / 2);
    const std::string where = " at pose " + std::to_string(i);
    if (std::abs(b.centre - a.centre) > 0.1) return {"jumps" + where};
    if (std::abs(own.imag()) > 4 * slack) return {"slides sideways" + where};
    if (std::abs(turn(a, b)) > std::abs(step) / car.turn_radius * 1.001 + 20 * slack) {
      return {"turns too tightly" + where};
    }
    const Stance halfway{(a.centre + b.centre) / 2.0, a.heading + turn(a, b) / 2};
    for (const Outline& body : {car.outline_of(halfway), car.outline_of(b)}) {
      for (const Outline& obstacle : obstacles) {
        if (collide(body, obstacle)) return {"collides" + where};
      }
    }
    finding.length += std::abs(step);
  }
  return finding;
}

}  // namespace wreckon::test::checker
