#pragma once

#include <filesystem>
#include <span>

#include "ai/drivers/fight/network.hpp"
#include "wreckon/core/dice.hpp"

namespace wreckon::tune {

using ai::fight::Networks;

/// For the policy, each head's part of `wanted` adds up to 1, or is all 0 if nothing is known.
template <class Network>
struct Example {
  typename Network::Inputs features;
  typename Network::Outputs wanted{};
};

/// It gives 0 for every input.
template <class Network>
Network random_network(Dice& dice);

/// Writes the initialiser of `Networks`, as fitted_networks.inc holds it.
void save(const Networks& networks, const std::filesystem::path& file);

/// A layer in real numbers, which can take the small steps of training.
template <std::size_t Inputs, std::size_t Outputs>
struct RealLayer {
  std::array<std::array<float, Outputs>, Inputs> weights;
  std::array<float, Outputs> biases;
};

template <class Network>
struct RealNetwork;

template <std::size_t Inputs, std::size_t First, std::size_t Second, std::size_t Outputs>
struct RealNetwork<ai::fight::Network<Inputs, First, Second, Outputs>> {
  RealLayer<Inputs, First> first;
  RealLayer<First, Second> second;
  RealLayer<Second, Outputs> last;
};

/// Gradient descent, by Adam.
template <class Network>
class Trainer {
 public:
  explicit Trainer(const Network& start);

  /// Goes over random batches of `examples`, and gives their mean loss: the policy's cross-entropy,
  /// or any other network's squared error.
  double train(std::span<const Example<Network>* const> examples, float rate, Dice& dice);

  /// Has the next step raise the first output for `features`, in proportion to `amount`.
  void reinforce(const typename Network::Inputs& features, double amount);
  void step(float rate);

  Network latest() const;
  /// Over the last few hundred steps, which evens out their noise.
  Network average() const;

 private:
  using Real = RealNetwork<Network>;

  /// Adds to the gradient, by the loss that `loss_for` gives for the outputs. Gives its amount.
  template <class LossFor>
  double back_propagate(const typename Network::Inputs& features, const LossFor& loss_for);

  Real network_;
  Real average_;
  Real gradient_{};
  Real momentum_{};
  Real variance_{};
  int steps_ = 0;
};

}  // namespace wreckon::tune
