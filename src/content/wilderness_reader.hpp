#pragma once

#include <vector>

#include "wreckon/content/json_reader.hpp"
#include "wreckon/content/wilderness.hpp"

namespace wreckon::content {

// Either field may be absent.
std::vector<Station> read_stations(const Field& list);
Wilderness read_wilderness(const Field& object);

}  // namespace wreckon::content
