#include "drivers/fight/valuation.hpp"

#include <fmt/format.h>

#include "support/arenas.hpp"
#include "support/catch.hpp"
#include "support/fights.hpp"
#include "wreckon/ai/chase.hpp"

namespace wreckon::test::valuation {

static double worth_to_car_1(Scene& scene) {
  const ai::Situation seen = scene.seen_by(1);
  const ai::fight::Fighter us(seen, seen.self);
  const ai::fight::Fighter them(seen, *seen.view.find(2));
  return ai::fight::position_worth(ai::fight::fitted_networks.value,
                                   {us, us.hull, us.present_posture(seen)},
                                   {them, them.hull, them.present_posture(seen)}, false);
}

TEST_CASE("a position is worth the same as its mirror image") {
  for (std::uint64_t seed = 0; seed < 50; ++seed) {
    const auto worth_with = [&](double hand) {
      Dice dice(seed);
      Scene scene;
      for (const char* chassis : {"heavy", "light"}) {
        sim::Car& car = scene.car(scene.add(
            {{dice.uniform(-20, 20), hand * dice.uniform(-20, 20)}, hand * dice.uniform(-pi, pi)},
            dice.uniform(0, 15), {.chassis = chassis}));
        car.motion.spin = hand * dice.uniform(-1, 1);
        car.armour[hand > 0 ? sim::Side::left : sim::Side::right] *= dice.uniform();
      }
      return worth_to_car_1(scene);
    };
    CHECK(std::abs(worth_with(1) - worth_with(-1)) < 1e-4);
  }
}

TEST_CASE("the fitted network knows what is good in a duel") {
  Scene scene;
  scene.add({}, 8);
  scene.add({{20, 0}, pi}, 8);
  const double face_to_face = worth_to_car_1(scene);
  SECTION("being on the enemy's tail") { scene.car(2).motion = {{{20, 0}, 0}, {8, 0}}; }
  SECTION("an enemy with no armour in front") { scene.car(2).armour[sim::Side::front] = 0; }
  SECTION("an enemy with no gun") { scene.car(2).weapons.clear(); }
  SECTION("a second gun") { scene.car(1).weapons.push_back(scene.car(1).weapons[0]); }
  CHECK(worth_to_car_1(scene) > face_to_face + 0.03);
}

static nav::AtlasPtr with_weights(std::string_view weights) {
  return atlas_with(empty_square,
                    fmt::format(R"({{"drivers": {{"ace": {{"weights": {}}}}}}})", weights));
}

/// From a parked enemy that it attacks.
static double mean_range_m_with(std::string_view weights) {
  constexpr int turns = 30;
  Scene scene(with_weights(weights));
  scene.add({{-30, 0}, 0});
  scene.add({{}, pi});
  scene.rules.damage = false;
  double range_m = 0;
  for (int turn = 0; turn < turns; ++turn) {
    scene.play({{ai::attack(scene.seen_by(1), scene.car(2))}});
    range_m += distance(scene.car(1).position(), scene.car(2).position()) / turns;
  }
  return range_m;
}

struct Habits {
  double points_taken = 0;
  double points_rammed = 0;
};

/// Of a driver with these weights, in duels of light cars with a rookie.
static Habits habits_with(std::string_view weights) {
  const nav::AtlasPtr atlas = with_weights(weights);
  Habits habits;
  int turns = 0;
  const Watcher watch = [&](const game::Match& /*match*/, const sim::Outcome& outcome) {
    for (const sim::Event& event : outcome.events) {
      if (event.type == sim::EventType::hit && event.other == 1)
        habits.points_taken += *event.damage;
      if (event.type == sim::EventType::impact && event.other)
        habits.points_rammed += event.car == 1 ? *event.other_damage : *event.damage;
    }
  };
  for (std::uint64_t seed = 0; seed < 48; ++seed)
    turns += play_duel(atlas, game::Mode::arena, {"ace", "light"}, {"rookie", "light"}, seed, watch)
                 .turns;
  habits.points_taken /= turns;
  return habits;
}

TEST_CASE("a driver's weights in the catalogue give it a personality") {
  CHECK(habits_with(R"({"ramming": 6})").points_rammed >
        2 * habits_with(R"({"ramming": 0})").points_rammed);
  CHECK(habits_with(R"({"caution": 8})").points_taken <
        0.8 * habits_with(R"({"caution": 0})").points_taken);
  CHECK(mean_range_m_with(R"({"closeness": 10})") < 0.7 * mean_range_m_with(R"({"closeness": 0})"));
}

TEST_CASE("a weight that is misspelt or out of range is refused by name") {
  CHECK_THROWS_WITH(atlas_with(empty_square, R"({"drivers": {"ace": {"weights": {"cation": 1}}}})"),
                    Catch::Contains("caution"));
  CHECK_THROWS_WITH(atlas_with(empty_square, R"({"drivers": {"ace": {"weights": {"whim": 11}}}})"),
                    Catch::Contains("weights.whim"));
}

TEST_CASE("a driver joins its team-mates' attack, unless it has no care for them") {
  const std::string driver = GENERATE("ace", "loner", "rookie");
  Scene scene(with_loner(atlas_from(open_plain)));
  scene.add({}, 0, {}, driver);
  const CarId nearer = scene.add({{20, 5}, pi});
  const CarId attacked = scene.add({{21, -5}, pi});
  scene.car(scene.add({{40, -20}, 2.5})).team = 1;
  CHECK(ai::choose_target(scene.seen_by(1))->id == (driver == "ace" ? attacked : nearer));
}

}  // namespace wreckon::test::valuation
