#pragma once

#include <span>

#include "state.hpp"

namespace wreckon::game {

void count_events(std::span<const sim::Event> events, std::span<CarRecord> records);

}  // namespace wreckon::game
