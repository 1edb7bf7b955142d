#include "support/catch.hpp"
#include "support/fights.hpp"

namespace wreckon::test::objects {

using sim::EventType;
using sim::Mount;
using sim::Side;

constexpr sim::Shot drop{0};

/// Car 1 has dropped the weapon near the origin, and gone.
static Scene with_dropped(const std::string& weapon) {
  Scene scene;
  scene.add({{3, 0}, 0}, 0, carrying(weapon, Mount::rear));
  CHECK(events_of(scene.play({{{}, {drop}}}), EventType::drop).size() == 1);
  scene.car(1).motion.pose.position = {0, 500};
  return scene;
}

TEST_CASE("a mine stays on a straight line, and slides off the line in a hard corner") {
  const auto miss_m = [](double steer) {
    Scene scene;
    scene.add({}, 25, carrying("mines", Mount::rear));
    scene.play({{{steer, 0.2}}});
    const sim::Track line = scene.play({{{steer, 0.2}, {drop}}}).tracks.at(0);
    scene.play({{{steer, 0.2}}});
    const sim::Object& mine = scene.world.objects.at(0);
    CHECK(mine.velocity == Vec2{});
    CHECK(distance(mine.position, line.start.position) > 8);
    double nearest_m = infinity;
    for (std::size_t i = 1; i < line.poses.size(); ++i) {
      const Segment piece{line.poses[i - 1].position, line.poses[i].position};
      nearest_m = std::min(nearest_m, distance(piece, mine.position));
    }
    return nearest_m;
  };
  CHECK(miss_m(0) < 0.01);
  CHECK(miss_m(0.8) > 1);
}

TEST_CASE("no speed carries a car over a mine unharmed") {
  for (int step = 0; step < 20; ++step) {
    Scene scene = with_dropped("mines");
    const double armour = scene.car(scene.add({{-20 - 0.3 * step, 1}, 0}, 50)).armour[Side::front];
    const auto hits = events_of(scene.play(), EventType::hit);
    REQUIRE(hits.size() == 1);
    CHECK(hits[0].car == 1);
    CHECK(hits[0].t == Approx((17 + 0.3 * step) / 50).margin(0.02));
    CHECK(scene.car(2).armour[Side::front] == armour - *hits[0].damage);
    CHECK(scene.world.objects.empty());
  }
}

TEST_CASE("a mine goes off once, under the first car to reach it") {
  Scene scene = with_dropped("mines");
  scene.add({{-25, 0}, 0}, 30);
  scene.add({{-10, 0}, 0}, 30);
  const auto hits = events_of(scene.play(), EventType::hit);
  REQUIRE(hits.size() == 1);
  CHECK(hits[0].other == 3);
}

TEST_CASE("a mine that is passed by lies there until its time is up") {
  Scene scene = with_dropped("mines");
  scene.add({{-20, 2}, 0}, 40);
  CHECK(scene.play().events.empty());
  const int turns_left = scene.world.objects.at(0).turns_left.value();
  for (int turn = 0; turn < turns_left; ++turn) scene.play();
  CHECK(scene.world.objects.empty());
}

TEST_CASE("a mine spares its own car only in the turn of the drop") {
  Scene scene;
  scene.add({}, 0, carrying("mines", Mount::rear));
  CHECK(events_of(scene.play({{{0, -1}, {drop}}}), EventType::hit).empty());
  CHECK(events_of(scene.play({{{0, -1}}}), EventType::hit).size() == 1);
}

TEST_CASE("spikes go under the armour to the tyres") {
  Scene scene = with_dropped("spikes");
  const auto armour = scene.car(scene.add({{-10, 0}, 0}, 20)).armour;
  scene.play();
  CHECK(scene.car(2).health.tyres == Approx(0.5));
  CHECK(scene.car(2).armour == armour);
}

TEST_CASE("oil does no damage, takes away grip and stays") {
  const auto speed_after_braking = [](double y) {
    Scene scene = with_dropped("oil");
    scene.add({{-5, y}, 0}, 8);
    CHECK(scene.play({{}, {{0, -1}}}).events.empty());
    CHECK(scene.world.objects.size() == 1);
    return scene.car(2).speed();
  };
  CHECK(speed_after_braking(0) > speed_after_braking(20) + 1);
}

TEST_CASE("a wall stops a sliding mine") {
  Scene scene(square_with_a_wall);
  scene.add({{12, 0}, 0}, 30, carrying("mines", Mount::rear));
  scene.play({{{}, {drop}}});
  CHECK(scene.world.objects.at(0).position.x == Approx(19).margin(0.1));
  CHECK(scene.world.objects.at(0).velocity == Vec2{});
}

}  // namespace wreckon::test::objects
