#pragma once

#include "nats/fleet.hpp"

namespace wreckon::store::nats {

/// Erases what JetStream's own limits cannot: the claims on closed matches, the logs of sealed
/// nodes, and content that no stored match uses. Every node calls it, and the first by name acts.
void tidy_fleet(Fleet& fleet, std::int64_t now_s);

}  // namespace wreckon::store::nats
