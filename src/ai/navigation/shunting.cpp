#include "navigation/shunting.hpp"

#include "look_ahead/look_ahead.hpp"

namespace wreckon::ai::navigation {

bool is_across_its_lane(const Situation& seen, const sim::SeenCar& car) {
  const Box body = sim::body_of(seen.setting.catalogue, car);
  const auto is_walled = [&](Vec2 toward) {
    return !seen.setting.terrain.clear_between(body.centre,
                                               body.centre + toward * (2.4 * body.half_length));
  };
  return is_walled(body.facing) && is_walled(-body.facing) &&
         !(is_walled(left_of(body.facing)) && is_walled(-left_of(body.facing)));
}

std::optional<sim::Move> shunt(const Situation& seen, double heading) {
  constexpr double fastest = 2;
  constexpr double least_turn = 0.015;
  constexpr Margins touching{.car_m = 0.1, .resolution_m = 0.05};
  const Pose& pose = seen.self.motion.pose;
  const double side = wrap_angle(heading - pose.heading) < 0 ? -1 : 1;
  std::array<sim::Move, sim::flights_at_once> moves;
  for (std::size_t i = 0; i < moves.size(); ++i) {
    const double gear = i % 2 == 0 ? 1 : -1;
    moves[i] = {side * gear, gear * std::array{0.2, 0.35, 0.55, 0.9}[i / 2]};
  }

  const LookAhead look(seen);
  Dice whim = seen.dice("shunt");
  std::optional<sim::Move> best;
  double most = least_turn;
  for (const Candidate& run : candidates_of(seen.ground, seen.vehicle, {seen.self.motion}, moves)) {
    const auto contact = look.first_harm(run.sweep(), touching);
    const std::size_t last =
        contact ? std::clamp<std::size_t>(std::lround(contact->t / sim::slice_s), 1, slices)
                : slices;
    if ((contact && contact->kind != ContactKind::wall) || length(run.velocity_in(last)) > fastest)
      continue;
    // A run that has failed must not be chosen for ever.
    const double turned =
        side * cross(direction(pose.heading), run.path[last].facing) * whim.uniform(0.5, 1);
    if (turned > most) std::tie(best, most) = std::pair(run.move, turned);
  }
  if (best) seen.explain("recover", [] { return "turning round between walls, in short runs"; });
  return best;
}

}  // namespace wreckon::ai::navigation
