#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstddef>

// Arithmetic that reads the same for one float and for four side by side. Only exactly rounded
// operations are offered, so a lane always equals the plain float to the bit.
namespace wreckon::sim::physics {

inline constexpr std::size_t lane_count = 4;
using Lanes = float __attribute__((vector_size(lane_count * sizeof(float))));

template <class Real>
Real lesser(Real a, Real b) {
  return a < b ? a : b;
}

template <class Real>
Real greater(Real a, Real b) {
  return a > b ? a : b;
}

template <class Real>
Real constant(float value) {
  return value - Real{};
}

inline float root(float x) { return std::sqrt(x); }
inline Lanes root(Lanes x) { return Lanes{root(x[0]), root(x[1]), root(x[2]), root(x[3])}; }

template <template <class> class Fields>
inline constexpr std::size_t field_count = sizeof(Fields<float>) / sizeof(float);

/// `Fields<Real>` is a struct of nothing but Reals.
template <template <class> class Fields>
Fields<Lanes> side_by_side(const std::array<Fields<float>, lane_count>& each) {
  constexpr std::size_t n = field_count<Fields>;
  const auto from = std::bit_cast<std::array<float, lane_count * n>>(each);
  struct {
    Lanes fields[n];
  } to;
  for (std::size_t i = 0; i < n; ++i) {
    to.fields[i] = Lanes{from[i], from[n + i], from[2 * n + i], from[3 * n + i]};
  }
  return std::bit_cast<Fields<Lanes>>(to);
}

}  // namespace wreckon::sim::physics
