#pragma once

#include <boost/container/static_vector.hpp>

#include "wreckon/nav/planner.hpp"

// The ways to join two poses on open ground, and what they cost.
namespace wreckon::nav::car {

using Curve = boost::container::static_vector<Arc, 5>;
using Curves = boost::container::static_vector<Curve, 48>;

/// The Reeds-Shepp curves, among which is the shortest, and those of the form arc, straight, arc
/// that keep to one gear.
Curves curves_between(const Pose& from, const Pose& to, double radius_m);

/// An arc and a straight that point at `point`, and end with the axle `short_m` before it.
Curves curves_toward(const Pose& from, Vec2 point, double radius_m, double short_m);

/// The gears in which the car moves just before and just after some arcs.
struct Gears {
  Gear before = 0;
  Gear after = 0;
};

inline double price(const RouteCosts& costs, std::span<const Arc> arcs, Gears gears) {
  double total = 0;
  // The gears of a curve are as good as random, so tables are much quicker here than branches.
  const std::array rates{1.0, costs.reverse};
  const std::array changes{0.0, costs.direction_change};
  for (const Arc& arc : arcs) {
    total += (rates[arc.travel_m < 0] + costs.bend * square(arc.curvature)) * arc.length_m();
    total += changes[gears.before * arc.travel_m < 0];
    gears.before = arc.gear();
  }
  return gears.before * gears.after < 0 ? total + costs.direction_change : total;
}

inline std::span<const Arc> arcs_of(const Curve& curve) { return {curve.data(), curve.size()}; }

struct PricedCurve {
  Curve curve;
  double price = infinity;
};

/// Cheapest first, and no two alike in price. Those that are missing cost infinitely much.
using PricedCurves = std::array<PricedCurve, 3>;
PricedCurves cheapest_of(const Curves& curves, const RouteCosts& costs, Gears gears);

}  // namespace wreckon::nav::car
