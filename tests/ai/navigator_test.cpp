#include "wreckon/ai/navigator.hpp"

#include "game/state.hpp"
#include "support/catch.hpp"
#include "support/scene.hpp"
#include "support/stranding.hpp"
#include "wreckon/nav/fields.hpp"

namespace wreckon::ai::navigator_tests {
namespace {

constexpr std::string_view walled_halves = R"({"format": 1, "bounds": [-100, -100, 100, 100],
    "obstacles": [{"rectangle": [-2, -100, 2, 40]}]})";
constexpr std::string_view circuit_with_a_pen = R"({"format": 1, "bounds": [-100, -100, 100, 100],
    "paths": {"main": {"loop": true, "waypoints": [[-60, -60], [60, -60], [60, 60], [-60, 60]]}},
    "obstacles": [{"rectangle": [-8, -41, 8, -40]}, {"rectangle": [-8, -30, 8, -29]},
                  {"rectangle": [-9, -41, -8, -29]}, {"rectangle": [8, -41, 9, -29]}]})";

/// The first car of a scene, driven by a navigator.
struct Trip {
  Trip(std::string_view map, Pose start, double speed = 0)
      : scene(map), id(scene.add(start, speed)) {}

  sim::Car& car() { return scene.car(id); }
  bool undamaged() { return car().armour[sim::Side::front] == full_armour; }

  /// Whether it comes to rest within reach of the target in time.
  bool reaches(const Target& target, int turns) {
    for (int turn = 0; turn < turns; ++turn) {
      scene.play({{navigate(scene.seen_by(id), navigator, target)}});
      if (distance(car().position(), target.position) <= target.radius_m && car().speed() < 0.2)
        return true;
    }
    return false;
  }

  test::Scene scene;
  CarId id;
  Navigator navigator;
  double full_armour = car().armour[sim::Side::front];
};

game::Match race_with_a_pen(int players) {
  game::Match match = game::Match::create(
      test::atlas_from(circuit_with_a_pen),
      {.mode = game::Mode::race, .cars = 2, .players = players, .armed = false}, 1);
  if (players > 0) match.start();
  return match;
}

}  // namespace

TEST_CASE("a car drives round a long wall and stops at its target") {
  Trip trip(walled_halves, {{-20, -60}, 0});
  CHECK(trip.reaches({.position = {20, -60}, .stop = true}, 40));
  CHECK(trip.undamaged());
}

TEST_CASE("a car finds the gap in a line of wrecks and stopped cars") {
  Trip trip(test::empty_square, {{-15, 0}, 0});
  for (int i = -3; i <= 3; ++i) {
    const CarId blocker = trip.scene.add({{0, i * 5.0}, pi / 2});
    if (i % 2 == 0) trip.scene.car(blocker).status = sim::Status::wrecked;
  }
  CHECK(trip.reaches({.position = {20, 0}, .stop = true}, 30));
  CHECK(trip.undamaged());
}

TEST_CASE("a car arrives with the heading that was asked for") {
  Trip trip(test::empty_square, {{-60, 0}, 0}, 20);
  REQUIRE(trip.reaches({.position = {0, 0}, .heading = pi, .radius_m = 1.5, .stop = true}, 30));
  CHECK(std::abs(wrap_angle(trip.car().motion.pose.heading - pi)) < 0.5);
}

TEST_CASE("a car keeps between a road's walls on the long way round") {
  Trip trip(R"({"format": 1, "paths": {"ring": {"loop": true, "walls": true, "width": 12,
      "waypoints": [[0, 0], [500, 0], [500, 60], [0, 60]]}}})",
            {{250, 0}, 0});
  CHECK(trip.reaches({.position = {250, 60}, .stop = true}, 70));
  CHECK(trip.undamaged());
}

TEST_CASE("a car finds its way across the seams of a repeating map, 1,000 km out") {
  Trip trip(R"({"format": 1, "repeat": [100, 100], "obstacles": [{"rectangle": [-5, 20, 5, 80]}]})",
            {{1e6 - 20, 50}, 0});
  CHECK(trip.reaches({.position = {1e6 + 130, 50}, .stop = true}, 40));
}

TEST_CASE("a car that is making progress is left to its driver") {
  Trip trip(test::open_plain, {}, 0);
  for (int turn = 0; turn < 10; ++turn) {
    const Target ahead{trip.car().position() + Vec2{20, 0}, 0};
    REQUIRE_FALSE(recover(trip.scene.seen_by(trip.id), trip.navigator, ahead));
    trip.scene.play({{{0, 1}}});
  }
}

TEST_CASE("a car that keeps bouncing back is stuck, though it never stands still") {
  Trip trip(test::open_plain, {}, 6);
  const Target ahead{{30, 0}, 0};
  int turns = 0;
  for (; turns < 10 && !recover(trip.scene.seen_by(trip.id), trip.navigator, ahead); ++turns) {
    trip.car().motion.pose.position.x = turns % 2 == 0 ? 4 : 0;
    ++trip.scene.turn;
  }
  CHECK(turns == 4);
}

TEST_CASE("stranded cars are soon back on the path, whatever is saved, restored or forgotten") {
  const test::Clutter clutter(0);
  Dice dice(1);
  for (int car = 0; car < 24; ++car) {
    game::Match match = test::stranded(clutter, test::Plight(car % 4), car);
    game::Match twin = match;
    while (!test::is_back_on_the_path(match)) {
      CAPTURE(car);
      REQUIRE(match.turn() <= 20);
      match.advance({});
      if (dice.chance(0.5)) clutter.atlas->fields().empty_caches();
      twin = game::Match::restore(clutter.atlas, twin.save());
      twin.advance({});
      REQUIRE(twin.hash() == match.hash());
    }
  }
}

TEST_CASE("a car that is shut in retires after ten failures, with an event") {
  game::Match match = race_with_a_pen(0);
  match.state().world.cars[0].motion = {{{0, -35}, 0}};
  const auto retires = [](const sim::Event& event) { return event.type == sim::EventType::retire; };
  while (std::ranges::none_of(match.advance({}).events, retires)) REQUIRE(match.turn() < 30);
  CHECK(match.turn() > 10);
  CHECK(match.world().cars[0].status == sim::Status::retired);
  CHECK(match.world().cars[1].active());
}

TEST_CASE(
    "a player's car passes its via points in order, skips one shut in, and waits at the last") {
  game::Match match = race_with_a_pen(1);
  match.state().world.cars[0].motion = {{{-30, -80}, pi}};
  const std::vector<Vec2> via{{30, -80}, {0, -35}, {30, 0}, {-30, 10}};
  match.advance({.orders = {{.car = 1, .via = via}}});
  std::vector<double> nearest_m(via.size(), infinity);
  for (int turn = 0; turn < 60; ++turn) {
    const std::size_t next = via.size() - match.via(1).size();
    const Vec2 before = match.world().cars[0].position();
    match.advance({});
    const Segment driven{before, match.world().cars[0].position()};
    nearest_m[next] = std::min(nearest_m[next], distance(driven, via[next]));
  }
  CHECK(nearest_m[0] < 5);
  CHECK(nearest_m[1] < 15);
  CHECK(nearest_m[2] < 5);
  const sim::Car& car = match.world().cars[0];
  CHECK(car.active());
  CHECK(distance(car.position(), via.back()) < 2.5);
  CHECK(car.speed() < 0.2);

  match.advance({.orders = {{.car = 1, .move = sim::Move{0, 1}}}});
  CHECK(match.via(1).empty());
}

}  // namespace wreckon::ai::navigator_tests
