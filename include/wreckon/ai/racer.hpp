#pragma once

#include <span>

#include "wreckon/ai/navigator.hpp"
#include "wreckon/nav/course_graph.hpp"

// Racing on a map's course.
namespace wreckon::ai {

/// What a racing driver remembers from turn to turn.
struct RacePlan {
  int chosen_turn = 0;
  std::optional<nav::LinkId> chosen_on;  ///< the link on which it last chose its route
  std::optional<std::uint32_t> station;  ///< at which it means to stop
  int stood_turns = 0;                   ///< there
  std::optional<double> served_to_go_m;  ///< how far it had to go at its last stop
};
BOOST_DESCRIBE_STRUCT(RacePlan, (), (chosen_turn, chosen_on, station, stood_turns, served_to_go_m))

/// What everyone knows of a car in a race, with its own driver's plan.
struct Competitor {
  double distance_m = 0;  ///< the course distance, within the lap
  int place = 1;
  int stalled_turns = 0;  ///< since it last got further round than ever
  int train = 0;          ///< the cars ahead of it that run with no long gap between them
  nav::CoursePlace on_course;
  nav::CourseRoute route;  ///< only its own driver reads it; it holds `on_course`
  double to_go_m = 0;
  std::optional<int> missed;        ///< the checkpoint that it has to go back to
  std::vector<nav::LinkId> blocks;  ///< on which it stands, and leaves no room to pass
  bool parked = false;              ///< the marshals have taken it off the road
  RacePlan plan;
};
BOOST_DESCRIBE_STRUCT(Competitor, (),
                      (distance_m, place, stalled_turns, train, on_course, route, to_go_m, missed,
                       blocks, parked, plan))

/// `field` has a competitor for each car, by id from 1.
sim::Move drive_race(const Situation& seen, std::span<Competitor> field, Navigator& navigator);

/// The catalogue's aggression, raised by running far back in the field, and lowered by leading and
/// by wounds.
double aggression_of(const content::Driver& driver, const sim::SeenCar& car, int place, int cars);

}  // namespace wreckon::ai
