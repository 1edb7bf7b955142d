#include "short_cuts.hpp"

#include "wreckon/nav/course.hpp"
#include "wreckon/nav/racing_line.hpp"

namespace wreckon::game::race {

double penalty_for(const MatchContext& context, const sim::Car& car, const nav::CourseRoute& route,
                   const Excursion& excursion, double to_laps) {
  // A cut also lets a car go faster before and after it, so it is charged well over what it saved.
  constexpr double least_penalty_s = 2;
  constexpr double penalty_factor = 2;
  // What the measuring itself may be out by.
  constexpr double tolerance_m = 0.3;
  constexpr double tolerance_share = 0.02;
  const nav::Course& course = context.atlas.course();
  const double lap_m = course.graph().length_m;
  if (to_laps <= excursion.from_laps || excursion.top_speed == 0) return 0;
  const auto lines = course.lines(route);
  const nav::LineStretch by_road = lines->between(lines->lanes(car.chassis, car.tyres).fastest,
                                                  excursion.from_laps * lap_m, to_laps * lap_m);
  const double saved_m =
      (1 - tolerance_share) * by_road.length_m - excursion.driven_m - tolerance_m;
  const double gain_s = std::max(saved_m / excursion.top_speed,
                                 (1 - tolerance_share) * by_road.seconds - excursion.seconds);
  return gain_s > 0 ? least_penalty_s + penalty_factor * gain_s : 0;
}

}  // namespace wreckon::game::race
