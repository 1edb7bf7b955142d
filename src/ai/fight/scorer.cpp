#include "scorer.hpp"

#include "arms.hpp"
#include "tune.hpp"

namespace wreckon::ai::fight {

sim::Move scored_move(const Situation& seen, const sim::Car& enemy) {
  const bool b = seen.self.id == T("rk_id", 0);
  const double th = b ? T("rb_th", 1) : T("ra_th", 1), tt = b ? T("rb_tt", .4) : T("ra_tt", .4);
  const double nose = b ? T("rb_nose", 2) : T("ra_nose", 2),
               lead = b ? T("rb_lead", 1) : T("ra_lead", 1);
  const double margin = b ? T("rb_margin", .3) : T("ra_margin", .3),
               br = b ? T("rb_br", -.7) : T("ra_br", -.7);
  const std::array<sim::Move, sim::flights_at_once> moves{
      {{0, th}, {-0.4, th}, {0.4, th}, {-1, tt}, {1, tt}, {0, -1}, {-1, br}, {1, br}}};
  const Surroundings around_us(seen, enemy);
  const sim::Vehicle their_vehicle = sim::vehicle_of(seen.setting, enemy);
  const auto ours = options_of(seen.ground, seen.vehicle, seen.self.motion, moves);
  const auto theirs = options_of(seen.ground, their_vehicle, enemy.motion, enemy_moves);
  // With nothing left to fire, keeping clear could never end the fight.
  const bool seeks_contact = longest_range_m(seen.setting.catalogue, seen.self) == 0;

  return best_scored(seen, ours, [&](const Option& option, double to_beat) {
    const bool keeps_clear =
        seeks_contact || std::ranges::none_of(theirs, [&](const Option& other) {
          return first_meeting(*seen.vehicle.chassis, option, *their_vehicle.chassis, other, margin)
              .has_value();
        });
    Marks marks{true, keeps_clear,
                distance(option.end().position + option.end().facing * nose,
                         enemy.position() + enemy.motion.velocity * lead)};
    marks.no_trap = points_of(marks) + 1 > to_beat && !around_us.crash(option, 0) &&
                    around_us.hazard_damage(option, 0) == 0 && around_us.leaves_a_way_out(option);
    return marks;
  });
}

}  // namespace wreckon::ai::fight
