#pragma once

#include <functional>

#include "roll.hpp"

namespace wreckon::cli::simulate {

/// Calls `play` for 0 to `count` - 1 on up to `threads` threads, and hands each match to `take` in
/// that order, one call at a time. The first exception stops the rest, and is thrown here.
void play_in_order(int count, int threads, const std::function<PlayedMatch(int)>& play,
                   const std::function<void(const PlayedMatch&)>& take);

}  // namespace wreckon::cli::simulate
