#pragma once

#include <functional>

#include "game/state.hpp"
#include "scene.hpp"

// Trials of the wilderness mode. Tests run them briefly, and the benchmark in full.
namespace wreckon::test {

/// The shipped wilderness, after `edit`.
nav::AtlasPtr wilderness_with(const std::function<void(content::Map&)>& edit);
/// The same with just these gangs, and no travellers, waves or destination.
nav::AtlasPtr wilderness_of(std::vector<content::Gang> gangs, bool stations = true);
game::Wilderness& wilderness_in(game::Match& match);

struct Tour {
  int cars_lost = 0;
  int wall_hits = 0;
  int car_hits = 0;
  int services = 0;
  int repetitions = 0;  ///< that the leader has been in
  double driven_m = 0;
  double slot_error_lengths = 0;  ///< the followers' mean, over all turns spent travelling
  double spread_share = 0;        ///< of those turns, how many were not in single file
};

/// Drives a map's only gang with full physics.
Tour tour(const nav::AtlasPtr& atlas, int turns, std::uint64_t seed);

/// An endless lattice of roads that set off `bend_m` wide of where they lead, some to nowhere.
std::string bending_roads(std::uint64_t seed, double bend_m);

enum class Chaser { by_graph, by_pointing };
inline constexpr int longest_chase_turns = 300;
/// The turns that a fast car takes to reach a slow, fleeing one. Chasers differ only at junctions.
int turns_to_catch(const nav::AtlasPtr& atlas, Chaser chaser, std::uint64_t seed);

/// Stages a fight among buildings at `centre` of the same endless world, with the file's tile
/// starting at `tile_origin`. Gives the cars at its end, with `centre` as their origin.
std::vector<sim::Car> fight_at(Vec2 centre, Vec2 tile_origin, int turns, std::uint64_t seed);
inline constexpr double fight_tile_m = 512;

}  // namespace wreckon::test
