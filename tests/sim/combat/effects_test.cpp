#include "support/catch.hpp"
#include "support/fights.hpp"
#include "wreckon/sim/damage.hpp"

namespace wreckon::test::effects {

using sim::EventType;
using sim::Mount;
using sim::Side;

constexpr sim::Shot at_car_2{0, 2};

/// No shot misses, and there is one more weapon, called "new".
static Scene with_weapon(const std::string& keys, std::string_view map = open_plain) {
  return Scene(atlas_with(map, R"({"weapons": {"new": {"mass_kg": 9, "ammo": 9, )" + keys + R"(}},
      "formulas": {"hit": {"best_chance": 1, "lost_at_full_range": 0, "lost_on_a_point_target": 0,
                           "lost_without_gunnery": 0}}})"));
}

static Scene with_gun(const std::string& effects, std::string_view map = open_plain) {
  Scene scene =
      with_weapon(R"("delivery": "aimed", "range_m": 99, "accuracy": 1, )" + effects, map);
  scene.add({}, 0, carrying("new"));
  scene.add({{15, 0}, 0});
  return scene;
}

static double armour_lost(Scene& scene, CarId id) {
  double lost = 0;
  for (const Side side : {Side::front, Side::left, Side::rear, Side::right}) {
    lost += scene.atlas->catalogue().chassis[scene.car(id).chassis].armour[side] -
            scene.car(id).armour[side];
  }
  return lost;
}

static bool can_shoot(Scene& scene, CarId id) {
  return std::ranges::any_of(
      sim::possible_shots(scene.setting(), scene.seen_by(id).view, scene.car(id), {}),
      [](const sim::ShotChance& each) { return each.shot.target.has_value(); });
}

TEST_CASE("an arc is as wide as the catalogue says, and a turret's has no gap") {
  const int width_deg = GENERATE(10, 90, 200, 360);
  const auto atlas = with_weapon(R"("kind": "gun", "damage": 1, "range_m": 99, "accuracy": 1,
      "mounts": ["roof"], "arc_deg": )" +
                                 std::to_string(width_deg))
                         .atlas;
  for (int bearing_deg = -180; bearing_deg <= 180; bearing_deg += 4) {
    Scene scene(atlas);
    scene.add({}, 0, carrying("new", Mount::roof));
    scene.add({direction(bearing_deg * pi / 180) * 30});
    CHECK(can_shoot(scene, 1) == (2 * std::abs(bearing_deg) <= width_deg));
  }
}

TEST_CASE("a weapon on the roof is worn from every side, and more slowly") {
  Scene scene;
  sim::Car& car = scene.car(
      scene.add({}, 0, {.weapons = {{{"turret", Mount::roof}, {"light_gun", Mount::left}}}}));
  sim::take_damage(scene.atlas->catalogue(), car, Side::left, car.armour[Side::left] + 8);
  CHECK(car.weapons[1].health == Approx(0.9));
  CHECK(car.weapons[0].health == Approx(0.95));
}

TEST_CASE("a fire burns on for its turns, and its kill is the shooter's") {
  Scene scene = with_gun(R"("effects": [{"effect": "burn", "points": 5, "turns": 3}])");
  scene.play({{{}, {at_car_2}}});
  CHECK(armour_lost(scene, 2) == 0);
  SECTION("it goes out") {
    for (int turn = 0; turn < 5; ++turn) scene.play();
    CHECK(armour_lost(scene, 2) == 15);
    CHECK(!scene.car(2).fire);
  }
  SECTION("a second hit renews it, and does not double it") {
    scene.play({{{}, {at_car_2}}});
    for (int turn = 0; turn < 5; ++turn) scene.play();
    CHECK(armour_lost(scene, 2) == 20);
  }
  SECTION("a repair puts it out") {
    sim::repair(scene.atlas->catalogue(), scene.car(2), 0.1);
    CHECK(scene.play().events.empty());
  }
  SECTION("it kills") {
    scene.car(2).armour = {};
    scene.car(2).health.driver = 0.01;
    CHECK(events_of(scene.play(), EventType::kill).at(0).other == 1);
  }
}

TEST_CASE("a blast fades with distance, spares no team-mate, and stops at a wall") {
  Scene scene = with_gun(R"("effects": [{"effect": "blast", "points": 20, "radius_m": 10}])",
                         square_with_a_wall);
  const CarId mate = scene.add({{12.75, 5.9}, 0});
  scene.car(mate).team = 1;
  const CarId beyond_the_wall = scene.add({{22.2, 0}, pi / 2});
  const sim::Outcome outcome = scene.play({{{}, {at_car_2}}});
  CHECK(events_of(outcome, EventType::blast).at(0).radius == 10);
  CHECK(armour_lost(scene, 2) == 20);
  CHECK(armour_lost(scene, mate) == Approx(10));
  CHECK(armour_lost(scene, beyond_the_wall) == 0);
  CHECK(armour_lost(scene, 1) == 0);
}

TEST_CASE("with damage off, no effect does harm") {
  Scene scene = with_gun(R"("effects": [{"effect": "blast", "points": 20, "radius_m": 30},
      {"effect": "burn", "points": 5, "turns": 3}, {"effect": "puncture", "points": 9}])");
  scene.rules.damage = false;
  scene.play({{{}, {at_car_2}}});
  scene.play();
  CHECK(armour_lost(scene, 1) + armour_lost(scene, 2) == 0);
  CHECK(scene.car(2).health.tyres == 1);
}

TEST_CASE("smoke blocks aim both ways, from the next turn until it clears") {
  Scene scene;
  scene.add({}, 0, {.weapons = {{{"smoke", Mount::rear}, {"light_gun", Mount::rear}}}});
  scene.add({{-30, 0}, 0});
  CHECK(events_of(scene.play({{{}, {{0}}}, {{}, {{0, 1}}}}), EventType::shot).size() == 1);
  while (!scene.world.objects.empty()) {
    CHECK(!can_shoot(scene, 1));
    CHECK(!can_shoot(scene, 2));
    CHECK(scene.play({{}, {{}, {{0, 1}}}}).events.empty());
  }
  CHECK(scene.turn > 3);
  CHECK(can_shoot(scene, 2));
}

TEST_CASE("in fog, smoke hides cars, their tracks and mines, but not itself") {
  Scene scene;
  scene.rules.sight_m = 100;
  scene.add({});
  scene.add({{40, 0}, 0}, 10);
  scene.add({{0, 40}, 0});
  const ObjectId cloud = lay(scene.atlas->catalogue(), scene.world, "smoke", {20, 0}).id;
  lay(scene.atlas->catalogue(), scene.world, "mines", {30, 0});
  const sim::Outcome outcome = scene.play();
  const std::array<CarId, 1> eyes{1};
  const sim::View view = sim::Sight(scene.world, scene.rules).from(eyes);
  CHECK(view.find(2) == nullptr);
  CHECK(view.find(3) != nullptr);
  REQUIRE(view.objects.size() == 1);
  CHECK(view.objects[0]->id == cloud);
  CHECK(sim::visible_part(outcome, scene.rules, view, eyes).tracks.empty());
}

TEST_CASE("an aimed weapon leaves its area effects where it hits") {
  Scene scene = with_gun(R"("radius_m": 9, "lasts_turns": 9,
      "effects": [{"effect": "damage", "points": 3}, {"effect": "slow", "speed": 0.05}])");
  scene.play({{{}, {at_car_2}}});
  REQUIRE(scene.world.objects.size() == 1);
  scene.play({{}, {{0, 1}}});
  CHECK(scene.car(2).speed() < 3);
  CHECK(armour_lost(scene, 2) == 3);
}

TEST_CASE("an object that is not used up acts on each car in each turn") {
  Scene scene = with_weapon(R"("delivery": "dropped", "radius_m": 9, "lasts_turns": 9,
      "single_use": false, "effects": [{"effect": "damage", "points": 2}])");
  scene.add({{0, 3}, 0});
  scene.add({{0, -3}, 0});
  lay(scene.atlas->catalogue(), scene.world, "new", {});
  scene.play();
  scene.play();
  CHECK(armour_lost(scene, 1) == 4);
  CHECK(armour_lost(scene, 2) == 4);
}

TEST_CASE("a pickup serves the first car to touch it") {
  Scene scene;
  scene.add({{-10, 0}, 0}, 20);
  scene.car(1).armour[Side::front] = 0;
  scene.car(1).weapons[0].ammo = 0;
  scene.world.add(
      sim::Object{.radius_m = 1, .single_use = true, .effects = {.repair = 0.5, .rearm = 0.5}});
  CHECK(events_of(scene.play(), EventType::touch).at(0).car == 1);
  CHECK(scene.car(1).armour[Side::front] == 30);
  CHECK(scene.car(1).weapons[0].ammo == 30);
  CHECK(scene.world.objects.empty());
}

TEST_CASE("a carried object goes with its car, and falls from a wreck") {
  Scene scene;
  scene.add({}, 20);
  scene.world.add(sim::Object{.carrier = 1, .radius_m = 1});
  CHECK(scene.play().events.empty());
  CHECK(scene.world.objects[0].position == scene.car(1).position());
  scene.car(1).status = sim::Status::wrecked;
  scene.play();
  CHECK(!scene.world.objects[0].carrier);
}

TEST_CASE("the catalogue sets the constants of damage and impacts") {
  const Scene scene(atlas_with(open_plain, R"({"formulas": {"impact": {"harmless_jolt": 9},
      "damage": {"engine_points": 40, "driver_points": 40}}})"));
  const content::Catalogue& catalogue = scene.atlas->catalogue();
  CHECK(sim::impact_damage(catalogue, 10, 1200, infinity, Side::left) == 5);
  CHECK(sim::points_to_wreck(catalogue, sim::build_car(catalogue, {}), Side::front) == 60 + 80);
}

}  // namespace wreckon::test::effects
