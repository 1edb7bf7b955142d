#include <fmt/format.h>

#include "wreckon/content/map_file.hpp"
#include "wreckon/core/refusal.hpp"

namespace wreckon::content {
namespace {

using Lookup = Index (Catalogue::*)(std::string_view) const;

std::optional<Index> look_up(const Field& name, const Catalogue& catalogue, Lookup lookup) {
  if (!name.is(Json::Kind::string)) return std::nullopt;
  try {
    return (catalogue.*lookup)(name.value().text);
  } catch (const Refusal& refusal) {
    name.complain(refusal.what());
    return std::nullopt;
  }
}

void check_entry(const Field& entry, const Catalogue& catalogue) {
  look_up(entry["tyres"], catalogue, &Catalogue::tyres_named);
  look_up(entry["driver"], catalogue, &Catalogue::driver_named);
  double mass_kg = 0;
  for (const Field& mounting : entry["weapons"].items()) {
    const auto weapon = look_up(mounting["weapon"], catalogue, &Catalogue::weapon_named);
    if (!weapon) continue;
    mass_kg += catalogue.weapons[*weapon].mass_kg;
    const bool dropped = catalogue.weapons[*weapon].kind != WeaponKind::gun;
    if (dropped && mounting["mount"].choice_or(Side::front) != Side::rear) {
      mounting.complain(R"(this weapon is dropped, so its mount must be "rear")");
    }
  }
  // With no chassis named, the match's creator may yet choose one that can carry them.
  const auto chassis = look_up(entry["chassis"], catalogue, &Catalogue::chassis_named);
  if (chassis && mass_kg > catalogue.chassis[*chassis].payload_kg) {
    entry["weapons"].complain(fmt::format("they weigh {} kg, over the chassis's payload of {} kg",
                                          mass_kg, catalogue.chassis[*chassis].payload_kg));
  }
}

}  // namespace

void check_entries(const Field& root, const Catalogue& catalogue) {
  for (const Field& spawn : root["spawns"].items()) check_entry(spawn, catalogue);
  for (const Field& gang : root["wilderness"]["gangs"].items()) {
    check_entry(gang, catalogue);
    check_entry(gang["escort"], catalogue);
  }
  check_entry(root["wilderness"]["waves"], catalogue);
}

}  // namespace wreckon::content
