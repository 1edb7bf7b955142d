#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "wreckon/ai/navigator.hpp"
#include "wreckon/nav/road_graph.hpp"

// Driving on the road graph: which branch to take, and keeping to it.
namespace wreckon::ai::road {

/// The legs just behind a driver and those that it has chosen ahead. It never turns back on itself.
struct Journey {
  std::vector<nav::Leg> legs;
  double along_m = 0;    ///< from the start of the first leg
  bool cut_off = false;  ///< the roads lead no nearer to the driver's aim than it is
};
BOOST_DESCRIBE_STRUCT(Journey, (), (legs, along_m, cut_off))

Journey journey_from(const nav::RoadPlace& place);
/// The same legs the other way, from the same place.
Journey reversed(const nav::RoadGraph& graph, const Journey& journey);
double length_m(const nav::RoadGraph& graph, const Journey& journey);
nav::RoadPlace place_at(const nav::RoadGraph& graph, const Journey& journey, double along_m);
/// The cross-section there, with the corners at junctions rounded. It stops at either end.
content::PathPoint section_at(const nav::RoadGraph& graph, const Journey& journey, double along_m);
/// How far along the journey `point` lies, if it is on or beside it within `window_m` of `near_m`.
std::optional<double> locate(const nav::RoadGraph& graph, const Journey& journey, Vec2 point,
                             double near_m, double window_m);
/// How far along the journey it passes `place`, in either direction, if it has yet to.
std::optional<double> passes(const nav::RoadGraph& graph, const Journey& journey,
                             const nav::RoadPlace& place);

using Chooser = std::function<nav::Leg(std::span<const nav::Leg> exits)>;
/// Adds legs until `ahead_m` lie ahead, or the road ends.
void extend(const nav::RoadGraph& graph, Journey& journey, double ahead_m, const Chooser& choose);

/// Adds legs by which the driver could have come, until `behind_m` lie behind, or the road ends.
void extend_back(const nav::RoadGraph& graph, Journey& journey, double behind_m);

/// What a driver wants of the roads.
struct Aim {
  enum class Kind { roam, toward, away };
  Kind kind = Kind::roam;
  nav::RoadPlace place;
  double stray_chance = 0;  ///< of taking a random branch instead
};

/// A driver's own chance of straying, the same all match.
double stray_chance_of(std::uint64_t seed, CarId car);
nav::Leg choose_branch(const nav::RoadGraph& graph, std::span<const nav::Leg> exits, const Aim& aim,
                       Dice& dice);

/// How far ahead a driver at `speed` must know its way.
double horizon_m(double speed);
/// Finds the car on its journey, or else starts one on the nearest road, and forgets what lies
/// more than `behind_m` back. Returns whether it had to start anew.
bool keep_track(const nav::RoadGraph& graph, Journey& journey, const sim::SeenCar& car,
                double behind_m = 0);
/// Forgets the branches that the car can still avoid, and turns round if that serves `aim` better.
void rethink(const nav::RoadGraph& graph, Journey& journey, const sim::SeenCar& car,
             const Aim& aim);
/// Chooses branches as far as the car's horizon.
void plan_ahead(const nav::RoadGraph& graph, Journey& journey, const sim::SeenCar& car,
                const Aim& aim, Dice dice);

/// Where to be across the road.
struct Lane {
  enum class Kind { right, offset, verge };
  Kind kind = Kind::right;
  double offset_m = 0;  ///< to the left, as far as the road allows
};
/// Whether a car can stand beside the road here, on its right.
bool has_a_verge(const nav::Atlas& atlas, const content::PathPoint& section);
Vec2 lane_position(const nav::Atlas& atlas, const content::PathPoint& section, const Lane& lane);

/// Drives on from `along_m`, turning round or getting back to the road first if need be.
sim::Move drive(const Situation& seen, Navigator& navigator, const Journey& journey, double along_m,
                double speed, const Lane& lane = {});
/// The same for a car that is about to stop on purpose, and so is never taken to be stuck.
sim::Move pull_up(const Situation& seen, const Journey& journey, double along_m, double speed,
                  const Lane& lane);

/// One turn of a lone driver's journey at `speed`.
sim::Move travel(const Situation& seen, Navigator& navigator, Journey& journey, const Aim& aim,
                 double speed);
/// Goes after `target` by road, and leaves the road where it leads no nearer.
sim::Move pursue(const Situation& seen, Navigator& navigator, Journey& journey, Vec2 target,
                 double speed, double stray_chance);

}  // namespace wreckon::ai::road
