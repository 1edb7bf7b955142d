#include "wreckon/sim/movement.hpp"

#include "physics/squadron.hpp"
#include "support/catch.hpp"
#include "support/lasting_world.hpp"
#include "support/scene.hpp"

namespace wreckon::sim {
namespace {

constexpr std::string_view cluttered_yard = R"({"format": 1, "bounds": [-40, -40, 40, 40],
  "obstacles": [{"polygon": [[-5, -5], [9, -5], [9, -1], [0, -1], [0, 8], [-5, 8]]},
                {"polygon": [[18, 14], [30, 15], [18, 16]]},
                {"polygon": [[-25, -22], [-12, -22], [-12, -21.9], [-25, -21.9]]}]})";

void scatter_cars(test::Scene& scene, Dice& dice, std::size_t count, double top_speed) {
  const std::array chassis{"light", "reference", "heavy"};
  while (scene.world.cars.size() < count) {
    const Pose pose{{dice.uniform(-38, 38), dice.uniform(-38, 38)}, dice.uniform(-pi, pi)};
    const CarId id = scene.add(pose, dice.uniform(0, top_speed), {chassis.at(dice.below(3))});
    const Box body = scene.body(id).grown(0.1);
    const auto under = [&](const Car& car) {
      return car.id != id && overlaps(body, scene.body(car.id));
    };
    if (scene.setting().terrain.blocks(body) || std::ranges::any_of(scene.world.cars, under)) {
      scene.world.cars.pop_back();
    }
  }
}

std::vector<Move> any_moves(Dice& dice, std::size_t count) {
  std::vector<Move> moves(count);
  for (Move& move : moves) move = {dice.uniform(-1, 1), dice.chance(0.15) ? -1.0 : 1.0};
  return moves;
}

Movement drive_all(test::Scene& scene, Move move) {
  return move_cars(scene.setting(), scene.world, std::vector(scene.world.cars.size(), move));
}

bool took_part(const Movement& movement, CarId car) {
  return std::ranges::any_of(movement.impacts,
                             [car](const Impact& i) { return i.car == car || i.other == car; });
}

}  // namespace

TEST_CASE("no car passes through a thin wall at top speed, from any angle") {
  Dice dice(1);
  const auto atlas =
      test::atlas_from(R"({"format": 1, "paths": {"lane": {"walls": true, "width": 30,
    "waypoints": [[-300, 0], [0, 0], [300, 0]]}}})");
  for (int trial = 0; trial < 200; ++trial) {
    test::Scene scene(atlas);
    const CarId id =
        scene.add({{dice.uniform(-9, 9), dice.uniform(-9, 9)}, dice.uniform(0.6, 2.5)}, 50);
    const Movement movement = drive_all(scene, {0, 1});
    REQUIRE(took_part(movement, id));
    for (const Pose& pose : movement.tracks.at(0).poses) REQUIRE(std::abs(pose.position.y) < 15);
  }
}

TEST_CASE("no car passes through another at top speed") {
  Dice dice(2);
  const auto atlas = test::atlas_from(test::open_plain);
  for (int trial = 0; trial < 200; ++trial) {
    test::Scene scene(atlas);
    const double angle = trial % 2 == 0 ? pi : dice.uniform(0.5, pi);
    const double run_m = dice.uniform(15, 35);
    scene.add({{-run_m, dice.uniform(-1, 1)}, 0}, 50);
    scene.add({direction(angle) * -run_m, angle}, 50);
    const Movement movement = drive_all(scene, {0, 1});
    REQUIRE(movement.impacts.size() == 1);
    if (angle == pi) REQUIRE(scene.car(1).motion.velocity.x < 25);
  }
}

TEST_CASE("a car that scrapes along a wall does not snag at its joints") {
  test::Scene scene(R"({"format": 1, "paths": {"lane": {"walls": true, "width": 10,
    "waypoints": [[0, 0], [50, 0], [100, 0], [150, 0], [200, 0], [400, 0]]}}})");
  const CarId id = scene.add({{10, 4}, 0.01}, 30);
  for (int turn = 0; turn < 6; ++turn) drive_all(scene, {0.05, 0.5});
  CHECK(scene.car(id).position().y > 4);
  CHECK(scene.car(id).speed() > 35);
}

TEST_CASE("an impact names who struck whom, on which sides and how fast") {
  test::Scene scene;
  const CarId parked = scene.add({{20, 0}, pi / 2});
  const CarId rammer = scene.add({}, 30);
  const Impact impact = drive_all(scene, {}).impacts.at(0);
  CHECK(impact.car == rammer);
  CHECK(impact.other == parked);
  CHECK(impact.side == Side::front);
  CHECK(impact.other_side == Side::left);
  CHECK(impact.closing_speed == Approx(30).margin(0.5));
  CHECK(impact.t == Approx(0.57).margin(0.03));
}

TEST_CASE("a shove passes down a row of parked cars") {
  test::Scene scene;
  scene.add({{-10, 0}, 0}, 45, {"heavy"});
  for (int i = 0; i < 12; ++i) scene.add({{i * 1.85, 0}, pi / 2});
  drive_all(scene, {});
  CHECK(scene.world.cars.back().position().x > 11 * 1.85 + 0.5);
  for (CarId id = 2; id <= 13; ++id) CHECK(separation(scene.body(id - 1), scene.body(id)) > -0.1);
}

TEST_CASE(
    "wrecks stay as obstacles, queueing cars pass through each other, dormant ones are absent") {
  test::Scene scene;
  const CarId mover = scene.add({}, 20);
  const CarId other = scene.add({{10, 0}, 0});
  SECTION("wreck") {
    scene.car(other).status = Status::wrecked;
    CHECK(took_part(drive_all(scene, {0, 1}), mover));
  }
  SECTION("queueing") {
    scene.car(mover).queueing = scene.car(other).queueing = true;
    CHECK(drive_all(scene, {}).impacts.empty());
  }
  SECTION("dormant") {
    scene.car(other).dormant = true;
    CHECK(drive_all(scene, {0, 1}).tracks.size() == 1);
    CHECK(scene.car(mover).position().x > 20);
  }
}

TEST_CASE("a move that is not a number brakes the car") {
  test::Scene scene;
  const CarId id = scene.add({}, 5);
  drive_all(scene, {std::nan(""), 1});
  CHECK(scene.car(id).motion.velocity == Vec2{});
}

TEST_CASE("a crash goes the same way 1,000 km from the origin") {
  const auto crash_at = [](Vec2 place) {
    test::Scene scene(
        R"({"format": 1, "repeat": [500, 500], "obstacles": [{"rectangle": [32, -30, 36, 30]}]})");
    scene.add({place, 0}, 30);
    scene.add({place + Vec2{20, -14}, 1.5}, 20);
    REQUIRE_FALSE(drive_all(scene, {0.2, 1}).impacts.empty());
    return scene.car(1).position() - place;
  };
  CHECK(distance(crash_at({}), crash_at({1e6, -1e6})) < 0.001);
}

TEST_CASE("no contact is missed: bodies in a crowded yard never sink into anything") {
  const auto atlas = test::atlas_from(cluttered_yard);
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    Dice dice(seed);
    test::Scene scene(atlas);
    scatter_cars(scene, dice, 24, 50);
    for (int turn = 0; turn < 10; ++turn) {
      const Movement movement = move_cars(scene.setting(), scene.world, any_moves(dice, 24));
      double deepest_m = 0;
      bool in_wall = false;
      for (int slice = 0; slice < slices_per_turn; ++slice) {
        std::vector<Box> bodies;
        for (const Track& track : movement.tracks) {
          const Box body =
              body_of(atlas->catalogue().chassis[scene.car(track.car).chassis], track.poses[slice]);
          in_wall = in_wall || atlas->map().terrain.blocks(body.grown(-0.15));
          for (const Box& other : bodies) deepest_m = std::max(deepest_m, -separation(body, other));
          bodies.push_back(body);
        }
      }
      CAPTURE(seed, turn);
      REQUIRE_FALSE(in_wall);
      REQUIRE(deepest_m < 0.3);
    }
  }
}

TEST_CASE("a turn agrees with stepping everything in Box2D") {
  const auto atlas = test::atlas_from(cluttered_yard);
  std::vector<double> clear_errors_m;
  std::vector<double> contact_errors_m;
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    Dice dice(seed);
    test::Scene scene(atlas);
    scatter_cars(scene, dice, 8, 40);
    for (int turn = 0; turn < 5; ++turn) {
      const std::vector<Move> moves = any_moves(dice, 8);
      World stepped = scene.world;
      test::LastingWorld(scene.setting(), stepped).move_cars(stepped, moves);
      std::vector<Pose> free_ends(8);
      for (std::size_t i = 0; i < 8; ++i) {
        free_ends[i] = scene.seen_by(scene.world.cars[i].id).fly(moves[i]).end.pose;
      }
      move_cars(scene.setting(), scene.world, moves);
      for (std::size_t i = 0; i < 8; ++i) {
        const Car& car = scene.world.cars[i];
        (car.motion.pose == free_ends[i] ? clear_errors_m : contact_errors_m)
            .push_back(distance(car.position(), stepped.cars[i].position()));
      }
    }
  }
  const auto percentile = [](std::vector<double> errors, double share) {
    std::ranges::sort(errors);
    return errors.at(static_cast<std::size_t>(share * static_cast<double>(errors.size() - 1)));
  };
  REQUIRE(contact_errors_m.size() > 500);
  // Contacts amplify rounding, so a few cars in pile-ups do part ways.
  CHECK(percentile(clear_errors_m, 1) < 0.002);
  CHECK(percentile(contact_errors_m, 0.5) < 0.002);
  CHECK(percentile(contact_errors_m, 0.95) < 0.05);
  CHECK(percentile(contact_errors_m, 0.99) < 0.5);
}

TEST_CASE("the model gives the same bits with any vector instructions, and without") {
  Dice dice(3);
  test::Scene scene;
  scatter_cars(scene, dice, GENERATE(1, 11, physics::Squadron::size), 50);
  const VectorSize vectors = GENERATE(VectorSize::plain, VectorSize::avx2, VectorSize::avx512);
  physics::Squadron squadron;
  std::vector<physics::Body> expected;
  for (const Car& car : scene.world.cars) {
    physics::Body body = physics::body_at(car.motion);
    const physics::Handling handling =
        physics::handling_of(vehicle_of(scene.setting(), car), body, any_moves(dice, 1)[0]);
    const physics::Footing footing{static_cast<float>(dice.uniform(0.2, 1)), 1};
    squadron.add(body, handling, footing);
    const physics::Slice slice = physics::begin_slice(body, handling, footing);
    for (int step = 0; step < steps_per_slice; ++step) body = after_step(body, handling, slice);
    expected.push_back(body);
  }
  squadron.fly_slice(std::min(vectors, widest_vectors()));

  using Bits = std::array<std::byte, sizeof(physics::Body)>;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    CHECK(std::bit_cast<Bits>(expected[i]) == std::bit_cast<Bits>(squadron.body(i)));
  }
}

}  // namespace wreckon::sim
