#include "training.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <bit>
#include <cmath>

namespace wreckon::tune {
namespace {

using ai::fight::Layer;
using Parameters = std::array<float, sizeof(Network) / sizeof(float)>;

Parameters flat(const Network& network) { return std::bit_cast<Parameters>(network); }

template <std::size_t Inputs, std::size_t Outputs>
void randomise(Layer<Inputs, Outputs>& layer, Dice& dice) {
  const double most = std::sqrt(3.0 / Inputs);
  for (auto& row : layer.weights) {
    for (float& weight : row) weight = static_cast<float>(dice.uniform(-most, most));
  }
}

template <std::size_t Inputs, std::size_t Outputs>
void add_gradient(Layer<Inputs, Outputs>& gradient, const std::array<float, Inputs>& inputs,
                  std::array<float, Outputs> errors) {
  for (std::size_t o = 0; o < Outputs; ++o) gradient.biases[o] += errors[o];
  for (std::size_t i = 0; i < Inputs; ++i) {
    const float input = inputs[i];
    for (std::size_t o = 0; o < Outputs; ++o) gradient.weights[i][o] += input * errors[o];
  }
}

/// The errors of the rectified `inputs` of a layer, from those of its outputs.
template <std::size_t Inputs, std::size_t Outputs>
std::array<float, Inputs> errors_before(const Layer<Inputs, Outputs>& layer,
                                        const std::array<float, Inputs>& inputs,
                                        const std::array<float, Outputs>& errors) {
  std::array<float, Inputs> before{};
  for (std::size_t o = 0; o < Outputs; ++o) {
    for (std::size_t i = 0; i < Inputs; ++i) before[i] += layer.weights[i][o] * errors[o];
  }
  for (std::size_t i = 0; i < Inputs; ++i) before[i] = inputs[i] > 0 ? before[i] : 0;
  return before;
}

template <std::size_t Inputs, std::size_t Outputs>
std::string source_of(const Layer<Inputs, Outputs>& layer) {
  std::string text = "{{{\n";
  for (const auto& row : layer.weights) text += fmt::format("{{{:.4f}}},\n", fmt::join(row, ","));
  return text + fmt::format("}}}},\n{{{:.4f}}}}},\n", fmt::join(layer.biases, ","));
}

}  // namespace

Network random_network(Dice& dice) {
  Network network{};
  randomise(network.first, dice);
  randomise(network.second, dice);
  return network;
}

std::string source_of(const Network& network) {
  return "// Written by `tune_fighter fit`. Each layer has a row of weights for each input, and "
         "then its biases.\n" +
         source_of(network.first) + source_of(network.second) + source_of(network.last);
}

double Trainer::step(std::span<const Example* const> batch, float rate) {
  constexpr float momentum_lost = 0.1F;
  constexpr float variance_lost = 0.002F;
  constexpr float average_lost = 0.002F;
  constexpr float decay = 0.02F;
  constexpr float least_deviation = 1e-3F;
  constexpr float warming_steps = 1000;
  Network gradient{};
  double squared_error = 0;
  for (const Example* example : batch) {
    const Network::Activations run = network_.run(example->features);
    const std::array error{run.output - example->wanted};
    const auto second_errors = errors_before(network_.last, run.second, error);
    add_gradient(gradient.last, run.second, error);
    add_gradient(gradient.second, run.first, second_errors);
    add_gradient(gradient.first, example->features,
                 errors_before(network_.second, run.first, second_errors));
    squared_error += error[0] * error[0];
  }

  rate *= std::min(1.0F, static_cast<float>(++steps_) / warming_steps);
  const Parameters slopes = flat(gradient);
  Parameters values = flat(network_);
  Parameters average = flat(average_);
  Parameters momentum = flat(momentum_);
  Parameters variance = flat(variance_);
  for (std::size_t i = 0; i < values.size(); ++i) {
    momentum[i] += momentum_lost * (slopes[i] + 1e-12F - momentum[i]);
    variance[i] += variance_lost * (slopes[i] * slopes[i] + 1e-12F - variance[i]);
    values[i] -=
        rate * (momentum[i] / (std::sqrt(variance[i]) + least_deviation) + decay * values[i]);
    average[i] += average_lost * (values[i] - average[i]);
  }
  network_ = std::bit_cast<Network>(values);
  average_ = std::bit_cast<Network>(average);
  momentum_ = std::bit_cast<Network>(momentum);
  variance_ = std::bit_cast<Network>(variance);
  return squared_error / static_cast<double>(batch.size());
}

}  // namespace wreckon::tune
