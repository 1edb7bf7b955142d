#include "entry_checks.hpp"

#include <fmt/format.h>

#include "wreckon/content/fitting.hpp"
#include "wreckon/content/map_file.hpp"
#include "wreckon/core/refusal.hpp"

namespace wreckon::content {
namespace {

using Lookup = Index (Catalogue::*)(std::string_view) const;

std::optional<Index> look_up(const JsonField& name, const Catalogue& catalogue, Lookup lookup) {
  if (!name.is(Json::Kind::string)) return std::nullopt;
  try {
    return (catalogue.*lookup)(name.value().text);
  } catch (const Refusal& refusal) {
    name.complain(refusal.what());
    return std::nullopt;
  }
}

void check_entry(const JsonField& entry, const Catalogue& catalogue) {
  look_up(entry["tyres"], catalogue, &Catalogue::tyres_named);
  look_up(entry["driver"], catalogue, &Catalogue::driver_named);
  // With no chassis named, the match's creator may yet choose one that can carry them.
  const auto chassis = look_up(entry["chassis"], catalogue, &Catalogue::chassis_named);
  check_weapons(entry["weapons"], catalogue,
                chassis ? std::optional(catalogue.chassis[*chassis].payload_kg) : std::nullopt);
}

}  // namespace

void check_weapons(const JsonField& list, const Catalogue& catalogue,
                   std::optional<double> payload_kg) {
  double mass_kg = 0;
  for (const JsonField& mounting : list.items()) {
    const auto weapon = look_up(mounting["weapon"], catalogue, &Catalogue::weapon_named);
    if (!weapon) continue;
    mass_kg += catalogue.weapons[*weapon].mass_kg;
    const Mount mount = mounting["mount"].choice_or(Mount::front);
    if (const auto objection = objection_to_mount(catalogue.weapons[*weapon], mount)) {
      mounting.complain(*objection);
    }
  }
  if (payload_kg && mass_kg > *payload_kg) {
    list.complain(
        fmt::format("they weigh {} kg, over the chassis's payload of {} kg", mass_kg, *payload_kg));
  }
}

void check_entries(const JsonField& root, const Catalogue& catalogue) {
  for (const JsonField& spawn : root["spawns"].items()) check_entry(spawn, catalogue);
  for (const JsonField& gang : root["wilderness"]["gangs"].items()) {
    check_entry(gang, catalogue);
    check_entry(gang["escort"], catalogue);
  }
  check_entry(root["wilderness"]["waves"], catalogue);
}

}  // namespace wreckon::content
