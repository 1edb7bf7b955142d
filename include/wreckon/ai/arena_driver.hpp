#pragma once

#include <optional>

#include "wreckon/ai/navigator.hpp"

namespace wreckon::ai {

BOOST_DEFINE_ENUM_CLASS(ArenaTask, chase, patrol, hunt, rearm)

struct ArenaMemory {
  ArenaTask task = ArenaTask::chase;
  int turns = 0;  ///< spent on a patrol or a hunt, idle in a chase, or standing at a station
  std::size_t path = 0;
  bool forward = true;
  double distance_m = 0;  ///< along the path
  std::size_t station = 0;
  Vec2 idle_at;
  std::optional<Vec2> detour;  ///< where it is going, to break a standoff
};
BOOST_DESCRIBE_STRUCT(ArenaMemory, (),
                      (task, turns, path, forward, distance_m, station, idle_at, detour))

/// Chases an enemy that is close and in clear view. Otherwise patrols a path that leads toward
/// one, and hunts across open ground where no path does. `urgency` is as for `attack`.
sim::Move drive_in_arena(const Situation& seen, ArenaMemory& memory, Navigator& navigator,
                         double urgency = 0);

}  // namespace wreckon::ai
