#include "network.hpp"

#include <cstring>

#include "wreckon/core/wide_vectors.hpp"

namespace wreckon::ai::fight {
namespace {

// Written out, because g++ 12 vectorises the plain loops so badly that they take 20 times as long.
constexpr std::size_t network_lanes = 8;
using EightSums = float __attribute__((vector_size(network_lanes * sizeof(float))));

// Each output adds up its inputs in order, so vectors of any width give the same bits.
template <std::size_t Inputs, std::size_t Outputs>
[[gnu::always_inline]] inline std::array<float, Outputs> sums_of(
    const Layer<Inputs, Outputs>& layer, const std::array<float, Inputs>& inputs) {
  static_assert(Outputs % network_lanes == 0);
  constexpr std::size_t groups = Outputs / network_lanes;
  EightSums sums[groups];
#pragma GCC unroll 8
  for (std::size_t group = 0; group < groups; ++group)
    std::memcpy(&sums[group], &layer.biases[group * network_lanes], sizeof(EightSums));
  for (std::size_t i = 0; i < Inputs; ++i) {
#pragma GCC unroll 8
    for (std::size_t group = 0; group < groups; ++group) {
      EightSums weights;
      std::memcpy(&weights, &layer.weights[i][group * network_lanes], sizeof weights);
      sums[group] += inputs[i] * weights;
    }
  }
  std::array<float, Outputs> outputs;
#pragma GCC unroll 8
  for (std::size_t group = 0; group < groups; ++group) {
    const EightSums sum = sums[group];
    std::memcpy(&outputs[group * network_lanes], &sum, sizeof sum);
  }
  return outputs;
}

template <std::size_t Inputs>
[[gnu::always_inline]] inline float sum_of(const Layer<Inputs, 1>& layer,
                                           const std::array<float, Inputs>& inputs) {
  float sum = layer.biases[0];
  for (std::size_t i = 0; i < Inputs; ++i) sum += inputs[i] * layer.weights[i][0];
  return sum;
}

template <std::size_t Count>
[[gnu::always_inline]] inline std::array<float, Count> rectified(std::array<float, Count> sums) {
  for (float& sum : sums) sum = sum > 0 ? sum : 0;
  return sums;
}

}  // namespace

Network::Activations Network::run(const Features& features) const {
  return with_wide_vectors([&]() __attribute__((always_inline)) {
    const auto after_first = rectified(sums_of(first, features));
    const auto after_second = rectified(sums_of(second, after_first));
    return Activations{after_first, after_second, sum_of(last, after_second)};
  });
}

constexpr Network fitted_network{
#include "fitted_network.inc"
};

}  // namespace wreckon::ai::fight
