#pragma once

#include <optional>
#include <vector>

#include "wreckon/ai/situation.hpp"
#include "wreckon/nav/route.hpp"
#include "wreckon/nav/verdict.hpp"

// Driving where no path leads: planned routes, and getting unstuck.
namespace wreckon::ai {

struct Target {
  Vec2 position;
  std::optional<double> heading;
  double radius_m = 3;  ///< near enough
  bool stop = false;
};
BOOST_DESCRIBE_STRUCT(Target, (), (position, heading, radius_m, stop))

/// Where the car was, and was making for, when it last made progress.
struct ProgressMark {
  Vec2 from;
  Vec2 toward;
  int turn = 0;
};
BOOST_DESCRIBE_STRUCT(ProgressMark, (), (from, toward, turn))

/// A drivable route to somewhere near, and the state of the search for it.
struct Manoeuvre {
  Target wish;           ///< as it was asked for
  Target goal;           ///< a free place at the wish, or on the way to it
  nav::Route route;      ///< what is left of it
  Pose expected;         ///< where the last move should have left the car
  bool whole = false;    ///< the route reaches the goal
  bool pushing = false;  ///< the route goes through cars that might yet move
  bool onward = false;   ///< the goal is only on the way to the wish
  std::optional<double>
      shunting_to;   ///< the heading to which it turns between walls, with no route
  int attempts = 0;  ///< searches that found no whole route
  int idle_turns = 0;
};
BOOST_DESCRIBE_STRUCT(Manoeuvre, (),
                      (wish, goal, route, expected, whole, pushing, onward, shunting_to, attempts,
                       idle_turns))

/// The corners still ahead on the way to somewhere far.
struct Itinerary {
  Vec2 target;
  std::vector<Vec2> corners;
  double radius_m = 0;  ///< the room that it keeps on each side
  nav::Verdict verdict = nav::Verdict::found;
  bool whole = true;
  int budget = 0;
};
BOOST_DESCRIBE_STRUCT(Itinerary, (), (target, corners, radius_m, verdict, whole, budget))

/// Backing away from another car, and then waiting for it to pass.
struct GivingWay {
  CarId to = 0;
  std::vector<Pose> way;  ///< what is left of it, after the present manoeuvre
  int since_turn = 0;
  int patient_turns = 0;  ///< how long it waits for a car that does not come
  int waited_turns = 0;   ///< while that car came no nearer
};
BOOST_DESCRIBE_STRUCT(GivingWay, (), (to, way, since_turn, patient_turns, waited_turns))

/// What a driver has seen of the traffic that comes the other way on a narrow road.
struct QueueMark {
  CarId car = 0;
  int moved_turn = 0;  ///< when that car, or one before it, last moved
  int two_lanes_turn = -1;
};
BOOST_DESCRIBE_STRUCT(QueueMark, (), (car, moved_turn, two_lanes_turn))

BOOST_DEFINE_ENUM_CLASS(ViaEnd, not_yet, arrived, unreachable)

/// A driver's memory of the route that it is on.
struct Navigator {
  std::vector<Vec2> via;  ///< a player's points, still to be passed
  ViaEnd via_end = ViaEnd::not_yet;
  Vec2 via_stalled_at;  ///< where the car has been stuck on the way to its next point
  int via_stalled_turns = 0;
  bool gave_up = false;  ///< it has failed too often, and the car should retire
  int last_turn = -1;    ///< in which it was consulted
  ProgressMark headway;
  ProgressMark jam;  ///< the same, for getting well away
  QueueMark queue;
  std::optional<GivingWay> giving_way;
  Vec2 destination;  ///< where the driver was bound when the manoeuvre began
  std::optional<Manoeuvre> manoeuvre;
  std::optional<Itinerary> itinerary;
  std::vector<int> failures;  ///< the recent turns in which it found no way
};
BOOST_DESCRIBE_STRUCT(Navigator, (),
                      (via, via_end, via_stalled_at, via_stalled_turns, gave_up, last_turn, headway,
                       jam, queue, giving_way, destination, manoeuvre, itinerary, failures))

/// One turn's move along a route round whatever is in the way. `then`, if given, is where the car
/// will go next, so that it arrives at a speed to turn there.
sim::Move navigate(const Situation& seen, Navigator& navigator, const Target& target,
                   std::optional<Vec2> then = {});

/// Every driver calls this first in each turn in which it wants to get somewhere, with a place a
/// little way along its path. It gives a move while the car is stuck or is being freed.
std::optional<sim::Move> recover(const Situation& seen, Navigator& navigator, const Target& rejoin);

/// For a driver that means to wait. It gives a move while the car has to make room for another.
std::optional<sim::Move> make_room(const Situation& seen, Navigator& navigator, Vec2 aim);

/// Whether the terrain has been found to leave no way to the last target.
inline bool is_cut_off(const Navigator& navigator) {
  return navigator.itinerary && navigator.itinerary->verdict == nav::Verdict::unreachable;
}

}  // namespace wreckon::ai
