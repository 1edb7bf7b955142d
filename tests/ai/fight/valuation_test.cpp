#include "drivers/fight/valuation.hpp"

#include "support/arenas.hpp"
#include "support/catch.hpp"
#include "support/fights.hpp"
#include "wreckon/ai/chase.hpp"

namespace wreckon::test::valuation {

static double worth_to_car_1(Scene& scene) {
  const ai::Situation seen = scene.seen_by(1);
  const ai::fight::Fighter us(seen, seen.self);
  const ai::fight::Fighter them(seen, *seen.view.find(2));
  return ai::fight::position_worth(ai::fight::fitted_network,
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
  const CarId nearer = scene.add({{30, 15}, 0});
  const CarId attacked = scene.add({{33, -15}, 0});
  scene.car(scene.add({{33, -30}, pi / 2})).team = 1;
  CHECK(ai::choose_target(scene.seen_by(1))->id == (driver == "ace" ? attacked : nearer));
}

}  // namespace wreckon::test::valuation
