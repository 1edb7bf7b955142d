#include "support/catch.hpp"
#include "support/scene.hpp"
#include "wreckon/ai/chase.hpp"

namespace wreckon::test::secrets {

template <class Car>
concept ShowsItsAmmunition = requires(const Car& car) { car.weapons[0].ammo; };
static_assert(ShowsItsAmmunition<sim::Car> && !ShowsItsAmmunition<sim::SeenCar>);

TEST_CASE("an enemy's ammunition, reload time and gun health change no move") {
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    Dice dice(seed);
    Scene scene;
    scene.add({}, dice.uniform(0, 20));
    scene.add({direction(dice.uniform(-pi, pi)) * 30, dice.uniform(-pi, pi)}, 10,
              {.chassis = "heavy"});
    const sim::Move move = ai::attack(scene.seen_by(1), scene.car(2));
    for (sim::MountedWeapon& gun : scene.car(2).weapons) gun = {gun.weapon, gun.mount, 0, 3, 0.1};
    CHECK(ai::attack(scene.seen_by(1), scene.car(2)) == move);
  }
}

TEST_CASE("a driver counts the shots fired at it") {
  Scene scene;
  scene.add({});
  scene.add({{30, 0}, pi}, 0, {.chassis = "heavy"});
  scene.rules.damage = false;
  const content::Catalogue& catalogue = scene.atlas->catalogue();
  std::vector<ai::ShotsSeen> memory;
  while (scene.turn < 40) {
    for (const sim::Event& event : scene.play({{}, {.fire = {{0, 1}}}}).events) {
      if (event.type == sim::EventType::shot)
        ai::remember(catalogue, event, scene.turn - 1, memory);
    }
    const sim::MountedWeapon guess =
        ai::guess_weapons(catalogue, scene.car(2), 1, scene.turn, memory)[0];
    CHECK(guess.ammo == scene.car(2).weapons[0].ammo);
    CHECK(guess.reload_turns == scene.car(2).weapons[0].reload_turns);
  }
  CHECK(scene.car(2).weapons[0].ammo == 0);
}

}  // namespace wreckon::test::secrets
