#include "network.hpp"

#include "wreckon/core/wide_vectors.hpp"

namespace wreckon::ai::fight {
namespace {

// Each output adds up its inputs in order, so vectors of any width give the same bits.
template <std::size_t Inputs, std::size_t Outputs>
[[gnu::always_inline]] inline std::array<float, Outputs> sums_of(
    const Layer<Inputs, Outputs>& layer, const std::array<float, Inputs>& inputs) {
  std::array<float, Outputs> sums = layer.biases;
  for (std::size_t i = 0; i < Inputs; ++i) {
#pragma GCC unroll 64
    for (std::size_t o = 0; o < Outputs; ++o) sums[o] += inputs[i] * layer.weights[i][o];
  }
  return sums;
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
    return Activations{after_first, after_second, sums_of(last, after_second)[0]};
  });
}

constexpr Network fitted_network{
#include "fitted_network.inc"
};

}  // namespace wreckon::ai::fight
