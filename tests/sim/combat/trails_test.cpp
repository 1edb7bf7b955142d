#include "wreckon/sim/trails.hpp"

#include "support/catch.hpp"
#include "support/fights.hpp"

namespace wreckon::test::trails {

static Scene light_cycles(std::string_view map = open_plain) {
  Scene scene(map);
  scene.rules = {.damage = false, .min_speed = 10, .max_speed = 10};
  return scene;
}

/// Plays until a car goes out, or for ten turns, and gives the kills.
static std::vector<sim::Event> ride(Scene& scene, const std::vector<sim::Orders>& orders = {}) {
  std::vector<sim::Event> kills;
  for (int turn = 0; turn < 10 && kills.empty(); ++turn) {
    sim::Outcome outcome = scene.play(orders);
    sim::lay_trails(scene.setting(), scene.world, outcome);
    kills = events_of(outcome, sim::EventType::kill);
    for (const sim::Track& track : outcome.tracks) {
      CHECK(distance(track.poses.back().position, scene.car(track.car).position()) < 1e-6);
    }
  }
  return kills;
}

TEST_CASE("a car cannot stop, and its trail follows its tail") {
  Scene scene = light_cycles();
  scene.add({}, 10);
  CHECK(ride(scene, {{{0, -1}}}).empty());
  CHECK(scene.car(1).position().x == Approx(100).margin(0.5));
  CHECK(scene.world.trails.at(0).points.front() == Vec2{-2.25, 0});
  CHECK(distance(scene.world.trails.at(0).points.back(), sim::tail_of(scene.body(1))) < 1e-6);
}

TEST_CASE("a car that meets a trail is out there and then") {
  Scene scene = light_cycles();
  scene.add({{0, 0}, 0}, 10);
  scene.add({{10, -27.25}, pi / 2}, 10);
  const auto kills = ride(scene);
  REQUIRE(kills.size() == 1);
  CHECK(kills[0].car == 2);
  CHECK(kills[0].other == 1);
  CHECK(kills[0].t == Approx(0.5).margin(0.05));
  CHECK(scene.car(2).position().y == Approx(-2.25).margin(0.4));
}

TEST_CASE("a trail is solid in the turn in which it is laid, and not before") {
  Scene scene = light_cycles();
  scene.add({{0, 0}, 0}, 10);
  SECTION("crossing behind") {
    scene.add({{1, -10}, pi / 2}, 10);
    CHECK(ride(scene).at(0).car == 2);
    CHECK(scene.turn == 2);
  }
  SECTION("crossing ahead") {
    scene.add({{9, 0}, pi / 2}, 10);
    CHECK(ride(scene).at(0).car == 1);
    CHECK(scene.car(2).active());
  }
}

TEST_CASE("a car that goes round in a circle meets its own trail") {
  Scene scene = light_cycles();
  scene.add({}, 10);
  const auto kills = ride(scene, {{{0.7, 0}}});
  REQUIRE(kills.size() == 1);
  CHECK_FALSE(kills[0].other);
  CHECK(scene.turn > 5);
}

TEST_CASE("the lightest brush with a wall puts a car out") {
  Scene scene = light_cycles(empty_square);
  scene.add({{-50, 98.9}, 0.005}, 10);
  CHECK(ride(scene).size() == 1);
}

TEST_CASE("cars that meet head on are both out") {
  Scene scene = light_cycles();
  scene.add({{-17, 0}, 0}, 10);
  scene.add({{17, 0.5}, pi}, 10);
  CHECK(ride(scene).size() == 2);
}

}  // namespace wreckon::test::trails
