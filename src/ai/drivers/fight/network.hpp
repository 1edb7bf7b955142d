#pragma once

#include <array>
#include <cstdint>

#include "wreckon/core/wide_vectors.hpp"

// The fighters' small neural networks. `tune_fighter` trains them. They work in whole
// numbers, which are the same on every machine, and take half the cache and half the time.
namespace wreckon::ai::fight {

/// The whole numbers that stand for 1.
inline constexpr int unit_weight = 2048;
inline constexpr int unit_signal = 512;
inline constexpr int unit_sum = unit_weight * unit_signal;

/// Each input is scaled to about 1. It levels off here, beyond what training has shown.
inline constexpr float most_input = 4;
/// No signal is stronger, so that no sum overflows.
inline constexpr int most_signal = 16 * unit_signal;

template <std::size_t Inputs, std::size_t Outputs>
struct Layer {
  std::array<std::array<std::int16_t, Inputs>, Outputs> weights;
  std::array<std::int32_t, Outputs> biases;
};

/// Aligned, because a vector that lies across two cache lines takes twice as long to load.
template <std::size_t InputCount, std::size_t First, std::size_t Second, std::size_t OutputCount>
struct alignas(static_cast<std::size_t>(VectorSize::avx512)) Network {
  using Inputs = std::array<float, InputCount>;
  using Outputs = std::array<float, OutputCount>;

  Outputs run(const Inputs& inputs, VectorSize vectors = widest_vectors()) const;

  Layer<InputCount, First> first;
  Layer<First, Second> second;
  Layer<Second, OutputCount> last;
};

/// What a position is worth; see valuation.hpp.
using ValueNetwork = Network<64, 96, 32, 1>;
/// Which moves are worth a look; see policy.hpp.
using PolicyNetwork = Network<88, 96, 64, 80>;

/// What a move is worth to the team; see team_valuation.hpp.
using TeamNetwork = Network<64, 64, 32, 1>;

struct Networks {
  ValueNetwork value;
  PolicyNetwork policy;
  TeamNetwork team;
};

extern const Networks fitted_networks;

}  // namespace wreckon::ai::fight
