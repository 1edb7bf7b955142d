// Physics per turn beside one lasting Box2D world with the same cars and orders.
//
//   bench_physics [CIRCUIT]
#include <fmt/format.h>

#include <functional>

#include "support/cpu_time.hpp"
#include "support/lasting_world.hpp"
#include "support/scene.hpp"
#include "wreckon/sim/movement.hpp"

namespace {

using namespace wreckon;

constexpr int cars = 8;
constexpr int turns = 60;
constexpr int matches = 20;

struct Turn {
  sim::World start;
  std::vector<sim::Move> moves;
};

struct Totals {
  double ours_us = 0;
  double lasting_us = 0;
  int turns = 0;
  int cars_touching = 0;
};

using Drive = std::function<sim::Move(test::Scene&, CarId, Dice&)>;

/// Plays a match, then times both engines from the very same state in each turn.
void measure(test::Scene scene, const Drive& drive, Dice& dice, Totals& totals) {
  std::vector<Turn> played;
  for (int turn = 0; turn < turns; ++turn) {
    Turn& next = played.emplace_back(Turn{scene.world, {}});
    std::vector<Pose> free_ends;
    for (const sim::Car& car : next.start.cars) {
      next.moves.push_back(drive(scene, car.id, dice));
      free_ends.push_back(scene.seen_by(car.id).fly(next.moves.back()).end.pose);
    }
    sim::move_cars(scene.setting(), scene.world, next.moves);
    for (int i = 0; i < cars; ++i) {
      if (distance(scene.world.cars[i].position(), free_ends[i].position) > 0.01)
        ++totals.cars_touching;
    }
  }

  std::vector<Turn> again = played;
  totals.ours_us += test::cpu_us([&] {
    for (Turn& turn : again) sim::move_cars(scene.setting(), turn.start, turn.moves);
  });
  test::LastingWorld lasting(scene.setting(), played.front().start);
  for (Turn& turn : played) {
    lasting.follow(turn.start);
    totals.lasting_us += test::cpu_us([&] { lasting.move_cars(turn.start, turn.moves); });
  }
  totals.turns += turns;
}

void report(std::string_view name, const std::function<test::Scene(Dice&)>& set_up,
            const Drive& drive) {
  Totals totals;
  for (int seed = 0; seed < matches; ++seed) {
    Dice dice(seed);
    measure(set_up(dice), drive, dice, totals);
  }
  fmt::print("{:<34} {:>8.0f}% {:>8.1f} {:>11.1f} {:>6.1f}x\n", name,
             100.0 * totals.cars_touching / (cars * totals.turns), totals.ours_us / totals.turns,
             totals.lasting_us / totals.turns, totals.lasting_us / totals.ours_us);
}

/// Follows the centre line at a steady pace, `offset_m` to its left.
sim::Move cruise(test::Scene& scene, CarId id, double offset_m) {
  constexpr double pace = 12;
  const content::Map& map = scene.atlas->map();
  const content::Path& path = map.paths[map.circuit.value()];
  const ai::Situation seen = scene.seen_by(id);
  const Pose& pose = seen.self.motion.pose;
  const content::PathPoint ahead = path.at(path.locate(pose.position).distance_m + 1.3 * pace);
  const Vec2 aim = unrotate(ahead.position + left_of(ahead.tangent) * offset_m - pose.position,
                            direction(pose.heading));
  const double speed = seen.self.speed();
  const double steer = 2 * aim.y / length_squared(aim) / seen.vehicle.full_steer_curvature(speed);
  return {std::clamp(steer, -1.0, 1.0), seen.vehicle.throttle_for(pace - speed, speed)};
}

void run(const std::string& circuit_name) {
  const nav::AtlasPtr circuit = test::atlas_named(circuit_name);
  const content::Path& path = circuit->map().paths[circuit->map().circuit.value()];
  const auto round_the_circuit = [&](Dice& dice) {
    test::Scene scene(circuit);
    const double first_m = dice.uniform(0, path.length_m);
    for (int i = 0; i < cars; ++i) {
      const content::PathPoint place = path.at(first_m + i * path.length_m / cars);
      scene.add({place.position, heading_of(place.tangent)}, 12);
    }
    return scene;
  };
  const nav::AtlasPtr square = test::atlas_from(test::empty_square);
  const auto facing_inward = [&](Dice& dice) {
    test::Scene scene(square);
    for (int i = 0; i < cars; ++i) {
      const double bearing = 2 * pi * i / cars;
      scene.add({direction(bearing) * 60, bearing + pi + dice.uniform(-0.25, 0.25)});
    }
    return scene;
  };

  fmt::print("{:<34} {:>9} {:>8} {:>11} {:>7}\n", "8 cars", "touching", "ours us", "lasting us",
             "ratio");
  report("circuit, running clear", round_the_circuit,
         [](test::Scene& scene, CarId id, Dice&) { return cruise(scene, id, 0); });
  report(
      "circuit, half steering at the wall", round_the_circuit,
      [](test::Scene& scene, CarId id, Dice&) { return cruise(scene, id, id % 2 == 0 ? 0 : 8); });
  report("square, random orders", facing_inward, [](test::Scene&, CarId, Dice& dice) {
    return sim::Move{dice.uniform(-0.3, 0.3), dice.chance(1.0 / 7) ? -1.0 : 1.0};
  });
}

}  // namespace

int main(int argc, char** argv) try {
  run(argc > 1 ? argv[1] : "oval");
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
