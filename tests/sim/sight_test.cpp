#include "wreckon/sim/sight.hpp"

#include "support/catch.hpp"
#include "support/scene.hpp"

namespace wreckon::sim {
namespace {

/// Car 1 watches, car 2 is in its sight, and car 3 is not.
struct FoggyScene : test::Scene {
  FoggyScene() {
    rules.sight_m = 100;
    for (const double x : {0, 90, 150}) add({{x, 0}, 0});
  }

  View view_of_first() const { return Sight(world, rules).from(eyes); }
  Outcome told(const Outcome& outcome) const {
    return visible_part(outcome, rules, view_of_first(), eyes);
  }

  std::vector<CarId> eyes{1};
};

}  // namespace

TEST_CASE("a view gives the same cars in an area with an index as without") {
  test::Scene scene;
  Dice dice(1);
  for (int i = 0; i < 600; ++i) scene.add({{dice.uniform(-500, 500), dice.uniform(-500, 500)}});
  const sim::Sight sight(scene.world, scene.rules);
  REQUIRE(sight.everything().index != nullptr);
  const sim::View plain{.cars = sight.everything().cars};
  const Aabb area = around({40, -70}, 120);
  CHECK(plain.cars_in(area).size() > 10);
  CHECK(sight.everything().cars_in(area) == plain.cars_in(area));
}

TEST_CASE("a view holds what any of its eyes has in range") {
  FoggyScene scene;
  scene.world.objects = {{.id = 1, .position = {0, 99}}, {.id = 2, .position = {80, 80}}};
  const View alone = scene.view_of_first();
  CHECK(alone.cars.size() == 2);
  CHECK(alone.find(3) == nullptr);
  REQUIRE(alone.objects.size() == 1);
  CHECK(alone.objects[0]->id == 1);

  scene.eyes = {2, 1};
  const View together = scene.view_of_first();
  CHECK(together.cars.size() == 3);
  CHECK(std::ranges::is_sorted(together.cars, {}, &SeenCar::id));
  CHECK(together.objects.size() == 2);
}

TEST_CASE("without fog everything is in view") {
  FoggyScene scene;
  scene.rules.sight_m.reset();
  CHECK(scene.view_of_first().cars.size() == 3);
}

TEST_CASE("a track shows nothing of where a car was before it came into sight") {
  FoggyScene scene;
  scene.car(3).motion = {{{125, 20}, pi}, {-40, 0}};
  const Outcome whole = scene.play();
  const Outcome told = scene.told(whole);

  const Track* track = told.track_of(3);
  REQUIRE(track != nullptr);
  CHECK(length(track->start.position) <= 100);
  for (const Pose& pose : track->poses) CHECK(length(pose.position) <= 100);
  CHECK(track->poses.back() == whole.track_of(3)->poses.back());
}

TEST_CASE("events tell nothing of an unseen car") {
  const FoggyScene scene;
  const Vec2 seen{90, 0};
  const Vec2 unseen{150, 0};

  SECTION("its shot is not told, and its hit has no shooter") {
    const auto told =
        scene
            .told({.events =
                       {{.type = EventType::shot, .car = 3, .other = 2, .at = unseen, .to = seen},
                        {.type = EventType::hit, .car = 3, .other = 2, .at = seen, .damage = 9}}})
            .events;
    REQUIRE(told.size() == 1);
    CHECK(!told[0].car);
    CHECK(told[0].damage == 9);
  }
  SECTION("a shot at it has no target, and the hit is not told") {
    const auto told =
        scene
            .told({.events = {{.type = EventType::shot,
                               .car = 2,
                               .other = 3,
                               .at = seen,
                               .to = unseen,
                               .chance = 0.5},
                              {.type = EventType::hit, .car = 2, .other = 3, .at = unseen}}})
            .events;
    REQUIRE(told.size() == 1);
    CHECK((!told[0].other && !told[0].to && !told[0].chance));
  }
  SECTION("an impact is told from the seen car's side") {
    const auto told = scene
                          .told({.events = {{.type = EventType::impact,
                                             .car = 3,
                                             .other = 2,
                                             .at = seen,
                                             .damage = 1,
                                             .other_damage = 2}}})
                          .events;
    REQUIRE(told.size() == 1);
    CHECK(told[0].car == 2U);
    CHECK(told[0].damage == 2);
    CHECK((!told[0].other && !told[0].other_damage));
  }
  SECTION("its kills have no killer, and waves are news to all") {
    const auto told =
        scene
            .told({.events = {{.type = EventType::kill, .car = 2, .other = 3, .at = seen},
                              {.type = EventType::leader, .car = 3},
                              {.type = EventType::wave, .number = 1}}})
            .events;
    REQUIRE(told.size() == 2);
    CHECK(!told[0].other);
    CHECK(told[1].type == EventType::wave);
  }
}

}  // namespace wreckon::sim
