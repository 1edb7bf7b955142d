#pragma once

#include "wreckon/ai/gang.hpp"

namespace wreckon::ai::gang {

/// A car this far behind its slot still follows the leader's route.
inline constexpr double straggling_m = 150;

struct Slot {
  double behind_m = 0;
  road::Lane lane;
};

Slot slot_of(const Gang& gang, std::size_t rank);
/// How far along the gang's route a member is, if it is on it.
std::optional<double> place_on_route(const nav::RoadGraph& graph, const Gang& gang,
                                     std::size_t rank, Vec2 position);

/// Sets the gang's width, order and pace for the road ahead. It is to stop at `stop_m`, if given.
void set_formation(const GangSituation& seen, Gang& gang, std::optional<double> stop_m);

}  // namespace wreckon::ai::gang
