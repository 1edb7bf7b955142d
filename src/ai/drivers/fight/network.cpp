#include "network.hpp"

namespace wreckon::ai::fight {
namespace {

template <std::size_t Count>
using Signals = std::array<std::int16_t, Count>;
template <std::size_t Count>
using Sums = std::array<std::int32_t, Count>;

template <std::size_t Count>
[[gnu::always_inline]] inline Signals<Count> signals_of(const std::array<float, Count>& inputs) {
  Signals<Count> signals;
  for (std::size_t i = 0; i < Count; ++i) {
    // In this form, a NaN gives a number too.
    float input = inputs[i] < most_input ? inputs[i] : most_input;
    input = input > -most_input ? input : -most_input;
    signals[i] = static_cast<std::int16_t>(input * unit_signal);
  }
  return signals;
}

template <std::size_t Inputs, std::size_t Outputs>
[[gnu::always_inline]] inline Sums<Outputs> sums_of(const Layer<Inputs, Outputs>& layer,
                                                    const Signals<Inputs>& inputs) {
  Sums<Outputs> sums;
  for (std::size_t output = 0; output < Outputs; ++output) {
    std::int32_t sum = 0;
#pragma GCC unroll 12
    for (std::size_t i = 0; i < Inputs; ++i) sum += layer.weights[output][i] * inputs[i];
    sums[output] = sum + layer.biases[output];
  }
  return sums;
}

template <std::size_t Count>
[[gnu::always_inline]] inline Signals<Count> rectified(const Sums<Count>& sums) {
  Signals<Count> signals;
  for (std::size_t i = 0; i < Count; ++i) {
    const auto positive = static_cast<std::uint32_t>(sums[i] > 0 ? sums[i] : 0);
    const std::uint32_t signal = (positive + unit_weight / 2) / unit_weight;
    signals[i] = static_cast<std::int16_t>(signal < most_signal ? signal : most_signal);
  }
  return signals;
}

}  // namespace

template <std::size_t InputCount, std::size_t First, std::size_t Second, std::size_t OutputCount>
auto Network<InputCount, First, Second, OutputCount>::run(const Inputs& inputs,
                                                          VectorSize vectors) const -> Outputs {
  return with_wide_vectors(
      [&](auto /*lanes*/) __attribute__((always_inline)) {
        const Signals<First> after_first = rectified(sums_of(first, signals_of(inputs)));
        const Sums<OutputCount> sums = sums_of(last, rectified(sums_of(second, after_first)));
        Outputs outputs;
        for (std::size_t i = 0; i < OutputCount; ++i)
          outputs[i] = static_cast<float>(sums[i]) * (1.0F / unit_sum);
        return outputs;
      },
      vectors);
}

template struct Network<64, 96, 32, 1>;
template struct Network<88, 96, 64, 80>;
template struct Network<64, 64, 32, 1>;

constexpr Networks fitted_networks{
#include "fitted_networks.inc"
};

}  // namespace wreckon::ai::fight
