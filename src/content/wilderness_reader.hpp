#pragma once

#include <vector>

#include "wreckon/content/json_reader.hpp"
#include "wreckon/content/wilderness.hpp"

namespace wreckon::content {

// Either field may be absent.
std::vector<Station> read_stations(const JsonField& list);
Wilderness read_wilderness(const JsonField& object);

}  // namespace wreckon::content
