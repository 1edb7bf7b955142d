#include "team_valuation.hpp"

// The network is fitted to exactly these features. After any change, run `tune_fighter team`.
namespace wreckon::ai::fight {
namespace {

constexpr double middle_range_m = 40;

double in_usual_shots(double points, const Party& target) {
  return points * target.hull.kills_per_point() * (1 / usual_shot_kills);
}

/// What the shooter's guns promise against a car like `target`, at `place`.
double promise_at(const Party& shooter, const Party& target, Vec2 place) {
  const Box& from = shooter.posture.body;
  const SightLine line = sight_line(from.centre, place);
  return in_usual_shots(shooter.fighter.promise(from.facing, line.toward, line.range_m), target);
}

double promise_between(const Party& shooter, const Party& target) {
  return promise_at(shooter, target, target.posture.body.centre);
}

double fire_between(const Party& shooter, const Party& target) {
  return in_usual_shots(
      shooter.fighter.fire(shooter.posture, target.fighter.car().id, target.posture), target);
}

/// Toward 1 as the side that the target shows to the shooter nears its end.
double weakness(const Party& target, const Party& shooter) {
  constexpr double halving_kills = 0.5;
  const sim::Side side = sim::side_facing(target.posture.body, shooter.posture.body.centre);
  return fading(target.hull.left(side), halving_kills);
}

template <std::size_t Count>
void add_to(std::array<double, Count>& sums, const std::array<double, Count>& terms) {
  std::ranges::transform(sums, terms, sums.begin(), std::plus{});
}

}  // namespace

TeamPosition::TeamPosition(const Situation& seen, const Team& team, const Duel& duel)
    : seen_(seen), us_(duel.us()) {
  for (const sim::SeenCar* mate : team.mates()) mates_.push_back(neighbour({seen, *mate}));
  enemies_.push_back({neighbour(duel.them())});
  for (const sim::SeenCar* enemy : neighbours_of(seen, Allegiance::enemies, Team::range_m)) {
    if (enemy->id != duel.them().car().id) enemies_.push_back({neighbour({seen, *enemy})});
  }
  for (Enemy& enemy : enemies_) {
    const Party it = enemy.party();
    enemy.distraction = team.prey_of(it.fighter.car()).chance;
    for (const Neighbour& mate : mates_) {
      if (!seen.setting.terrain.clear_between(mate.centre(), enemy.centre())) continue;
      enemy.fire_taken += promise_between(mate.party(), it);
      enemy.fire_dealt = std::max(enemy.fire_dealt,
                                  promise_between(it, mate.party()) * weakness(mate.party(), it));
      enemy.nearest_mate_m =
          std::min(enemy.nearest_mate_m, distance(mate.centre(), enemy.centre()));
    }
  }
}

auto TeamPosition::neighbour(const Fighter& fighter) const -> Neighbour {
  constexpr double openness_when_hidden = 0.3;
  const sim::SeenCar& car = fighter.car();
  const Vec2 half_turn = unit({1, car.motion.spin / 4});
  const auto turned = [&](Vec2 way) { return rotate(rotate(way, half_turn), half_turn); };
  sim::Motion later = car.motion;
  later.pose.position += rotate(car.motion.velocity, half_turn);
  later.velocity = turned(car.motion.velocity);
  const Vec2 facing = turned(direction(car.motion.pose.heading));
  const bool is_clear = seen_.setting.terrain.clear_between(us_.car().position(), car.position());
  return {fighter, posture_of(seen_, fighter.vehicle(), later, facing),
          is_clear ? 1 : openness_when_hidden};
}

void TeamPosition::add_target(Features& features, const Party& we) const {
  const Enemy& target = enemies_.front();
  const Party it = target.party();
  const auto [toward, range_m] = sight_line(we.posture.body.centre, target.centre());
  const Vec2 drift = unrotate(it.posture.velocity - we.posture.velocity, toward);
  features.add(fading(range_m, touching_m), fading(range_m, close_m), range_m / usual_range_m,
               dot(we.posture.body.facing, toward), -dot(it.posture.body.facing, toward),
               drift.x / usual_speed, std::abs(drift.y) / usual_speed);
  features.add(promise_between(we, it), promise_between(it, we), weakness(it, we),
               weakness(we, it));
  features.add(it.hull.strength(), target.distraction, target.fire_taken, 2 * target.fire_dealt);
}

void TeamPosition::add_enemies(Features& features, const Party& we) const {
  std::array<double, 13> sums{};
  for (const Enemy& enemy : enemies_) {
    const Party it = enemy.party();
    const double range_m = distance(we.posture.body.centre, enemy.centre());
    const double ours = enemy.openness * promise_between(we, it);
    const double theirs = enemy.openness * promise_between(it, we);
    const double attention = 1 - enemy.distraction;
    add_to(sums, {ours * enemy.distraction, ours * attention, ours * enemy.fire_taken,
                  2 * ours * enemy.fire_dealt, 2 * ours * weakness(it, we),
                  theirs * enemy.distraction, theirs * attention, 2 * theirs * weakness(we, it),
                  fading(range_m, touching_m), fading(range_m, close_m),
                  fading(range_m, middle_range_m) / 2, it.hull.strength() / 2, 0.5});
  }
  for (const double sum : sums) features.add(sum);
}

void TeamPosition::add_mates(Features& features, const Party& we) const {
  constexpr double blocking_m = 2.5;
  const Party target = enemies_.front().party();
  const Box& body = we.posture.body;
  const Vec2 here = body.centre;
  const Vec2 aim = target.posture.body.centre;
  std::array<double, 13> sums{};
  for (const Neighbour& mate : mates_) {
    const Vec2 there = mate.centre();
    const auto [toward, range_m] = sight_line(here, there);
    const double attack = promise_between(mate.party(), target);
    const double nearness = fading(range_m, middle_range_m);
    add_to(
        sums,
        {fading(range_m, touching_m), fading(range_m, close_m), nearness / 2,
         fading(distance(mate.posture.later_centre, we.posture.later_centre), touching_m),
         nearness * dot(body.facing, toward), nearness * dot(body.facing, mate.posture.body.facing),
         attack * fading(distance(Segment{there, aim}, here), blocking_m),
         fading(distance(Segment{here, aim}, there), blocking_m),
         attack * dot(unit(aim - there), unit(aim - here)),
         // Whoever chases the driver will come under these guns.
         mate.openness * promise_at(mate.party(), target, here),
         fading(distance(there, aim), middle_range_m) / 2, mate.fighter.hull.strength() / 2, 0.5});
  }
  for (const double sum : sums) features.add(sum);
}

/// The next turn's shots, and whose fire the driver draws by being nearer than its team-mates.
void TeamPosition::add_shots(Features& features, const Party& we) const {
  std::array<double, 15> sums{};
  double best_shot = 0;
  for (const Enemy& enemy : enemies_) {
    const Party it = enemy.party();
    const Vec2 here = we.posture.body.centre;
    if (!seen_.setting.terrain.clear_between(here, enemy.centre())) continue;
    const double ours = fire_between(we, it);
    const double theirs = fire_between(it, we);
    const double is_target = &enemy == &enemies_.front() ? 1 : 0;
    const double drawn = fading(distance(here, enemy.centre()) / enemy.nearest_mate_m, 1);
    best_shot = std::max(best_shot, ours);
    add_to(sums,
           {is_target, ours * is_target, theirs * is_target, ours * enemy.distraction,
            ours * (1 - enemy.distraction), ours * enemy.fire_taken, 2 * ours * weakness(it, we),
            theirs * drawn, theirs * (1 - drawn), 2 * theirs * weakness(we, it), drawn,
            2 * drawn * enemy.fire_dealt, drawn * enemy.fire_taken, drawn * weakness(we, it), 0.5});
  }
  for (const double sum : sums) features.add(sum);
  features.add(best_shot);
}

TeamNetwork::Inputs TeamPosition::features_at(const Posture& own) const {
  const Party we{us_, us_.hull, own};
  const Party target = enemies_.front().party();
  const double speed = dot(own.velocity, own.body.facing);
  const Firepower& power = us_.firepower();
  Features features;
  features.add(us_.hull.strength(), speed / usual_speed, std::abs(speed) / usual_speed,
               std::abs(own.spin), 1 - own.room_m / close_m,
               in_usual_shots(power.a_turn[sim::Side::left], target),
               in_usual_shots(power.soon, target) / 2);
  add_target(features, we);
  add_enemies(features, we);
  add_mates(features, we);
  add_shots(features, we);
  return features.features();
}

}  // namespace wreckon::ai::fight
