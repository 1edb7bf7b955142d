#pragma once

#include <span>

#include "ai/drivers/fight/network.hpp"
#include "wreckon/core/dice.hpp"

namespace wreckon::tune {

using ai::fight::Network;

struct Example {
  ai::fight::Features features;
  float wanted = 0;
};

Network random_network(Dice& dice);

/// The initialiser of a `Network`, as fitted_network.inc holds it.
std::string source_of(const Network& network);

/// Lowers a network's squared error, with Adam.
class Trainer {
 public:
  explicit Trainer(const Network& start) : network_(start), average_(start) {}

  /// Gives the mean squared error before the step.
  double step(std::span<const Example* const> batch, float rate);

  /// Over the last few hundred steps, which evens out their noise.
  const Network& average() const { return average_; }

 private:
  Network network_;
  Network average_;
  Network momentum_{};
  Network variance_{};
  int steps_ = 0;
};

}  // namespace wreckon::tune
