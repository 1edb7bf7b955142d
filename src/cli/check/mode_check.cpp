#include <fmt/format.h>

#include "check/inspection.hpp"

namespace wreckon::cli::check {

void find_ignored_keys(Inspection& inspection) {
  const content::Mode& mode = inspection.map().mode;
  const content::JsonField& root = inspection.root;
  const auto report = [&](const content::JsonField& key, std::string_view why) {
    if (!key || inspection.full()) return;
    inspection.findings.push_back(
        {"ignored_key", key.problem(fmt::format("{} mode ignores this: {}", name_of(mode), why))});
  };
  if (!mode.traits().reads_wilderness) {
    report(root["wilderness"], "it is for wilderness mode");
    for (const content::JsonField& station : root["stations"].items())
      report(station["offers"]["trade"], "cars carry cargo only in wilderness mode");
  }
  if (!mode.traits().has_damage) {
    for (const content::JsonField& station : root["stations"].items()) {
      report(station["offers"]["repair"], "its cars take no damage");
      report(station["offers"]["ammunition"], "its cars have no weapons");
    }
    for (const content::JsonField& spawn : inspection.origins.spawns)
      report(spawn["weapons"], "its cars have no weapons");
  }
  if (!mode.traits().is_scripted) report(root["zones"], "they are for scripts");
  if (mode.traits().races) return;
  constexpr std::string_view for_races = "it is for races";
  report(root["circuit"], for_races);
  report(root["checkpoints"], for_races);
  for (std::size_t i = 0; i < inspection.map().paths.size(); ++i) {
    const content::JsonField& path = inspection.origins.paths[i];
    if (inspection.map().paths[i].closed) report(path["closed"], for_races);
    // Once for each path, since an editor gives every point the path's hint.
    for (const char* hint : {"speed", "offset"}) {
      const std::vector<content::JsonField> waypoints = path["waypoints"].items();
      const auto hinted = std::ranges::find_if(waypoints, [&](const content::JsonField& waypoint) {
        return waypoint.value().find(hint) != nullptr;
      });
      if (hinted != waypoints.end()) report((*hinted)[hint], "it is for racing lines");
    }
  }
}

}  // namespace wreckon::cli::check
