#pragma once

#include <vector>

#include "wreckon/core/geometry.hpp"

namespace wreckon::content {
struct Chassis;
}

// Routes that a car can really drive. A route is the track of the middle of the rear axle, which,
// unlike the body's centre, always moves the way that the car points.
namespace wreckon::nav {

struct CarShape {
  double length_m = 0;
  double width_m = 0;
  double rear_overhang_m = 0;
  double turn_radius_m = 0;  ///< of the rear axle

  double axle_to_centre_m() const { return length_m / 2 - rear_overhang_m; }
  Pose axle_at(const Pose& centre) const;
  Pose centre_at(const Pose& axle) const;
  Box body_at(const Pose& axle) const;
};

CarShape shape_of(const content::Chassis& chassis);

/// 1 forward, -1 in reverse, 0 for neither.
using Gear = int;

struct Arc {
  double curvature = 0;  ///< 1/m, positive when steering left
  double travel_m = 0;   ///< negative in reverse

  Gear gear() const { return travel_m < 0 ? -1 : 1; }
  double length_m() const { return std::abs(travel_m); }
  Arc cut_to(double length_m) const { return {curvature, gear() * length_m}; }
};
BOOST_DESCRIBE_STRUCT(Arc, (), (curvature, travel_m))

/// Headings run on unwrapped.
Pose after(const Pose& axle, const Arc& arc);

struct Route {
  Pose start;
  std::vector<Arc> arcs;

  /// Lengthens the last arc if this one goes on from it.
  void add(const Arc& arc);
  double length_m() const;
  Pose end() const;
  int direction_changes() const;
  /// The part between two distances along it.
  Route part(double from_m, double to_m = infinity) const;
  /// The part before the first change of direction.
  Route first_run() const;
};
BOOST_DESCRIBE_STRUCT(Route, (), (start, arcs))

/// The poses of the body's centre, from end to end and at most `spacing_m` apart, with one at each
/// change of direction.
std::vector<Pose> poses_along(const Route& route, const CarShape& car, double spacing_m);

}  // namespace wreckon::nav
