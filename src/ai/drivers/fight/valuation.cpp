#include "valuation.hpp"

// The network is fitted to exactly these features. After any change, run `tune_fighter duel`.
namespace wreckon::ai::fight {
namespace {

constexpr double usual_grip = 9;
constexpr double usual_drive = 5;

using Features = FeatureWriter<ValueNetwork>;

/// 1 for a bearing to the left, and -1 for one to the right, changing smoothly.
double hand_of(Vec2 bearing) { return std::clamp(3 * bearing.y, -1.0, 1.0); }

double by_hand(double hand, double on_left, double on_right) {
  return (on_left + on_right + hand * (on_left - on_right)) / 2;
}

/// `swing` is how fast the line of sight turns, in rad/s.
void add_party(Features& features, const Party& own, const Party& other, const SightLine& now,
               const SightLine& later, double swing, bool hidden) {
  using enum sim::Side;
  const Posture& posture = own.posture;
  const Firepower& power = own.fighter.firepower();
  const Vec2 bearing = unrotate(now.toward, posture.body.facing);
  const double hand = hand_of(bearing);
  const double per_point = other.hull.kills_per_point() * (1 / usual_shot_kills);
  const double fire = hidden ? 0 : own.fighter.fire(posture, other.fighter.car().id, other.posture);

  features.add(bearing.x, std::abs(bearing.y), dot(later.toward, posture.later_facing),
               hand * posture.spin, hand * swing);
  features.add(dot(posture.velocity, posture.body.facing) * (1 / usual_speed),
               posture.grip * (1 / usual_grip), own.fighter.vehicle().drive * (1 / usual_drive),
               1 - posture.room_m * (1 / close_m));
  features.add(per_point * fire,
               per_point * own.fighter.promise(posture.body.facing, now.toward, now.range_m),
               per_point * own.fighter.promise(posture.later_facing, later.toward, later.range_m));
  features.add(per_point * power.a_turn[front],
               per_point * by_hand(hand, power.a_turn[left], power.a_turn[right]),
               per_point * power.a_turn[rear], per_point * power.soon / 2,
               std::min(1.0, per_point * power.in_all / 30), per_point * power.dropped / 4,
               power.range_m * (1 / usual_range_m));
  features.add(own.hull.strength(),
               own.hull.left(sim::side_facing(posture.body, other.posture.body.centre)),
               own.hull.left(front), by_hand(hand, own.hull.left(left), own.hull.left(right)),
               own.hull.left(rear));
}

/// What is left of the flank that it hides, and of the side that it is about to show.
void add_next_sides(Features& features, const Party& own, Vec2 toward, Vec2 later_toward) {
  const Box& body = own.posture.body;
  const double hand = hand_of(unrotate(toward, body.facing));
  features.add(
      by_hand(-hand, own.hull.left(sim::Side::left), own.hull.left(sim::Side::right)),
      own.hull.left(sim::side_facing(
          {{}, own.posture.later_facing, body.half_length, body.half_width}, later_toward)));
}

}  // namespace

ValueNetwork::Inputs features_of(const Party& we, const Party& they, bool hidden) {
  constexpr double near_miss_m = 3.5;
  constexpr double too_late_to_swerve_s = 1.2;
  const SightLine now = sight_line(we.posture.body.centre, they.posture.body.centre);
  const SightLine later = sight_line(we.posture.later_centre, they.posture.later_centre);
  const Vec2 drift = unrotate(they.posture.velocity - we.posture.velocity, now.toward);
  const double swing = drift.y / (now.range_m + near_miss_m);
  const double arrival_s = now.range_m / std::max(0.1, -drift.x);
  const double looming =
      fading(arrival_s, too_late_to_swerve_s) * fading(drift.y * arrival_s, near_miss_m);

  Features features;
  features.add(fading(now.range_m, touching_m), fading(now.range_m, close_m),
               std::min(1.5, now.range_m * (1 / usual_range_m)), fading(later.range_m, touching_m),
               fading(later.range_m, close_m), hidden);
  features.add(
      drift.x * (1 / usual_speed), std::abs(drift.y) * (1 / usual_speed),
      looming * drift.x * (2 / usual_speed),
      cross(we.posture.body.facing, now.toward) * cross(they.posture.body.facing, now.toward),
      we.posture.spin * they.posture.spin,
      2 * (we.fighter.mass_kg() - they.fighter.mass_kg()) /
          (we.fighter.mass_kg() + they.fighter.mass_kg()));
  add_party(features, we, they, now, later, swing, hidden);
  add_party(features, they, we, now.reversed(), later.reversed(), swing, hidden);
  add_next_sides(features, we, now.toward, later.toward);
  add_next_sides(features, they, -now.toward, -later.toward);
  return features.features();
}

double lead_of(const Hull& ours, const Hull& theirs) {
  constexpr double both_wrecked = -0.3;
  if (ours.wrecked() && theirs.wrecked()) return both_wrecked;
  return ours.strength() - theirs.strength() +
         (theirs.wrecked() ? prize
          : ours.wrecked() ? -prize
                           : 0);
}

double position_worth(const ValueNetwork& network, const Party& we, const Party& they,
                      bool hidden) {
  const double lead = lead_of(we.hull, they.hull);
  if (we.hull.wrecked() || they.hull.wrecked()) return lead;
  return lead + network.run(features_of(we, they, hidden))[0];
}

}  // namespace wreckon::ai::fight
