#include "rearming.hpp"

#include "arms.hpp"
#include "wreckon/ai/pilot.hpp"
#include "wreckon/nav/fields.hpp"

namespace wreckon::ai::fight {
namespace {

bool would_restore_a_gun(const Situation& seen, const content::Station& station) {
  return std::ranges::any_of(seen.own.weapons, [&](sim::MountedWeapon weapon) {
    weapon.health += station.offers[content::Service::repair];
    weapon.ammo += station.offers[content::Service::ammunition] > 0 ? 1 : 0;
    return is_usable_gun(seen.setting.catalogue, weapon);
  });
}

Target stop_at(const Situation& seen, const content::Station& station) {
  return {.position =
              station.stop + seen.setting.terrain.shift_toward(station.stop, seen.self.position()),
          .radius_m = std::max(station.radius_m - 2, station.radius_m / 2),
          .stop = true};
}

std::optional<std::size_t> nearest_useful_station(const Situation& seen) {
  constexpr std::size_t most_searched = 3;
  const std::vector<content::Station>& stations = seen.atlas.map().stations;
  std::vector<std::size_t> useful;
  for (std::size_t i = 0; i < stations.size(); ++i) {
    if (would_restore_a_gun(seen, stations[i])) useful.push_back(i);
  }
  std::ranges::stable_sort(useful, {}, [&](std::size_t i) {
    return distance(stop_at(seen, stations[i]).position, seen.self.position());
  });
  for (const std::size_t i : std::span(useful).first(std::min(useful.size(), most_searched))) {
    const Target stop = stop_at(seen, stations[i]);
    const nav::Way way = seen.atlas.fields().way(
        {seen.self.position(), stop.position, seen.vehicle.chassis->width_m / 2, stop.radius_m});
    if (way.verdict == nav::Verdict::found || way.verdict == nav::Verdict::partial) return i;
  }
  return std::nullopt;
}

}  // namespace

std::optional<sim::Move> go_to_rearm(const Situation& seen, ArenaMemory& memory,
                                     Navigator& navigator) {
  constexpr double standing_speed = 1;
  const std::vector<content::Station>& stations = seen.atlas.map().stations;
  if (stations.empty()) return std::nullopt;
  const bool unarmed = longest_range_m(seen) == 0;
  if (memory.task != ArenaTask::rearm) {
    const auto station = unarmed ? nearest_useful_station(seen) : std::nullopt;
    if (!station) return std::nullopt;
    memory = {.task = ArenaTask::rearm, .station = *station};
  }
  const content::Station& station = stations[memory.station];
  const Target stop = stop_at(seen, station);
  const bool standing = distance(stop.position, seen.self.position()) <= station.radius_m &&
                        seen.self.speed() < standing_speed;
  memory.turns = standing ? memory.turns + 1 : 0;
  // A car is served once for each stop, so one that has stood too long has to move first.
  if (!unarmed || is_cut_off(navigator) || memory.turns > station.turns) {
    memory = {};
    navigator = {};
    return std::nullopt;
  }
  const sim::Move move = standing ? halt(seen) : navigate(seen, navigator, stop);
  seen.explain("rearm", [&] { return "it has no gun left to fire, and goes to " + station.name; });
  return move;
}

}  // namespace wreckon::ai::fight
