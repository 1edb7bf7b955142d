#include "duel.hpp"

namespace wreckon::ai::fight {
namespace weight {

// Found by playing equal cars against a pool of unlike opponents. Next turn's shots weigh 1.
constexpr double our_later_guns = 1.9;
constexpr double their_later_guns = 1.2;
constexpr double later_guns_behind_cover = 0.8;
constexpr double our_later_ram = 1.3;
constexpr double our_ram_landing = 1.8;
constexpr double our_ram_recoiling = 0.4;
constexpr double our_ram_wrecking_us = 3;
constexpr double most_caution = 1.7;
constexpr double caution_when_urgent = 0.25;
constexpr double caution_lost_to_aggression = 0.5;

/// How much a driver fears the enemy's bumper.
struct Wariness {
  double their_later_ram;
  double a_crash_in_the_making;
};
constexpr Wariness of_a_rammer{.their_later_ram = 0.3, .a_crash_in_the_making = 0.6};
constexpr Wariness of_a_gunner{.their_later_ram = 0.8, .a_crash_in_the_making = 2};
constexpr double an_unwanted_crash = 2;

// In kills.
constexpr double any_crash = 0.07;
constexpr double any_unwanted_touch = 0.055;
constexpr double each_metre_apart = 0.00042;
constexpr double each_metre_apart_when_urgent = 0.002;

}  // namespace weight

Prospect prospect_of(const sim::Vehicle& vehicle, const Fighter& fighter,
                     const Candidate& candidate, const std::optional<Contact>& crash) {
  if (crash) {
    const double into_turn_s = crash->t - time_of(candidate.first_slice);
    const Posture stopped{
        candidate.body_at(static_cast<std::size_t>(into_turn_s / sim::slice_s - 0.01))};
    return {&candidate, stopped, stopped,
            weight::any_crash +
                fighter.loss_in_impact(crash->closing_speed, sim::Side::front, infinity)};
  }
  constexpr double coasting_s = 0.55;
  constexpr double turning_on_s = 0.42;
  constexpr double speed_in_hand = 1.5;
  const sim::Motion& end = candidate.end;
  const double speed = length(end.velocity) + speed_in_hand;
  const Posture next{
      .body = candidate.last_body(),
      .velocity = end.velocity,
      .cornering = sim::cornering(vehicle, end, {}),
      .turn_rate = std::min(speed / vehicle.chassis->turn_radius_m, vehicle.grip / speed)};
  Posture later = next;
  later.body.centre += end.velocity * coasting_s;
  later.body.facing = rotate(later.body.facing, direction(end.spin * turning_on_s));
  return {&candidate, next, later};
}

Duel::Duel(const Situation& seen, const sim::SeenCar& enemy, Stance stance, double urgency)
    : stance_(stance),
      urgency_(urgency),
      us_(seen, seen.self),
      them_(seen, enemy),
      caution_(std::lerp(
          weight::most_caution - weight::caution_lost_to_aggression * seen.driver.aggression,
          weight::caution_when_urgent, urgency)) {
  us_.expect_shots_at(enemy);
  them_.expect_shots_at(seen.self);
}

double Duel::value(const Prospect& we, const Prospect& they, std::span<const Segment> cover,
                   int turn) const {
  if (const auto touch =
          first_touch(we.candidate->sweep(), they.candidate->sweep(), {.resolution_m = infinity})) {
    return contact_value(*we.candidate, *they.candidate, touch->step, turn);
  }
  const Segment line{we.next.body.centre, they.next.body.centre};
  const bool hidden = std::ranges::any_of(
      cover, [&](const Segment& wall) { return intersect(line, wall).has_value(); });
  const double later = later_exchanges(we.later, they.later);
  const double guns = hidden ? weight::later_guns_behind_cover * later
                             : next_exchange(we.next, they.next, turn) + later;
  const double our_ram = stance_ == Stance::ram ? us_.ram_promise(we.next, them_, they.next) : 0;
  const weight::Wariness wary = stance_ == Stance::ram ? weight::of_a_rammer : weight::of_a_gunner;
  return guns + weight::our_later_ram * our_ram -
         wary.a_crash_in_the_making * looming_loss(we.next, they.next) -
         wary.their_later_ram * them_.ram_promise(they.next, us_, we.next) -
         std::lerp(weight::each_metre_apart, weight::each_metre_apart_when_urgent, urgency_) *
             distance(we.later.body.centre, they.later.body.centre);
}

double Duel::looming_loss(const Posture& we, const Posture& they) const {
  constexpr double too_late_to_swerve_s = 1;
  constexpr double near_miss_m = 4;
  const Vec2 offset = they.body.centre - we.body.centre;
  const Vec2 closing = we.velocity - they.velocity;
  if (dot(offset, closing) <= 0) return 0;
  const double speed = length(closing);
  const Vec2 passing = unrotate(offset, closing / speed);
  const double loss =
      us_.loss_in_impact(speed, sim::side_facing(we.body, they.body.centre), them_.mass_kg());
  return square(loss) * fading(passing.x / speed, too_late_to_swerve_s) *
         fading(passing.y, near_miss_m);
}

double Duel::next_exchange(const Posture& we, const Posture& they, int turn) const {
  return us_.fire(we, them_, they, turn) - caution_ * them_.fire(they, us_, we, turn);
}

double Duel::later_exchanges(const Posture& we, const Posture& they) const {
  return weight::our_later_guns * us_.gun_promise(we, them_, they) -
         weight::their_later_guns * caution_ * them_.gun_promise(they, us_, we);
}

double Duel::contact_value(const Candidate& ours, const Candidate& theirs, std::size_t slice,
                           int turn) const {
  const Posture we{ours.body_at(slice)};
  const Posture they{theirs.body_at(slice)};
  const double closing_speed = dot(ours.velocity_in(slice) - theirs.velocity_in(slice),
                                   unit(they.body.centre - we.body.centre));
  const double gain = them_.loss_in_impact(
      closing_speed, sim::side_facing(they.body, we.body.centre), us_.mass_kg());
  const double loss = us_.loss_in_impact(closing_speed, sim::side_facing(we.body, they.body.centre),
                                         them_.mass_kg());
  // A rammer shrugs off a dent, but a kill is no use if it is wrecked as well.
  const double recoil =
      weight::our_ram_recoiling * loss + weight::our_ram_wrecking_us * loss * loss * loss;
  const double blow = stance_ == Stance::ram
                          ? weight::our_ram_landing * gain - recoil
                          : -weight::any_unwanted_touch - weight::an_unwanted_crash * loss;
  return blow + next_exchange(we, they, turn) + later_exchanges(we, they);
}

}  // namespace wreckon::ai::fight
