#pragma once

#include <array>
#include <cstddef>

// The small neural network that values a position in a duel. `tune_fighter fit` trains it.
namespace wreckon::ai::fight {

template <std::size_t Inputs, std::size_t Outputs>
struct Layer {
  std::array<std::array<float, Outputs>, Inputs> weights;
  std::array<float, Outputs> biases;
};

using Features = std::array<float, 64>;

struct Network {
  static constexpr std::size_t first_size = 64;
  static constexpr std::size_t second_size = 24;

  struct Activations {
    std::array<float, first_size> first;
    std::array<float, second_size> second;
    float output;
  };

  /// The same bits on every machine.
  Activations run(const Features& features) const;

  Layer<std::tuple_size_v<Features>, first_size> first;
  Layer<first_size, second_size> second;
  Layer<second_size, 1> last;
};

extern const Network fitted_network;

}  // namespace wreckon::ai::fight
