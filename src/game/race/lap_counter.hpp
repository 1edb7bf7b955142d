#pragma once

#include "match_context.hpp"
#include "wreckon/ai/racer.hpp"

// Following a car round a course.
namespace wreckon::game::race {

/// Where a car left the road, and what it has done since.
struct Excursion {
  double from_laps = 0;
  double driven_m = 0;
  double seconds = 0;
  double top_speed = 0;
};
BOOST_DESCRIBE_STRUCT(Excursion, (), (from_laps, driven_m, seconds, top_speed))

/// How far round a car is. Only its checkpoints earn it laps.
struct Odometer {
  double laps = 0;      ///< where it is, from the line; negative on the grid
  int checkpoints = 0;  ///< passed since the line; negative on the grid
  bool missed = false;  ///< it is beyond its next checkpoint
  bool wrong_way = false;
  std::optional<Excursion> excursion;
};
BOOST_DESCRIBE_STRUCT(Odometer, (), (laps, checkpoints, missed, wrong_way, excursion))

/// An index into the course's `count` checkpoints.
inline int next_checkpoint(const Odometer& odometer, int count) {
  return (odometer.checkpoints % count + count) % count;
}

/// The laps that count for its place. Driving on past a missed checkpoint only loses ground.
double laps_that_count(const nav::Course& course, const Odometer& odometer);

/// What one turn has brought a car.
struct LapProgress {
  std::optional<double> line_t;    ///< when it crossed the finish line, from 0 to 1
  std::vector<sim::Event> events;  ///< `missed`, `wrong_way` and `penalty`
};

/// Moves the odometer, and the competitor's place on the course, on by one turn.
LapProgress follow(const MatchContext& context, const sim::Car& car, const sim::Track& track,
                   Odometer& odometer, ai::Competitor& competitor);

/// Finds a car that has been put down, or whose course has changed, within half a lap of where the
/// odometer has it. Checkpoints behind it count as passed, but only up to `limit_laps`.
void find_car(const MatchContext& context, const sim::Car& car, double limit_laps,
              Odometer& odometer, ai::Competitor& competitor);

}  // namespace wreckon::game::race
