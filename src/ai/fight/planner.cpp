#include "planner.hpp"

#include <fmt/core.h>

#include <numeric>

#include "arms.hpp"
#include "exchange.hpp"
#include "tune.hpp"

namespace wreckon::ai::fight {
namespace {

// clang-format off
constexpr std::array<sim::Move, 3 * sim::flights_at_once> own_moves{{
    {0, 1},    {-0.2, 1},    {0.2, 1},    {-0.5, 0.9},  {0.5, 0.9},  {-1, 0.7}, {1, 0.7},
    {0, 0.1},  {-0.35, 0.1}, {0.35, 0.1}, {-0.7, 0.2},  {0.7, 0.2},  {-1, 0.1}, {1, 0.1},
    {0, -0.4}, {-1, -0.35},  {1, -0.35},
    {0, -1},   {-0.3, -0.9}, {0.3, -0.9}, {-0.6, -0.7}, {0.6, -0.7}, {-1, -1},  {1, -1}}};
// clang-format on

using Replies = std::array<double, enemy_moves.size()>;

/// Where an option leaves a car, and where it would coast to from there.
struct Prospect {
  Posture next;
  Posture later;
  double crash_loss = 0;
};

Prospect prospect_of(const sim::Vehicle& vehicle, const Fighter& fighter, const Option& option,
                     const std::optional<Crash>& crash) {
  if (crash) {
    const Box body = sim::body_of(*vehicle.chassis, option.flight.samples[crash->slice]);
    const Posture stopped{{body.centre - option.velocity_in(crash->slice) * sim::slice_s,
                           body.facing, body.half_length, body.half_width}};
    return {stopped, stopped,
            TUNED("crash", .1) +
                fighter.loss_in_impact(crash->closing_speed, sim::Side::front, infinity)};
  }
  const sim::Motion& end = option.flight.end;
  const Posture next{sim::body_of(*vehicle.chassis, option.end()), end.velocity,
                     sim::cornering(vehicle, end, {})};
  Posture later = next;
  later.body.centre += end.velocity * TUNED("later", .7);
  later.body.facing = rotate(later.body.facing, direction(end.spin * TUNED("spin", .3)));
  return {next, later};
}

class Duel {
 public:
  Duel(const Situation& seen, const sim::Car& enemy, Stance stance)
      : seen_(seen),
        stance_(stance),
        us_(seen.setting.catalogue, seen.self),
        them_(seen.setting.catalogue, enemy),
        caution_(TUNED("caution", 1.4) - TUNED("aggr", .5) * seen.driver.aggression) {}

  const Fighter& us() const { return us_; }
  const Fighter& them() const { return them_; }

  /// What a pair of moves is worth to us.
  double value(const Option& ours, const Prospect& we, const Option& theirs, const Prospect& they,
               std::span<const Segment> cover) const {
    if (const auto slice = first_meeting(us_.chassis(), ours, them_.chassis(), theirs, 0)) {
      return contact_value(ours, theirs, *slice);
    }
    const Segment line{we.next.body.centre, they.next.body.centre};
    const bool hidden = std::ranges::any_of(
        cover, [&](const Segment& wall) { return intersect(line, wall).has_value(); });
    double value = TUNED("promise", 1) * (us_.promise(we.later, them_, they.later) -
                                          caution_ * them_.promise(they.later, us_, we.later));
    if (!hidden) {
      value += us_.fire(we.next, them_, they.next, 1) -
               caution_ * them_.fire(they.next, us_, we.next, 1);
    }
    value +=
        TUNED("ramp", 1) *
            (stance_ == Stance::ram ? ram_promise(us_, we.next, them_, they.next, true) : 0) -
        TUNED("rammed", .5) * std::max(0.0, ram_promise(them_, they.next, us_, we.next, false));
    return value - TUNED("pull", .0003) * distance(we.later.body.centre, they.later.body.centre);
  }

 private:
  double contact_value(const Option& ours, const Option& theirs, int slice) const {
    const Box our_body = sim::body_of(us_.chassis(), ours.flight.samples[slice]);
    const Box their_body = sim::body_of(them_.chassis(), theirs.flight.samples[slice]);
    const double closing_speed = dot(ours.velocity_in(slice) - theirs.velocity_in(slice),
                                     unit(their_body.centre - our_body.centre));
    const double gain = them_.loss_in_impact(
        closing_speed, sim::side_facing(their_body, our_body.centre), us_.mass_kg());
    const double loss = us_.loss_in_impact(
        closing_speed, sim::side_facing(our_body, their_body.centre), them_.mass_kg());
    const Posture we{our_body};
    const Posture they{their_body};
    const double fire = us_.fire(we, them_, they, 1) - caution_ * them_.fire(they, us_, we, 1) +
                        TUNED("promise", 1) * (us_.promise(we, them_, they) -
                                               caution_ * them_.promise(they, us_, we));
    return fire +
           (stance_ == Stance::ram ? gain * TUNED("ramg", 1.5) : -TUNED("touch", .05) - loss);
  }

  /// What a ram from here would do, less the further the car is from a course to meet its target.
  static double ram_promise(const Fighter& rammer, const Posture& own, const Fighter& target,
                            const Posture& theirs, bool) {
    const Vec2 offset = theirs.body.centre - own.body.centre;
    const double range_m = std::max(1.0, length(offset));
    const double run_m = std::max(0.0, range_m - own.body.half_length - theirs.body.half_width);
    const double speed = dot(own.velocity, own.body.facing);
    const double final_speed = std::sqrt(square(std::max(0.0, speed)) +
                                         TUNED("acc", 1.5) * rammer.chassis().drive * run_m);
    const double run_s = 2 * run_m / std::max(1.0, speed + final_speed);
    const Vec2 way = unit(offset + theirs.velocity * std::min(run_s, 2.0));
    const double aim = std::max(0.0, (1 + dot(way, own.body.facing)) / 2);
    const double closing_speed = final_speed - dot(theirs.velocity, way);
    const sim::Side side = sim::side_facing(theirs.body, own.body.centre);
    return target.loss_in_impact(closing_speed, side, rammer.mass_kg()) * square(square(aim)) /
           (1 + square(run_s / TUNED("runs", 1.5)));
  }

  const Situation& seen_;
  Stance stance_;
  Fighter us_;
  Fighter them_;
  double caution_;
};

}  // namespace

sim::Move planned_move(const Situation& seen, const sim::Car& enemy, Stance stance) {
  const Duel duel(seen, enemy, stance);
  const Surroundings around_us(seen, enemy);
  const sim::Vehicle their_vehicle = sim::vehicle_of(seen.setting, enemy);
  const auto ours = options_of(seen.ground, seen.vehicle, seen.self.motion, own_moves);
  const auto theirs = options_of(seen.ground, their_vehicle, enemy.motion, enemy_moves);

  Aabb field;
  for (const Option& option : ours) field = merge(field, around(option.end().position));
  std::array<Prospect, theirs.size()> they;
  for (std::size_t e = 0; e < theirs.size(); ++e) {
    they[e] = prospect_of(their_vehicle, duel.them(), theirs[e],
                          around_us.wall_crash(*their_vehicle.chassis, theirs[e]));
    field = merge(field, around(theirs[e].end().position));
  }
  const std::vector<Segment> cover = around_us.walls_in(field);

  std::array<Replies, ours.size()> values{};
  std::array<double, ours.size()> totals{};
  Replies against{};
  const Posture enemy_now{sim::body_of(seen.setting.catalogue, enemy), enemy.motion.velocity};
  Posture now{sim::body_of(seen.setting.catalogue, seen.self), seen.self.motion.velocity};
  for (std::size_t m = 0; m < ours.size(); ++m) {
    const Prospect we = prospect_of(seen.vehicle, duel.us(), ours[m], around_us.crash(ours[m], 0));
    now.cornering = sim::cornering(seen.vehicle, seen.self.motion, ours[m].move);
    totals[m] = duel.us().fire(now, duel.them(), enemy_now, 0) - we.crash_loss -
                duel.us().loss(around_us.hazard_damage(ours[m], 0), sim::Side::front) +
                TUNED("speed", 0) * std::min(length(we.next.velocity), TUNED("vcap", 8));
    for (std::size_t e = 0; e < theirs.size(); ++e) {
      values[m][e] = duel.value(ours[m], we, theirs[e], they[e], cover);
      against[e] += (values[m][e] + they[e].crash_loss) / ours.size();
    }
  }
  const double least = std::ranges::min(against);
  Replies weights{};
  double weight = 0;
  for (std::size_t e = 0; e < theirs.size(); ++e) {
    weight += weights[e] = 1 / (1 + square((against[e] - least) / TUNED("temp", .05)));
  }
  Dice slips = seen.dice("misjudge");
  for (std::size_t m = 0; m < ours.size(); ++m) {
    totals[m] +=
        std::inner_product(weights.begin(), weights.end(), values[m].begin(), 0.0) / weight +
        slips.uniform() * (TUNED("noise", .002) + (1 - seen.driver.skill) * TUNED("slip", .15));
  }

  // Looking for a way out is dear, so only the leader is checked, until one keeps its lead.
  std::array<bool, ours.size()> checked{};
  std::size_t best = 0;
  while (best = std::ranges::max_element(totals) - totals.begin(), !checked[best]) {
    checked[best] = true;
    if (around_us.leaves_a_way_out(ours[best])) break;
    totals[best] -=
        TUNED("trap", .1) + duel.us().loss_in_impact(length(ours[best].flight.end.velocity),
                                                     sim::Side::front, infinity);
  }
  seen.explain(stance == Stance::ram ? "ram" : "gun run", [&] {
    return fmt::format("against car {}, the best of {} moves is worth {:+.2f} of a kill", enemy.id,
                       ours.size(), totals[best]);
  });
  return ours[best].move;
}

}  // namespace wreckon::ai::fight
