#include "bots.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <numeric>

#include "wreckon/ai/chase.hpp"
#include "wreckon/ai/contact.hpp"
#include "wreckon/ai/harm.hpp"
#include "wreckon/sim/damage.hpp"
#include "wreckon/sim/gunnery.hpp"

namespace wreckon::sparring {
namespace {

double room_along(const ai::Situation& seen, Vec2 from, Vec2 way) {
  constexpr double reach_m = 50;
  return reach_m * seen.setting.terrain.raycast({from, from + way * reach_m}).value_or(1);
}

/// Turns toward its enemy at `speed`, and at `keep_off_m` stops or backs away. It leaves tight
/// spots to the driver.
test::Bot pursuer(double speed, double keep_off_m) {
  return [=](const ai::Situation& seen) -> std::optional<sim::Move> {
    const sim::SeenCar* enemy = ai::choose_target(seen);
    const Vec2 facing = direction(seen.self.motion.pose.heading);
    if (enemy == nullptr || room_along(seen, seen.self.position(), facing) < 4 + seen.self.speed())
      return std::nullopt;
    const Vec2 offset =
        unrotate(enemy->position() + enemy->motion.velocity - seen.self.position(), facing);
    const double now = dot(seen.self.motion.velocity, facing);
    const bool keeps_off = length(offset) < keep_off_m && offset.x > 1.5 * std::abs(offset.y);
    const double wanted = keeps_off ? -6 : offset.x > std::abs(offset.y) ? speed : 7;
    const double lock = seen.vehicle.full_steer_curvature(now) * std::max(3.0, std::abs(now));
    const double steer = heading_of(offset) / lock * (wanted < 0 && now < 0.1 ? -1 : 1);
    return sim::Move{std::clamp(steer, -1.0, 1.0), std::clamp((wanted - now) / 5, -1.0, 1.0)};
  };
}

enum class Expects { any_reply, the_worst, the_likeliest, more_of_the_same };

/// What a scoring bot values, in points of damage.
struct Style {
  Expects expects = Expects::any_reply;
  double hit_taken = 0.8;  ///< beside a hit dealt
  double impact_dealt = 0.5;
  double impact_taken = 0.7;
  double aiming = 3;        ///< for pointing at the enemy
  double behind = 0.5;      ///< for the enemy pointing away
  double range_m = 15;      ///< that it likes
  double off_range = 0.04;  ///< for each metre from that
  double speed = 8;         ///< that it likes
  double off_speed = 0.1;   ///< for each m/s from that
};

/// A car, and where each of its moves would take it.
struct Options {
  struct Option {
    sim::Move move;
    sim::Flight flight;
    Box body;
    double cornering = 0;
    Aabb swept;
  };

  Options(const ai::Situation& seen, const sim::SeenCar& of, std::vector<sim::MountedWeapon> known,
          std::initializer_list<double> steers, std::initializer_list<double> throttles)
      : car(of), vehicle(sim::vehicle_of(seen.setting, of)), guns(std::move(known)) {
    std::erase_if(guns, [&](const sim::MountedWeapon& gun) {
      return !sim::serviceable(gun) || !ai::is_gun(seen.setting.catalogue.weapons[gun.weapon]);
    });
    constexpr double usual_points = 85;
    for (const sim::Side side :
         {sim::Side::front, sim::Side::left, sim::Side::rear, sim::Side::right}) {
      weakness[side] =
          usual_points / std::max(10.0, sim::points_to_wreck(seen.setting.catalogue, car, side));
    }
    std::vector<sim::Attempt> attempts;
    for (const double steer : steers) {
      for (const double throttle : throttles)
        attempts.push_back({&vehicle, car.motion, {steer, throttle}});
    }
    std::vector<sim::Flight> flights(attempts.size());
    sim::fly(seen.ground, attempts, flights);
    for (std::size_t i = 0; i < flights.size(); ++i) {
      all.push_back({attempts[i].move, flights[i],
                     sim::body_of(*vehicle.chassis, flights[i].samples.back()),
                     sim::cornering(vehicle, flights[i].end, {})});
      for (const sim::Sample& at : flights[i].samples)
        all.back().swept = merge(all.back().swept, bounds_of(sim::body_of(*vehicle.chassis, at)));
    }
  }

  const sim::SeenCar& car;
  sim::Vehicle vehicle;
  std::vector<sim::MountedWeapon> guns;
  EnumArray<sim::Side, double> weakness;  ///< what a point counts for on each side
  std::vector<Option> all;
};
using Option = Options::Option;

/// Previews 35 moves, guesses 15 replies, and scores each pair by the formulas of the rules.
class Scorer {
 public:
  Scorer(const ai::Situation& seen, const sim::SeenCar& enemy, const Style& style)
      : seen_(seen),
        catalogue_(seen.setting.catalogue),
        style_(style),
        ours_(seen, seen.self, seen.own.weapons, {0, -0.3, 0.3, -0.65, 0.65, -1, 1},
              {0, -0.4, 0.5, -1, 1}),
        theirs_(seen, enemy,
                ai::guess_weapons(catalogue_, enemy, seen.self.id, seen.turn, seen.shots_seen),
                {0, -0.5, 0.5, -1, 1}, {0, -0.8, 0.8}) {}

  sim::Move best() const {
    constexpr double harm_of_a_dead_end = 2;
    std::vector<sim::Move> moves(ours_.all.size());
    std::ranges::transform(ours_.all, moves.begin(), &Option::move);
    const std::vector<ai::TriedMove> previews = ai::try_moves(seen_, moves);
    const std::span<const Option> replies = expected_replies();
    std::vector<double> scores(moves.size());
    std::vector<double> outcomes(replies.size());
    for (std::size_t i = 0; i < moves.size(); ++i) {
      const Option& we = ours_.all[i];
      std::ranges::transform(replies, outcomes.begin(),
                             [&](const Option& they) { return score(we, they); });
      const double mean = std::accumulate(outcomes.begin(), outcomes.end(), 0.0) / replies.size();
      const double speed = length(we.flight.end.velocity);
      const double overrun_m = square(speed) / (2 * seen_.vehicle.grip) + we.body.half_length -
                               room_along(seen_, we.body.centre, unit(we.flight.end.velocity));
      scores[i] =
          (style_.expects == Expects::the_worst ? std::midpoint(mean, std::ranges::min(outcomes))
                                                : mean) -
          harm_in(previews[i]) - harm_of_a_dead_end * std::max(0.0, overrun_m) -
          style_.off_speed * std::abs(dot(we.flight.end.velocity, we.body.facing) - style_.speed);
    }
    return moves[std::ranges::max_element(scores) - scores.begin()];
  }

 private:
  std::span<const Option> expected_replies() const {
    const auto the_least = [&](const auto& measure) {
      return std::span(std::ranges::min_element(theirs_.all, {}, measure), 1);
    };
    // The likeliest is the one that would be worst for us, if we coasted.
    if (style_.expects == Expects::the_likeliest)
      return the_least([&](const Option& they) { return score(ours_.all[0], they); });
    if (style_.expects == Expects::more_of_the_same) {
      return the_least([&](const Option& they) {
        return std::abs(they.flight.end.spin - theirs_.car.motion.spin) +
               std::abs(they.move.throttle);
      });
    }
    return theirs_.all;
  }

  double harm_in(const ai::TriedMove& preview) const {
    constexpr double any_touch = 5;
    constexpr double each_metre_a_second = 3;
    double harm = 0;
    for (const ai::Contact& contact : preview.contacts) {
      if (contact.car == theirs_.car.id) continue;
      harm += contact.hazard != nullptr ? any_touch + ai::harm_of(contact.hazard->effects)
                                        : any_touch + each_metre_a_second * contact.closing_speed;
    }
    return harm;
  }

  double next_shots(const Options& shooter, const Option& from, const Options& target,
                    const Option& at) const {
    double points = 0;
    for (const sim::MountedWeapon& gun : shooter.guns) {
      const content::Weapon& type = catalogue_.weapons[gun.weapon];
      if (!sim::in_arc(from.body.facing, gun.mount, type.arc, at.body.centre - from.body.centre))
        continue;
      const sim::Aim aim =
          sim::aim_at(from.flight.end, from.cornering, at.body, at.flight.end.velocity);
      points += sim::hit_chance(catalogue_, shooter.car, gun, target.car.id, aim) *
                ai::harm_of_a_hit(type) / (1 + type.reload_turns);
    }
    return points * target.weakness[sim::side_facing(at.body, from.body.centre)];
  }

  double impact_score(const Option& we, const Option& they) const {
    const content::Chassis& ours = *ours_.vehicle.chassis;
    const content::Chassis& theirs = *theirs_.vehicle.chassis;
    const double reach_m = we.body.radius() + they.body.radius();
    if (!overlaps(we.swept, they.swept)) return 0;
    for (std::size_t slice = 1; slice < sim::slices_per_turn; ++slice) {
      const Box a = sim::body_of(ours, we.flight.samples[slice]);
      const Box b = sim::body_of(theirs, they.flight.samples[slice]);
      const Vec2 apart = b.centre - a.centre;
      if (length_squared(apart) > square(reach_m) || !overlaps(a, b)) continue;
      const Vec2 before =
          they.flight.samples[slice - 1].position - we.flight.samples[slice - 1].position;
      const double closing = dot(before - apart, unit(before)) / sim::slice_s;
      const auto harm = [&](const Options& struck, const Options& by, sim::Side side) {
        return struck.weakness[side] * sim::impact_damage(catalogue_, closing,
                                                          struck.vehicle.chassis->mass_kg,
                                                          by.vehicle.chassis->mass_kg, side);
      };
      return style_.impact_dealt * harm(theirs_, ours_, sim::side_facing(b, a.centre)) -
             style_.impact_taken * harm(ours_, theirs_, sim::side_facing(a, b.centre));
    }
    return 0;
  }

  double score(const Option& we, const Option& they) const {
    const Vec2 apart = they.body.centre - we.body.centre;
    const Vec2 toward = unit(apart);
    return next_shots(ours_, we, theirs_, they) -
           style_.hit_taken * next_shots(theirs_, they, ours_, we) + impact_score(we, they) +
           style_.aiming * dot(we.body.facing, toward) +
           style_.behind * dot(they.body.facing, toward) -
           style_.off_range * std::abs(length(apart) - style_.range_m);
  }

  const ai::Situation& seen_;
  const content::Catalogue& catalogue_;
  const Style& style_;
  Options ours_;
  Options theirs_;
};

test::Bot scorer(const Style& style) {
  return [style](const ai::Situation& seen) -> std::optional<sim::Move> {
    const sim::SeenCar* enemy = ai::choose_target(seen);
    return enemy != nullptr ? std::optional(Scorer(seen, *enemy, style).best()) : std::nullopt;
  };
}

}  // namespace

std::span<const Partner> partners() {
  static const std::vector<Partner> all{
      {"scorer", false, scorer({})},
      {"rammer", false,
       scorer({.hit_taken = 0.3,
               .impact_dealt = 1,
               .impact_taken = 0.6,
               .range_m = 0,
               .speed = 14,
               .off_speed = 0.2})},
      {"flanker", false, scorer({.hit_taken = 1.3, .aiming = 2.5, .behind = 2, .range_m = 8})},
      {"stalker", false, pursuer(9, 0)},
      {"charger", false, pursuer(25, 0)},
      {"pessimist", true, scorer({.expects = Expects::the_worst, .hit_taken = 1, .speed = 6})},
      {"guesser", true, scorer({.expects = Expects::the_likeliest, .aiming = 2, .range_m = 10})},
      {"tracker", true, scorer({.expects = Expects::more_of_the_same, .speed = 5})},
      {"sniper", false,
       scorer({.impact_dealt = 0,
               .impact_taken = 1,
               .aiming = 4,
               .range_m = 30,
               .off_range = 0.12,
               .speed = 0,
               .off_speed = 0.05})},
      {"kiter", true, pursuer(12, 35)}};
  return all;
}

test::Bot random_scorer(Dice& dice) {
  return scorer({.hit_taken = dice.uniform(0.2, 1.5),
                 .impact_dealt = dice.uniform(0, 1.2),
                 .impact_taken = dice.uniform(0.3, 1.2),
                 .aiming = dice.uniform(1, 5),
                 .behind = dice.uniform(0, 2),
                 .range_m = dice.uniform(0, 35),
                 .off_range = dice.uniform(0.01, 0.15),
                 .speed = dice.uniform(0, 14),
                 .off_speed = dice.uniform(0, 0.2)});
}

const Partner& partner_named(std::string_view name) {
  const auto found = std::ranges::find(partners(), name, &Partner::name);
  if (found != partners().end()) return *found;
  std::vector<std::string_view> names(partners().size());
  std::ranges::transform(partners(), names.begin(), &Partner::name);
  throw std::invalid_argument(
      fmt::format("there is no bot named {}; choose from {}", name, fmt::join(names, ", ")));
}

}  // namespace wreckon::sparring
