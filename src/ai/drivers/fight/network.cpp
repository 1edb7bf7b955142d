#include "network.hpp"

#include <cstring>

namespace wreckon::ai::fight {
namespace {

enum class Activation { none, rectified };

// Written out, because g++ 12 vectorises the plain loops so badly that they take 20 times as long.
// Each output adds up its inputs in order, so vectors of any width give the same bits.
template <std::size_t Lanes, Activation After, std::size_t Inputs, std::size_t Outputs>
[[gnu::always_inline]] inline void apply(const Layer<Inputs, Outputs>& layer,
                                         const std::array<float, Inputs>& inputs,
                                         std::array<float, Outputs>& outputs) {
  static_assert(Outputs % Lanes == 0);
  using Floats = Vector<float, Lanes>;
  constexpr std::size_t groups = Outputs / Lanes;
  Floats sums[groups];
#pragma GCC unroll 24
  for (std::size_t group = 0; group < groups; ++group)
    std::memcpy(&sums[group], &layer.biases[group * Lanes], sizeof(Floats));
#pragma GCC unroll 2
  for (std::size_t i = 0; i < Inputs; ++i) {
#pragma GCC unroll 24
    for (std::size_t group = 0; group < groups; ++group) {
      Floats weights;
      std::memcpy(&weights, &layer.weights[i][group * Lanes], sizeof weights);
      sums[group] += inputs[i] * weights;
    }
  }
#pragma GCC unroll 24
  for (std::size_t group = 0; group < groups; ++group) {
    Floats sum = sums[group];
    if constexpr (After == Activation::rectified) sum = sum > 0 ? sum : Floats{};
    std::memcpy(&outputs[group * Lanes], &sum, sizeof sum);
  }
}

template <std::size_t Lanes, Activation After, std::size_t Inputs>
[[gnu::always_inline]] inline void apply(const Layer<Inputs, 1>& layer,
                                         const std::array<float, Inputs>& inputs,
                                         std::array<float, 1>& outputs) {
  // Four sums, so that each addition need not wait for the last.
  std::array<float, 4> sums{layer.biases[0]};
  for (std::size_t i = 0; i < Inputs; i += sums.size()) {
    for (std::size_t k = 0; k < sums.size(); ++k)
      sums[k] += inputs[i + k] * layer.weights[i + k][0];
  }
  outputs[0] = (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

}  // namespace

template <std::size_t InputCount, std::size_t First, std::size_t Second, std::size_t OutputCount>
auto Network<InputCount, First, Second, OutputCount>::run(const Inputs& inputs,
                                                          VectorSize vectors) const -> Activations {
  return with_wide_vectors(
      [&](auto lanes) __attribute__((always_inline)) {
        Activations after;
        apply<lanes(), Activation::rectified>(first, inputs, after.first);
        apply<lanes(), Activation::rectified>(second, after.first, after.second);
        apply<lanes(), Activation::none>(last, after.second, after.outputs);
        return after;
      },
      vectors);
}

template ValueNetwork::Activations ValueNetwork::run(const Inputs&, VectorSize) const;
template PolicyNetwork::Activations PolicyNetwork::run(const Inputs&, VectorSize) const;

constexpr Networks fitted_networks{
#include "fitted_networks.inc"
};

}  // namespace wreckon::ai::fight
