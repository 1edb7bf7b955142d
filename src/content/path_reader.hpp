#pragma once

#include "wreckon/content/map_file.hpp"

namespace wreckon::content {

/// Adds each sound path, with its centre line, to the draft. `object` may be absent.
void read_paths(const JsonField& object, Heaps heaps, DraftMap& draft);

}  // namespace wreckon::content
