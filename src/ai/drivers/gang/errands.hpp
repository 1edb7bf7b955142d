#pragma once

#include "wreckon/ai/gang.hpp"

namespace wreckon::ai::gang {

/// The station whose offers best repay the drive there, if any does. The gang must be on a road.
std::optional<Errand> best_station(const GangSituation& seen, const Gang& gang);
/// What a gang with nothing to do does next.
Errand next_errand(const GangSituation& seen, const Gang& gang);

}  // namespace wreckon::ai::gang
