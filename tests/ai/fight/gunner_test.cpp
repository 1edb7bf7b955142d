#include "wreckon/ai/gunner.hpp"

#include <boost/algorithm/string/replace.hpp>

#include "support/catch.hpp"
#include "support/fights.hpp"
#include "wreckon/content/load.hpp"

namespace wreckon::test::gunner {

static std::optional<CarId> target_of(Scene& scene) {
  const auto shots = ai::choose_shots(scene.seen_by(1), {});
  return shots.empty() ? std::nullopt : shots[0].target;
}

TEST_CASE("a gunner takes the likelier shot, unless the other would finish a car") {
  Scene scene;
  scene.add({});
  scene.add({{40, 20}, 0.5});
  scene.add({{20, -10}, -0.5});
  CHECK(target_of(scene) == 3);
  scene.car(2).armour = {};
  scene.car(2).health.engine = 0.1;
  CHECK(target_of(scene) == 2);
}

TEST_CASE("a gunner holds fire on a hopeless shot, which a rookie takes") {
  for (const std::string driver : {"ace", "rookie"}) {
    Scene scene;
    scene.add({}, 0, {}, driver);
    scene.add({{65, 0}, pi / 2}, 30);
    CHECK(target_of(scene).has_value() == (driver == "rookie"));
  }
}

TEST_CASE("no gunner fires at a team-mate, through one, through a wall or out of arc") {
  Scene scene(square_with_a_wall);
  scene.add({{0, 30}, 0}, 0, {}, GENERATE("ace", "rookie"));
  scene.add({{30, 30}, 0});
  REQUIRE(target_of(scene) == 2);
  SECTION("at") { scene.car(2).team = 1; }
  SECTION("through") { scene.car(scene.add({{15, 30.5}, 0})).team = 1; }
  SECTION("wall") { scene.car(1).motion.pose.position.y = scene.car(2).motion.pose.position.y = 0; }
  SECTION("arc") { scene.car(2).motion.pose.position = {0, 60}; }
  SECTION("wreck") { scene.car(2).status = sim::Status::wrecked; }
  CHECK_FALSE(target_of(scene));
}

TEST_CASE("each gun finds its own target") {
  Scene scene;
  scene.add({}, 0, {.chassis = "heavy"});
  scene.add({{0, 20}, 0});
  scene.add({{0, -20}, 0});
  const auto shots = ai::choose_shots(scene.seen_by(1), {});
  REQUIRE(shots.size() == 2);
  CHECK(shots[0].target == 2);
  CHECK(shots[1].target == 3);
}

TEST_CASE("a gunner drops a mine only for an enemy close behind, and not in a hard corner") {
  Scene scene;
  scene.add({}, 20, carrying("mines", sim::Mount::rear), GENERATE("ace", "rookie"));
  scene.add({{-18, 0}, 0}, 20);
  sim::Move move;
  REQUIRE(ai::choose_shots(scene.seen_by(1), move).size() == 1);
  SECTION("far behind") { scene.car(2).motion.pose.position.x = -60; }
  SECTION("alongside") { scene.car(2).motion.pose.position = {0, 10}; }
  SECTION("a team-mate") { scene.car(2).team = 1; }
  SECTION("a team-mate nearer") { scene.car(scene.add({{-9, 0}, 0}, 20)).team = 1; }
  SECTION("turning in") { move.steer = 0.8; }
  SECTION("already cornering") { scene.car(1).motion.spin = 0.4; }
  SECTION("at walking pace") { scene.car(1).motion.velocity = {3, 0}; }
  SECTION("not following") { scene.car(2).motion.velocity = {0, 20}; }
  SECTION("reversing") { scene.car(1).motion.velocity = {-5, 0}; }
  CHECK(ai::choose_shots(scene.seen_by(1), move).empty());
}

TEST_CASE("a gunner screens off an enemy on its tail, but not one that it can answer") {
  const bool has_rear_gun = GENERATE(false, true);
  content::Loadout loadout = carrying("smoke", sim::Mount::rear);
  if (has_rear_gun) loadout.weapons->push_back({"light_gun", sim::Mount::rear});
  Scene scene;
  scene.add({}, 10, loadout);
  scene.add({{-30, 0}, 0}, 10);
  const auto shots = ai::choose_shots(scene.seen_by(1), {});
  REQUIRE(shots.size() == 1);
  CHECK(shots[0].weapon == (has_rear_gun ? 1 : 0));
}

TEST_CASE("a gunner aims a blast at a crowd, and keeps it from a team-mate that it would wreck") {
  Scene scene;
  scene.add({}, 0, carrying("rocket"));
  scene.add({{40, -15}, 0});
  scene.add({{41, 15}, 0});
  const CarId neighbour = scene.add({{41, 17.5}, 0});
  CHECK(target_of(scene) != 2);
  scene.car(2).status = sim::Status::wrecked;
  scene.car(neighbour).team = 1;
  scene.car(neighbour).armour = {};
  scene.car(neighbour).health.driver = 0.1;
  CHECK(!target_of(scene));
}

TEST_CASE("the names of weapons mean nothing to a driver") {
  std::string text = content::load_catalogue()->source;
  for (const auto& [a, b] : {std::pair("\"light_gun\"", "\"smoke\""), {"\"mines\"", "\"oil\""}}) {
    boost::replace_all(text, a, "?");
    boost::replace_all(text, b, a);
    boost::replace_all(text, "?", b);
  }
  boost::replace_all(text, R"("effect": "light_gun")", R"("effect": "smoke")");
  const auto ends_of = [](const std::shared_ptr<const content::Catalogue>& catalogue) {
    auto match =
        game::Match::create(std::make_shared<const nav::Atlas>(content::load_map("pit"), catalogue),
                            {.cars = 4, .chassis = {"reference", "light"}}, 3);
    play_out(match);
    return std::pair(match.turn(), match.world().cars[0].motion);
  };
  CHECK(ends_of(content::read_catalogue(text, "swapped.json")) ==
        ends_of(content::load_catalogue()));
}

}  // namespace wreckon::test::gunner
