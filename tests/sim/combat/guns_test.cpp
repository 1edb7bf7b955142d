#include "support/catch.hpp"
#include "support/fights.hpp"
#include "wreckon/core/refusal.hpp"
#include "wreckon/sim/gunnery.hpp"

namespace wreckon::test::guns {

using sim::EventType;
using sim::Mount;
using sim::Side;

static std::vector<sim::ShotChance> shots_of(Scene& scene, CarId car, sim::Move move = {}) {
  return sim::possible_shots(scene.setting(), scene.seen_by(car).view, scene.car(car), move);
}

/// Why the attempt is refused, or nothing.
template <class Attempt>
static std::string refusal_from(Attempt attempt) {
  try {
    attempt();
  } catch (const Refusal& refusal) {
    return refusal.what();
  }
  return "";
}

static std::string refusal_of(Scene& scene, const std::vector<sim::Shot>& shots) {
  return refusal_from(
      [&] { sim::check_shots(scene.setting(), scene.seen_by(1).view, scene.car(1), shots); });
}

static Scene gun_and_target(const std::string& gun = "light_gun") {
  Scene scene;
  scene.add({}, 0, carrying(gun));
  scene.add({{30, 0}, 0}, 0, unarmed());
  return scene;
}

TEST_CASE("each mount covers its own quarter of the compass") {
  for (const Mount mount : {Mount::front, Mount::left, Mount::rear, Mount::right}) {
    for (const double off_axis : {-46.0, -44.0, 0.0, 44.0, 46.0, 180.0}) {
      Scene scene;
      scene.add({{}, 0.7}, 0, carrying("light_gun", mount));
      scene.add({direction(0.7 + static_cast<int>(mount) * pi / 2 + off_axis * pi / 180) * 30});
      CHECK(shots_of(scene, 1).size() == (std::abs(off_axis) < 45 ? 1 : 0));
    }
  }
}

TEST_CASE("everything that should make a shot harder does") {
  const auto chance_after = [](auto change, sim::Move move = {}) {
    Scene scene = gun_and_target();
    scene.car(1).motion.velocity = scene.car(2).motion.velocity = {15, 0};
    scene.car(2).motion.pose.heading = pi / 2;
    change(scene.car(1), scene.car(2));
    return shots_of(scene, 1, move).at(0).chance;
  };
  using Car = sim::Car;
  const double plain = chance_after([](Car&, Car&) {});
  CHECK(plain == Approx(0.95 * (1 - 0.8 * 30 / 70) * (1 - 0.4 * 0.4)));
  CHECK(chance_after([](Car&, Car& target) { target.motion.pose.position.x = 60; }) < plain);
  CHECK(chance_after([](Car&, Car& target) { target.motion.velocity.y = 14; }) ==
        Approx(plain / 2));
  CHECK(chance_after([](Car&, Car& target) { target.motion.pose.heading = 0; }) < plain);
  CHECK(chance_after([](Car&, Car& target) { target.chassis = 1; }) < plain);
  CHECK(chance_after([](Car&, Car&) {}, {1, 0}) == Approx(plain * 0.65));
  CHECK(chance_after([](Car& own, Car&) { own.health.driver = 0.5; }) < plain);
  CHECK(chance_after([](Car& own, Car&) { own.weapons[0].health = 0.5; }) < plain);
}

TEST_CASE("a better gunner hits more often") {
  Scene scene = gun_and_target();
  content::Catalogue catalogue = scene.atlas->catalogue();
  const sim::Car& car = scene.car(1);
  const auto chance = [&] {
    return sim::hit_chance(catalogue, car, car.weapons[0], 2, {30, 0, 2});
  };
  const double before = chance();
  catalogue.drivers[car.driver].gunnery = 1;
  CHECK(chance() > before);
}

TEST_CASE("sustained fire on one target builds up, and a pause loses it") {
  Scene scene = gun_and_target();
  scene.rules.damage = false;
  const double first = shots_of(scene, 1).at(0).chance;
  for (int turn = 0; turn < 5; ++turn) scene.play({{{}, {{0, 2}}}});
  CHECK(shots_of(scene, 1).at(0).chance == Approx(1.3 * first));
  scene.play();
  CHECK(shots_of(scene, 1).at(0).chance == Approx(first));
}

TEST_CASE("a gun spends a round, waits for its reload and runs dry") {
  Scene scene = gun_and_target("heavy_gun");
  scene.car(1).weapons[0].ammo = 3;
  std::vector<std::size_t> fired(7);
  for (std::size_t& shots : fired)
    shots = events_of(scene.play({{{}, {{0, 2}, {0, 2}}}}), EventType::shot).size();
  CHECK(fired == std::vector<std::size_t>{1, 0, 1, 0, 1, 0, 0});
}

TEST_CASE("the dice use the stated chance") {
  Scene scene = gun_and_target();
  scene.rules.damage = false;
  constexpr int rounds = 3000;
  scene.car(1).weapons[0].ammo = rounds;
  for (const double range_m : {8.0, 35.0, 68.0}) {
    scene.car(2).motion.pose.position.x = range_m;
    double stated = 0;
    double told = 0;
    std::size_t hits = 0;
    for (int round = 0; round < rounds / 3; ++round) {
      stated += shots_of(scene, 1).at(0).chance;
      const sim::Outcome outcome = scene.play({{{}, {{0, 2}}}});
      told += *outcome.events.at(0).chance;
      hits += events_of(outcome, EventType::hit).size();
    }
    CHECK(told == stated);
    CHECK(static_cast<double>(hits) == Approx(stated).margin(50));
  }
}

TEST_CASE("shots are simultaneous, so two cars can wreck each other") {
  bool both_wrecked = false;
  for (std::uint64_t seed = 1; seed <= 10; ++seed) {
    Scene scene;
    scene.seed = seed;
    scene.add({});
    scene.add({{8, 0}, pi});
    for (sim::Car& car : scene.world.cars) car.armour = {}, car.health.engine = 0.01;
    const sim::Outcome outcome = scene.play({{{}, {{0, 2}}}, {{}, {{0, 1}}}});
    CHECK(events_of(outcome, EventType::shot).size() == 2);
    both_wrecked |= events_of(outcome, EventType::kill).size() == 2;
  }
  CHECK(both_wrecked);
}

TEST_CASE("a shot that cannot be taken is refused with its cause, and ignored by the turn") {
  Scene scene(square_with_a_wall);
  scene.add({{0, 30}, 0});
  scene.add({{40, 30}, 0});
  std::vector<sim::Shot> shots{{0, 2}};
  REQUIRE(refusal_of(scene, shots).empty());
  sim::Car& target = scene.car(2);
  std::string cause;
  SECTION("wall") {
    scene.car(1).motion.pose.position.y = target.motion.pose.position.y = 0;
    cause = "wall";
  }
  SECTION("car") { scene.add({{20, 30}, 0}), cause = "another car"; }
  SECTION("range") { target.motion.pose.position.x = 80, cause = "range"; }
  SECTION("arc") { target.motion.pose.position.x = -40, cause = "arc"; }
  SECTION("team-mate") { target.team = 1, cause = "own team"; }
  SECTION("finished target") { target.status = sim::Status::finished, cause = "out of the fight"; }
  SECTION("dormant target") { target.dormant = true, cause = "cannot fire"; }
  SECTION("finished shooter") { scene.car(1).status = sim::Status::finished, cause = "the fight"; }
  SECTION("destroyed") { scene.car(1).weapons[0].health = 0, cause = "destroyed"; }
  SECTION("no such weapon") { shots = {{7, 2}}, cause = "no such weapon"; }
  SECTION("no such target") { shots = {{0, 9}}, cause = "no such target"; }
  SECTION("no target") { shots = {{0}}, cause = "needs a target"; }
  SECTION("an aimed mine") { shots = {{1, 2}}, cause = "takes no target"; }
  CHECK(refusal_of(scene, shots).find(cause) != std::string::npos);
  CHECK(scene.play({{{}, shots}}).events.empty());
}

TEST_CASE("a target in the fog is refused in the same words as one that does not exist") {
  Scene scene = gun_and_target();
  scene.rules.sight_m = 10;
  CHECK_FALSE(refusal_of(scene, {{0, 2}}).empty());
  CHECK(refusal_of(scene, {{0, 2}}) == refusal_of(scene, {{0, 9}}));
}

TEST_CASE("a loadout is checked against the catalogue") {
  const Scene scene;
  const content::Catalogue& catalogue = scene.atlas->catalogue();
  const sim::Car car = sim::build_car(catalogue, carrying("rocket", Mount::left));
  REQUIRE(car.weapons.size() == 1);
  CHECK(car.weapons[0].mount == Mount::left);
  CHECK(car.weapons[0].ammo == catalogue.weapons[catalogue.weapon_named("rocket")].ammo);

  content::Loadout overloaded = carrying("rocket");
  overloaded.weapons->push_back({"rocket"});
  const auto refused_for = [&](const content::Loadout& loadout, std::string_view cause) {
    return refusal_from([&] { sim::build_car(catalogue, loadout); }).find(cause) !=
           std::string::npos;
  };
  CHECK(refused_for(overloaded, "carries at most 220 kg"));
  CHECK(refused_for(carrying("laser"), "laser"));
  CHECK(refused_for(carrying("mines"), "rear"));
}

}  // namespace wreckon::test::guns
