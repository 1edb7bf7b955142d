#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "wreckon/core/ids.hpp"
#include "wreckon/core/name_hash.hpp"

namespace wreckon {

/// Random numbers named by (seed, turn, car, purpose), so that one roll never shifts another.
/// The sequence is SplitMix64, and is the same on every platform.
class Dice {
 public:
  constexpr explicit Dice(std::uint64_t seed) : state_(mix(seed)) {}
  constexpr Dice(std::uint64_t seed, int turn, CarId car, std::string_view purpose)
      : state_(mix(mix(mix(seed) + (static_cast<std::uint64_t>(turn) << 32U) + car) +
                   name_hash(purpose))) {}

  constexpr std::uint64_t next() { return mix(state_ += golden_gamma); }
  /// In [0, 1).
  constexpr double uniform() { return static_cast<double>(next() >> 11U) * 0x1p-53; }
  constexpr double uniform(double low, double high) { return low + (high - low) * uniform(); }
  /// In [0, count); `count` is at least 1.
  constexpr std::size_t below(std::size_t count) { return next() % count; }
  constexpr bool chance(double probability) { return uniform() < probability; }

 private:
  static constexpr std::uint64_t golden_gamma = 0x9e3779b97f4a7c15;

  static constexpr std::uint64_t mix(std::uint64_t bits) {
    bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31U);
  }

  std::uint64_t state_;
};

}  // namespace wreckon
