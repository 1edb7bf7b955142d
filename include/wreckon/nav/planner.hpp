#pragma once

#include <optional>

#include "wreckon/nav/fields.hpp"
#include "wreckon/nav/route.hpp"

// Hybrid A*: finding a route from one pose to another.
namespace wreckon::nav {

/// What a route pays, in metres of forward driving.
struct RouteCosts {
  double reverse = 1.1;           ///< for each metre
  double direction_change = 0.8;  ///< each
  double bend = 0;                ///< for each metre, times its curvature squared
  double comfort_m = 0.5;         ///< walls nearer than this are paid for
  double crowding = 0.3;          ///< for each metre driven hard against one
};

/// With no heading, the body's centre has only to come within `radius_m`.
struct Destination {
  Vec2 position;
  std::optional<double> heading;
  double radius_m = 0;
};

/// `from` and `to` are the body's centre.
struct CarQuery {
  CarShape car;
  Pose from;
  Destination to;
  RouteCosts costs;
  double margin_m = 0.02;    ///< the gap to keep, save near an end that is itself closer to a wall
  Gear gear = 0;             ///< the way that the car is moving
  Gear arrival_gear = 0;     ///< the way that it will go on
  std::vector<Arc> lead_in;  ///< driven from `from` while the rest was sought; spliced onto it
  std::vector<Box> obstacles;  ///< besides the terrain
  Aabb area;                   ///< to be searched, besides the ground about the two ends
};

inline constexpr int deepest_search = 3;

struct Effort {
  int depth = 0;      ///< a deeper search is finer, looks farther afield, and keeps less margin
  int budget = 2000;  ///< poses to expand
};

struct Plan {
  Verdict verdict = Verdict::found;
  Route route;
  int expanded = 0;
};

double price_of(const Route& route, const RouteCosts& costs);

/// Which end, if either, leaves no room for the car.
std::optional<Verdict> blocked_end(const content::Terrain& terrain, const CarQuery& query);

/// One search of the ground about the two ends, which should be within about 150 m of each other.
/// `unreachable` holds only for this depth.
Plan plan_route(const content::Terrain& terrain, const CarQuery& query, Effort effort,
                Trace* trace = nullptr);

/// A route of any length, sought ever more deeply.
Plan plan_journey(const Fields& fields, const CarQuery& query, Trace* trace = nullptr);

}  // namespace wreckon::nav
