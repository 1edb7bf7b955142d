#include "duel.hpp"

#include "fighters_view.hpp"
#include "wreckon/sim/damage.hpp"
#include "wreckon/sim/objects.hpp"

namespace wreckon::ai::fight {
namespace {

/// Where a car ends the turn if a collision changes its velocity by `jolt` on the way.
Posture knocked(const Prospect& prospect, const Touch& touch, Vec2 jolt) {
  // The tyres soon take up a knock from the side.
  constexpr double sliding_s = 0.4;
  const double left_s = 1 - touch.t;
  Posture posture = prospect.posture;
  const Vec2 along = posture.body.facing * dot(jolt, posture.body.facing);
  const Vec2 shift = along * left_s + (jolt - along) * std::min(left_s, sliding_s);
  posture.body.centre += shift;
  posture.velocity += along;
  posture.later_centre += shift + along * sliding_s;
  return posture;
}

}  // namespace

Prospect prospect_of(const Situation& seen, const sim::Vehicle& vehicle,
                     const Candidate& candidate) {
  return {&candidate, posture_of(seen, vehicle, candidate.end, candidate.path.back().facing)};
}

std::vector<Segment> cover_in(const LookAhead& look, CarId enemy, const Box& area) {
  const Aabb bounds = bounds_of(area);
  std::vector<Segment> found;
  const auto add = [&](const Segment& line) {
    if (overlaps(area, line)) found.push_back(line);
  };
  look.seen().setting.terrain.for_each_wall_in(
      bounds, [&](const content::Wall& wall) { add(wall.segment); });
  for (const Obstacle& obstacle : look.obstacles()) {
    if (obstacle.car == nullptr || obstacle.car->id == enemy || obstacle.is_moving()) continue;
    const auto corners = obstacle.body_at(0).grown(margins.car_m).corners();
    add({corners[0], corners[2]});
    add({corners[1], corners[3]});
  }
  for (const sim::Object* cloud : look.seen().view.smoke) {
    const double radius_m = cloud->radius_m;
    if (cloud->effects.visibility_m > radius_m) continue;
    for (const Vec2 half : {Vec2{radius_m, 0}, Vec2{0, radius_m}}) {
      add({cloud->position - half, cloud->position + half});
    }
  }
  return found;
}

Duel::Duel(const Situation& seen, const sim::SeenCar& enemy, const content::FightWeights& weights,
           const ValueNetwork& network)
    : seen_(seen),
      weights_(weights),
      network_(network),
      us_(seen, seen.self),
      them_(seen, enemy),
      our_start_(us_.present_posture(seen)),
      their_start_(them_.present_posture(seen)) {
  const Posture& we = our_start_;
  const Posture& they = their_start_;
  const Segment line{we.body.centre, they.body.centre};
  const bool clear = seen.setting.terrain.clear_between(line.a, line.b) &&
                     !sim::is_obscured(seen.view.smoke, line);
  hidden_now_ = !clear;
  // A shot may miss, so no car is counted out before it is wrecked.
  const auto shoot = [](double points, Hull& hull, sim::Side side) {
    constexpr double most_share = 0.7;
    hull.take(side, std::min(points, most_share * hull.left(side) / hull.kills_per_point()));
  };
  if (clear) {
    const double dealt = us_.fire(we, enemy.id, they);
    shot_kills_ = dealt * them_.hull.kills_per_point();
    shoot(dealt, them_.hull, sim::side_facing(they.body, line.a));
    shoot(them_.fire(they, seen.self.id, we), us_.hull, sim::side_facing(we.body, line.b));
  }
  us_.end_turn(we, clear ? &enemy : nullptr);
  them_.end_turn(they, clear ? &seen.self : nullptr);
}

double Duel::unsteadiness(sim::Move move) const {
  return worth_of_a_kill * shot_kills_ *
         seen_.setting.catalogue.formulas.hit.lost_at_full_cornering *
         sim::cornering(seen_.vehicle, seen_.self.motion, move);
}

Duel::Outcome Duel::after(const Prospect& we, const Prospect& they,
                          std::span<const Segment> cover) const {
  if (const auto touch =
          first_touch(we.candidate->sweep(), they.candidate->sweep(), {.resolution_m = infinity})) {
    const Posture at_the_touch{.body = we.candidate->body_at(touch->step - 1),
                               .velocity = we.candidate->velocity_in(touch->step)};
    const Box its_body = they.candidate->body_at(touch->step - 1);
    return {after_collision(we, they, *touch) + pressing(at_the_touch, {.body = its_body}), true};
  }
  const Segment line{we.posture.body.centre, they.posture.body.centre};
  const bool hidden = std::ranges::any_of(
      cover, [&](const Segment& wall) { return intersect(line, wall).has_value(); });
  return {worth_to_driver({us_, us_.hull, we.posture}, {them_, them_.hull, they.posture}, hidden) +
          pressing(we.posture, they.posture)};
}

double Duel::after_collision(const Prospect& we, const Prospect& they, const Touch& touch) const {
  constexpr double bounce = 1.1;
  constexpr double any_touch_to_a_gunner = 0.2;
  constexpr double any_vain_touch = 0.1;
  const auto struck = [&](const Fighter& fighter, const Fighter& by, const Prospect& prospect,
                          Vec2 toward, double weight) {
    const sim::Side side =
        sim::side_facing({{}, prospect.candidate->path[touch.step].facing, 1, 1}, toward);
    Hull hull = fighter.hull;
    hull.take(side, weight * sim::impact_damage(seen_.setting.catalogue, touch.closing_speed,
                                                fighter.mass_kg(), by.mass_kg(), side));
    const double jolt = bounce * touch.closing_speed / (1 + fighter.mass_kg() / by.mass_kg());
    return std::pair(hull, knocked(prospect, touch, toward * -jolt));
  };
  const auto [our_hull, our_posture] = struck(us_, them_, we, touch.normal, weights_.caution);
  const auto [their_hull, their_posture] =
      struck(them_, us_, they, -touch.normal, weights_.ramming);
  // Cars that push each other go where no plan foresees, so a touch must gain something.
  const bool in_vain =
      them_.hull.strength() - their_hull.strength() <= us_.hull.strength() - our_hull.strength();
  return worth_to_driver({us_, our_hull, our_posture}, {them_, their_hull, their_posture}, false) -
         (in_vain ? any_vain_touch : 0) -
         any_touch_to_a_gunner * std::max(0.0, 1 - weights_.ramming);
}

// The valuation hardly minds when a sure win comes, so a little is added for getting on with it.
double Duel::pressing(const Posture& we, const Posture& they) const {
  constexpr double each_metre_apart = 0.0004;
  constexpr double each_metre_out_of_reach = 0.005;
  constexpr double each_metre_by_weight = 0.003;
  constexpr double reach_m = 45;
  constexpr double chase_s = 2;
  constexpr double for_guns_on_target = 0.4;
  constexpr double for_ramming_speed = 0.1;
  constexpr double share_with_guns = 0.08;
  constexpr double ramming_speed = 15;
  constexpr double longest_lead_s = 2;
  const Vec2 offset = they.body.centre - we.body.centre;
  const double range_m = std::max(1.0, length(offset));
  const Vec2 toward = offset * (1 / range_m);
  const double out_of_reach_m =
      std::max(0.0, range_m + chase_s * dot(they.velocity - we.velocity, toward) - reach_m);
  const double kills = them_.hull.kills_per_point() * us_.promise(we.body.facing, toward, range_m);
  const double worth =
      for_guns_on_target * kills - each_metre_out_of_reach * out_of_reach_m -
      (each_metre_apart + each_metre_by_weight * (weights_.closeness - 1)) * range_m;
  const double zeal =
      us_.firepower().in_all > 0 ? share_with_guns * (weights_.ramming - 1) : weights_.ramming;
  if (zeal <= 0) return worth;
  const Vec2 meeting = offset + they.velocity * std::min(longest_lead_s, range_m / ramming_speed);
  return worth + zeal * for_ramming_speed * dot(we.velocity, unit(meeting));
}

double Duel::worth_to_driver(const Party& we, const Party& they, bool hidden) const {
  double worth = position_worth(network_, we, they, hidden);
  // The valuation already has a caution of 1.
  if (weights_.caution != 1 && !hidden) {
    worth -= (weights_.caution - 1) * worth_of_a_kill * we.hull.kills_per_point() *
             them_.fire(they.posture, seen_.self.id, we.posture);
  }
  return worth;
}

}  // namespace wreckon::ai::fight
