#pragma once

#include "copy.hpp"

namespace wreckon::store::nats {

/// Each match is taken at a commit of its own node's, while play goes on.
void read_fleet(const Options& options, JournalCopy& copy);

/// The fleet must hold no match. Its nodes, running or yet to start, take over the open ones.
void write_fleet(const Options& options, const FillCopy& fill);

}  // namespace wreckon::store::nats
