#include "tally.hpp"

#include "wreckon/core/by_id.hpp"

namespace wreckon::game {
namespace {

WeaponTally& weapon_tally(Tally& tally, content::Index weapon) {
  const auto found = std::ranges::find(tally.weapons, weapon, &WeaponTally::weapon);
  return found != tally.weapons.end() ? *found : tally.weapons.emplace_back(WeaponTally{weapon});
}

}  // namespace

void count_events(std::span<const sim::Event> events, std::span<CarRecord> records) {
  Tally nobody;
  const auto tally_of = [&](std::optional<CarId> car) -> Tally& {
    CarRecord* record = car ? find_by_id(records, *car, &CarRecord::car) : nullptr;
    return record != nullptr ? record->tally : nobody;
  };
  for (const sim::Event& event : events) {
    Tally& tally = tally_of(event.car);
    switch (event.type) {
      case sim::EventType::shot:
      case sim::EventType::drop:
        ++weapon_tally(tally, event.weapon.value()).shots;
        break;
      case sim::EventType::hit: {
        if (!event.weapon) break;
        WeaponTally& weapon = weapon_tally(tally, *event.weapon);
        if (!event.reason)
          ++weapon.hits;  // a blast or a fire adds damage to the hit that caused it
        weapon.damage += event.damage.value_or(0);
        break;
      }
      case sim::EventType::impact:
        ++(event.other ? tally.car_hits : tally.wall_hits);
        ++tally_of(event.other).car_hits;
        break;
      case sim::EventType::kill:
        if (event.other != event.car) ++tally_of(event.other).kills;
        break;
      case sim::EventType::lap:
        tally.laps_s.push_back(event.seconds.value());
        break;
      default:
        break;
    }
  }
}

}  // namespace wreckon::game
