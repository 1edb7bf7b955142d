#pragma once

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

Networks random_networks(Dice& dice);

/// The initialiser of `Networks`, as fitted_networks.inc holds it.
std::string source_of(const Networks& networks);

/// Lowers the value's squared error, or the policy's cross-entropy, with Adam.
template <class Network>
class Trainer {
 public:
  explicit Trainer(const Network& start) : network_(start), average_(start) {}

  /// Goes over random batches of `examples`, and gives their mean loss.
  double train(std::span<const Example<Network>* const> examples, float rate, Dice& dice);

  /// Over the last few hundred steps, which evens out their noise.
  const Network& average() const { return average_; }

 private:
  void step(const Network& gradient, float rate);

  Network network_;
  Network average_;
  Network momentum_{};
  Network variance_{};
  int steps_ = 0;
};

}  // namespace wreckon::tune
