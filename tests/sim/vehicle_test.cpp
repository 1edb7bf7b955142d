#include "wreckon/sim/vehicle.hpp"

#include "support/catch.hpp"
#include "support/scene.hpp"

namespace wreckon::sim {
namespace {

/// The reference car alone on a map, driven turn by turn.
struct TestDrive {
  explicit TestDrive(double speed, std::string_view map = test::open_plain,
                     const char* tyres = "road")
      : scene(map), id(scene.add({}, speed, {.tyres = tyres})) {}

  const Motion& hold(Move move, int turns = 1) {
    for (int i = 0; i < turns; ++i) scene.play({{move}});
    return scene.car(id).motion;
  }
  double speed() { return scene.car(id).speed(); }
  double slip_angle() {
    const Motion& motion = scene.car(id).motion;
    return std::abs(wrap_angle(heading_of(motion.velocity) - motion.pose.heading));
  }

  test::Scene scene;
  CarId id;
};

}  // namespace

TEST_CASE("the reference car gains 5 m/s each second up to 50") {
  TestDrive drive(0);
  CHECK(drive.hold({0, 1}, 4).velocity.x == Approx(20).margin(0.01));
  CHECK(drive.hold({0, 1}, 10).velocity.x == Approx(50).margin(0.01));
}

TEST_CASE("a coasting car slows") {
  TestDrive drive(50);
  CHECK(drive.hold({}).velocity.x == Approx(48.8).margin(0.05));
}

TEST_CASE("negative throttle brakes to a stop, and reverses only from the next turn") {
  TestDrive drive(13);
  CHECK(drive.hold({0, -1}).velocity.x == Approx(4).margin(0.2));
  CHECK(drive.hold({0, -1}).velocity == Vec2{});
  CHECK(drive.hold({0, -1}).velocity.x == Approx(-5).margin(0.01));
  CHECK(drive.hold({0, -1}, 2).velocity.x == Approx(-8).margin(0.01));
  CHECK(drive.hold({0, 1}).velocity.x > 0);
}

TEST_CASE("positive steer turns left, on the chassis's turning circle at a walk") {
  TestDrive drive(1);
  const Motion& motion = drive.hold({1, 0.06}, 2);
  const double ahead = dot(motion.velocity, direction(motion.pose.heading));
  CHECK(ahead / motion.spin == Approx(4.2).margin(0.05));
}

TEST_CASE("no move takes a car past its grip") {
  Dice dice(1);
  TestDrive drive(20);
  double hardest = 0;
  for (int turn = 0; turn < 300; ++turn) {
    const Move move{dice.uniform(-1, 1), dice.uniform(-0.6, 1)};
    const auto samples = drive.scene.seen_by(drive.id).fly(move).samples;
    for (std::size_t i = 2; i < samples.size(); ++i) {
      const Vec2 change =
          samples[i].position - 2 * samples[i - 1].position + samples[i - 2].position;
      hardest = std::max(hardest, length(change) / square(slice_s));
    }
    drive.hold(move);
  }
  CHECK(hardest == Approx(9).margin(0.02));
}

TEST_CASE("too much steer under power understeers, and under hard braking spins") {
  TestDrive powered(35);
  const Motion& motion = powered.hold({1, 0.6}, 3);
  const double asked =
      powered.scene.seen_by(powered.id).vehicle.full_steer_curvature(powered.speed());
  CHECK(motion.spin / powered.speed() < 0.8 * asked);
  CHECK(powered.slip_angle() < 0.05);

  TestDrive braking(45);
  braking.hold({1, -1}, 3);
  CHECK(braking.slip_angle() > 0.8);
}

TEST_CASE("off-road tyres beat road tyres on dirt, and lose to them on tarmac") {
  const auto stopping_m = [](std::string_view map, const char* tyres) {
    TestDrive drive(20, map, tyres);
    while (drive.speed() > 0.1) drive.hold({0, -1});
    return drive.scene.car(drive.id).position().x;
  };
  constexpr auto dirt = R"({"format": 1, "bounds": [-500, -500, 500, 500], "ground": "dirt"})";
  CHECK(stopping_m(dirt, "offroad") < 0.8 * stopping_m(dirt, "road"));
  CHECK(stopping_m(test::open_plain, "road") < 0.95 * stopping_m(test::open_plain, "offroad"));
}

TEST_CASE("throttle_for gives the acceleration that was asked for") {
  for (const double wanted : {-6.0, -0.3, 0.0, 3.0}) {
    TestDrive drive(30);
    drive.hold({0, drive.scene.seen_by(drive.id).vehicle.throttle_for(wanted, 30)});
    CHECK(drive.speed() - 30 == Approx(wanted).margin(0.05));
  }
}

TEST_CASE("a flight, alone or among others, is exactly what the turn does") {
  Dice dice(2);
  TestDrive drive(30);
  for (int turn = 0; turn < 30; ++turn) {
    const ai::Situation seen = drive.scene.seen_by(drive.id);
    std::vector<Attempt> attempts(11, {&seen.vehicle, seen.self.motion});
    for (Attempt& attempt : attempts) attempt.move = {dice.uniform(-1, 1), dice.uniform(-1, 1)};
    std::vector<Flight> flights(attempts.size());
    fly(seen.ground, attempts, flights);

    const std::size_t chosen = dice.below(attempts.size());
    REQUIRE(seen.fly(attempts[chosen].move).end.pose == flights[chosen].end.pose);
    REQUIRE(drive.hold(attempts[chosen].move).pose == flights[chosen].end.pose);
  }
}

}  // namespace wreckon::sim
