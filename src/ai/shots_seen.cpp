#include "wreckon/ai/shots_seen.hpp"

namespace wreckon::ai {

void remember(const content::Catalogue& catalogue, const sim::Event& shot, int turn,
              std::vector<ShotsSeen>& memory) {
  constexpr std::size_t most_kept = 6;
  auto seen = std::ranges::find_if(memory, [&](const ShotsSeen& each) {
    return each.car == shot.car && each.weapon == shot.weapon;
  });
  if (seen == memory.end()) {
    if (memory.size() == most_kept)
      memory.erase(std::ranges::min_element(memory, {}, &ShotsSeen::last_turn));
    seen = memory.insert(memory.end(), {.car = *shot.car, .weapon = *shot.weapon});
  }
  ++seen->shots;
  if (seen->last_turn == turn) return;
  const bool sustained = turn - seen->last_turn == catalogue.weapons[seen->weapon].reload_turns + 1;
  seen->streak = sustained ? seen->streak + 1 : 1;
  seen->last_turn = turn;
}

std::vector<sim::MountedWeapon> guess_weapons(const content::Catalogue& catalogue,
                                              const sim::SeenCar& enemy, CarId self, int turn,
                                              std::span<const ShotsSeen> memory) {
  std::vector<sim::MountedWeapon> weapons;
  weapons.reserve(enemy.weapons.size());
  for (std::size_t i = 0; i < enemy.weapons.size(); ++i) {
    const auto [weapon, mount] = enemy.weapons[i];
    weapons.push_back({.weapon = weapon, .mount = mount, .ammo = catalogue.weapons[weapon].ammo});
  }
  for (const ShotsSeen& seen : memory) {
    const auto guns =
        static_cast<int>(std::ranges::count(weapons, seen.weapon, &sim::MountedWeapon::weapon));
    for (sim::MountedWeapon& gun : weapons) {
      if (seen.car != enemy.id || gun.weapon != seen.weapon) continue;
      const int wait_turns = seen.last_turn + catalogue.weapons[gun.weapon].reload_turns + 1 - turn;
      // A gun that has fired more than it holds has been loaded again.
      if (seen.shots <= guns * gun.ammo) gun.ammo -= seen.shots / guns;
      gun.reload_turns = std::max(0, wait_turns);
      if (wait_turns < 0) continue;
      gun.last_target = self;
      gun.streak = seen.streak;
    }
  }
  return weapons;
}

}  // namespace wreckon::ai
