#pragma once

#include <array>
#include <cstddef>

#include "wreckon/core/wide_vectors.hpp"

// The fighters' two small neural networks. `tune_fighter fit` trains them.
namespace wreckon::ai::fight {

template <std::size_t Inputs, std::size_t Outputs>
struct Layer {
  std::array<std::array<float, Outputs>, Inputs> weights;
  std::array<float, Outputs> biases;
};

/// Aligned, because a vector that lies across two cache lines takes twice as long to load.
template <std::size_t InputCount, std::size_t First, std::size_t Second, std::size_t OutputCount>
struct alignas(static_cast<std::size_t>(VectorSize::avx512)) Network {
  using Inputs = std::array<float, InputCount>;
  using Outputs = std::array<float, OutputCount>;

  struct Activations {
    std::array<float, First> first;
    std::array<float, Second> second;
    Outputs outputs;
  };

  /// Vectors of every size give the same bits.
  Activations run(const Inputs& inputs, VectorSize vectors = widest_vectors()) const;

  Layer<InputCount, First> first;
  Layer<First, Second> second;
  Layer<Second, OutputCount> last;
};

/// What a position is worth; see valuation.hpp.
using ValueNetwork = Network<64, 96, 32, 1>;
/// Which moves are worth a look; see policy.hpp.
using PolicyNetwork = Network<88, 96, 64, 80>;

struct Networks {
  ValueNetwork value;
  PolicyNetwork policy;
};

extern const Networks fitted_networks;

}  // namespace wreckon::ai::fight
