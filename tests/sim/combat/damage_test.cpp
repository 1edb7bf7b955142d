#include "wreckon/sim/damage.hpp"

#include "support/catch.hpp"
#include "support/fights.hpp"

namespace wreckon::test::damage {

using sim::EventType;
using sim::Side;

TEST_CASE("a hit takes the armour of the side that faces the gun") {
  for (const Side side : {Side::front, Side::left, Side::rear, Side::right}) {
    Scene scene;
    const double bearing = static_cast<int>(side) * pi / 2;
    scene.add({direction(bearing) * 10, bearing + pi});
    const sim::Car before = scene.car(scene.add({}));
    std::vector<sim::Event> hits;
    while (hits.empty()) hits = events_of(scene.play({{{}, {{0, 2}}}}), EventType::hit);
    CHECK(hits[0].side == side);
    auto expected = before.armour;
    expected[side] -= *hits[0].damage;
    CHECK(scene.car(2).armour == expected);
    CHECK(scene.car(2).health.engine == 1);
  }
}

TEST_CASE("what gets through the armour weakens engine, tyres, weapons and driver") {
  Scene scene;
  sim::Car& car = scene.car(scene.add({}));
  const sim::Vehicle whole = sim::vehicle_of(scene.setting(), car);
  sim::take_damage(scene.atlas->catalogue(), car, Side::front, car.armour[Side::front] + 20);
  const sim::Vehicle battered = sim::vehicle_of(scene.setting(), car);
  CHECK(car.armour[Side::front] == 0);
  CHECK(battered.drive < whole.drive);
  CHECK(battered.grip < whole.grip);
  CHECK(battered.steering < whole.steering);
  CHECK(car.weapons[0].health < 1);
  CHECK(car.weapons[1].health == 1);
}

TEST_CASE("the stated points to wreck are just enough") {
  Scene scene;
  const content::Catalogue& catalogue = scene.atlas->catalogue();
  Dice dice(4);
  for (int round = 0; round < 100; ++round) {
    sim::Car car = sim::build_car(catalogue, unarmed(catalogue.chassis[dice.below(4)].name));
    sim::take_damage(catalogue, car, static_cast<Side>(dice.below(4)), dice.uniform(0, 50));
    const auto side = static_cast<Side>(dice.below(4));
    sim::take_damage(catalogue, car, side, sim::points_to_wreck(catalogue, car, side) - 0.01);
    CHECK_FALSE(sim::beyond_repair(car));
    sim::take_damage(catalogue, car, side, 0.02);
    CHECK(sim::beyond_repair(car));
  }
}

static sim::Event side_impact(const std::string& rammer, double speed, bool damage = true) {
  Scene scene;
  scene.rules.damage = damage;
  scene.add({{-6, 0}, 0}, speed, unarmed(rammer));
  const sim::Car before = scene.car(scene.add({{}, pi / 2}));
  const sim::Event impact = events_of(scene.play(), EventType::impact).at(0);
  CHECK(scene.car(2).armour[Side::left] ==
        Approx(std::max(0.0, before.armour[Side::left] - *impact.other_damage)));
  return impact;
}

TEST_CASE("an impact does more harm the faster it is and the heavier the other car") {
  const sim::Event even = side_impact("reference", 12);
  CHECK(*even.damage > 0);
  CHECK(*even.other_damage > *even.damage);
  CHECK(*side_impact("reference", 18).other_damage > *even.other_damage);
  CHECK(*side_impact("heavy", 12).other_damage > *even.other_damage);
  CHECK(*side_impact("heavy", 12).damage < *even.damage);
  CHECK(*side_impact("reference", 4).other_damage == 0);
}

TEST_CASE("with damage off, an impact is told and harms nobody") {
  const sim::Event impact = side_impact("heavy", 30, false);
  CHECK(*impact.speed > 25);
  CHECK(*impact.damage + *impact.other_damage == 0);
}

TEST_CASE("a wall at top speed wrecks a car, and nobody gets the kill") {
  Scene scene(square_with_a_wall);
  scene.add({}, 50);
  const auto kills = events_of(scene.play(), EventType::kill);
  REQUIRE(kills.size() == 1);
  CHECK_FALSE(kills[0].other);
  CHECK(scene.car(1).status == sim::Status::wrecked);
}

TEST_CASE("a kill goes to the fatal blow, and the wreck stays in the way") {
  Scene scene;
  scene.add({});
  scene.add({{12, 0}, 0});
  std::vector<sim::Event> kills;
  while (kills.empty() && scene.turn < 40) {
    kills = events_of(scene.play({{{}, {{0, 2}}}}), EventType::kill);
  }
  REQUIRE(kills.size() == 1);
  CHECK(kills[0].car == 2);
  CHECK(kills[0].other == 1);
  scene.car(1).motion.velocity = {15, 0};
  const sim::Outcome outcome = scene.play();
  CHECK(events_of(outcome, EventType::impact).size() == 1);
  CHECK(events_of(outcome, EventType::kill).empty());
}

}  // namespace wreckon::test::damage
