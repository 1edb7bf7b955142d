#include "wreckon/ai/pilot.hpp"

#include "support/catch.hpp"
#include "support/scene.hpp"

using namespace wreckon;

namespace {

struct Errand {
  CarId car = 0;
  Vec2 point;
  double speed = infinity;
};

struct ErrandLog {
  int impacts = 0;
  double nearest_m = infinity;  ///< that the first errand's car came to its point
};

/// Sends cars on their errands. The others coast.
ErrandLog run_errands(test::Scene& scene, const std::vector<Errand>& errands, int turns,
                      const ai::Caution& caution = {}) {
  ErrandLog log;
  for (int turn = 0; turn < turns; ++turn) {
    std::vector<sim::Orders> orders(scene.world.cars.size());
    for (const Errand& errand : errands) {
      orders[errand.car - 1].move =
          ai::drive_toward(scene.seen_by(errand.car), errand.point, errand.speed, caution);
    }
    const sim::Outcome outcome = scene.play(orders);
    for (const sim::Event& event : outcome.events) {
      log.impacts += event.type == sim::EventType::impact ? 1 : 0;
    }
    if (const sim::Track* track = outcome.track_of(errands.front().car)) {
      Vec2 last = track->start.position;
      for (const Pose& pose : track->poses) {
        const Segment step{std::exchange(last, pose.position), pose.position};
        log.nearest_m = std::min(log.nearest_m, distance(step, errands.front().point));
      }
    }
  }
  return log;
}

}  // namespace

TEST_CASE("a car reaches a point in any direction, from rest or at speed") {
  const nav::AtlasPtr plain = test::atlas_from(test::open_plain);
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    Dice dice(seed);
    test::Scene scene(plain);
    const CarId car = scene.add({}, seed % 2 == 0 ? 0 : dice.uniform(0, 35),
                                {.chassis = seed % 3 == 0 ? "heavy" : "light"});
    const Vec2 point = direction(dice.uniform(-pi, pi)) * dice.uniform(3, 80);
    CAPTURE(seed, point.x, point.y);
    CHECK(run_errands(scene, {{car, point}}, 18).nearest_m < 1.5);
  }
}

TEST_CASE("a car stops at a point whose speed is 0, and stays there") {
  const double speed = GENERATE(0.0, 12.0, 30.0);
  test::Scene scene;
  const CarId car = scene.add({}, speed);
  run_errands(scene, {{car, {90, 30}, 0}}, 20);
  CHECK(distance(scene.car(car).position(), {90, 30}) < 2);
  CHECK(scene.car(car).speed() < 0.01);
}

TEST_CASE("a car slows for a sharp corner in a bare polyline") {
  test::Scene scene;
  const CarId car = scene.add({}, 35);
  double widest_m = 0;
  for (int turn = 0; turn < 14; ++turn) {
    const Vec2 here = scene.car(car).position();
    std::vector<ai::CoursePoint> course{{{here.x, 0}}, {{200, 0}}, {{200, 900}}};
    if (here.y > 200 - here.x) course = {{{200, here.y}}, {{200, 900}}};
    scene.play({{ai::drive_course(scene.seen_by(car), course)}});
    const Vec2 now = scene.car(car).position();
    widest_m = std::max(widest_m, std::min(std::abs(now.y), std::abs(now.x - 200)));
  }
  CHECK(widest_m < 2.5);
  CHECK(scene.car(car).position().y > 50);
}

TEST_CASE("a car swerves round a wreck, or a parked truck, and drives on") {
  const double speed = GENERATE(0.0, 15.0, 45.0);
  const auto status = GENERATE(sim::Status::wrecked, sim::Status::active);
  test::Scene scene;
  const CarId car = scene.add({}, speed, {.chassis = "light"});
  scene.car(scene.add({{15 + 3 * speed, 0}, pi / 2}, 0, {.chassis = "heavy"})).status = status;
  CAPTURE(speed, status);
  CHECK(run_errands(scene, {{car, {2000, 0}}}, 10).impacts == 0);
  CHECK(scene.car(car).position().x > 80 + 3 * speed);
}

TEST_CASE("a car does not avoid one that it means to hit") {
  test::Scene scene;
  const CarId car = scene.add({}, 15);
  const CarId victim = scene.add({{60, 10}, 0});
  CHECK(run_errands(scene, {{car, {60, 10}}}, 4, {.ignore = victim}).impacts > 0);
}

TEST_CASE("a car steers round mines, spikes and oil") {
  const char* weapon = GENERATE("mines", "spikes", "oil");
  test::Scene scene;
  const CarId car = scene.add({}, 25);
  test::lay(scene.atlas->catalogue(), scene.world, weapon, {90, 0});
  double nearest_m = infinity;
  for (int turn = 0; turn < 6; ++turn) {
    const sim::Outcome outcome =
        scene.play({{ai::drive_toward(scene.seen_by(car), {2000, 0}, 25)}});
    for (const Pose& pose : outcome.track_of(car)->poses)
      nearest_m = std::min(nearest_m, distance(pose.position, {90, 0}));
  }
  REQUIRE(scene.world.objects.size() == 1);
  CHECK(nearest_m > scene.world.objects.front().radius_m);
  CHECK(scene.car(car).position().x > 130);
}

TEST_CASE("a car crosses oil that lies from wall to wall, rather than wait for ever") {
  test::Scene scene(R"({"format": 1, "bounds": [-50, -3, 900, 3]})");
  const CarId car = scene.add({}, 10);
  test::lay(scene.atlas->catalogue(), scene.world, "oil", {50, 0});
  CHECK(run_errands(scene, {{car, {800, 0}}}, 12).impacts == 0);
  CHECK(scene.car(car).position().x > 80);
}

TEST_CASE("a car at top speed does not hit a wall that its course runs through") {
  test::Scene scene(R"({"format": 1, "bounds": [-50, -10, 400, 10]})");
  const CarId car = scene.add({}, 50);
  CHECK(run_errands(scene, {{car, {2000, 0}}}, 16).impacts == 0);
}

TEST_CASE("a car at top speed stops for wrecks that block the whole road") {
  test::Scene scene(R"({"format": 1, "bounds": [-50, -3, 900, 3]})");
  const double start_m = GENERATE(0.0, 15.0, 30.0, 45.0);
  const CarId car = scene.add({{start_m, 0}, 0}, 50);
  scene.car(scene.add({{400, 0}, pi / 2})).status = sim::Status::wrecked;
  CAPTURE(start_m);
  CHECK(run_errands(scene, {{car, {800, 0}}}, 16).impacts == 0);
}

TEST_CASE("two cars that meet head-on, or at a crossing, do not mirror each other") {
  const nav::AtlasPtr plain = test::atlas_from(test::open_plain);
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    Dice dice(seed);
    test::Scene scene(plain);
    scene.seed = seed;
    const double speed = dice.uniform(5, 45);
    const double angle = seed % 3 == 0 ? dice.uniform(0.9, pi) : pi;
    const Vec2 aside{0, seed % 2 == 0 ? 0 : dice.uniform(-2, 2)};
    const double range_m = dice.uniform(3, 5) * speed + 10;
    const CarId one = scene.add({{-range_m, 0}, 0}, speed);
    const CarId other = scene.add({aside - direction(angle) * range_m, angle}, speed);
    CAPTURE(seed, speed, angle, aside.y);
    CHECK(run_errands(scene, {{one, {2000, 0}}, {other, aside + direction(angle) * 2000}}, 10)
              .impacts == 0);
    CHECK(scene.car(one).position().x > 20);
  }
}

TEST_CASE("a driver explains what it saw and why it left its course") {
  test::Scene scene;
  const CarId car = scene.add({}, 20);
  scene.car(scene.add({{35, 0}, 0})).status = sim::Status::wrecked;
  ai::Explanation explanation;
  const sim::Move move = ai::drive_toward(scene.seen_by(car, &explanation), {500, 0}, infinity);
  CHECK(move == ai::drive_toward(scene.seen_by(car), {500, 0}, infinity));
  CHECK(explanation.saw == std::vector<std::string>{"wreck 2 35 m ahead, 0 m left"});
  CHECK(explanation.decision.starts_with("pass"));
  CHECK(explanation.why.starts_with("wreck 2 in the way"));
  CHECK(explanation.look_ahead.size() == 2 * sim::slices_per_turn);
}
