#include "training.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <bit>
#include <cmath>
#include <numeric>

#include "ai/drivers/fight/policy.hpp"

namespace wreckon::tune {
namespace {

using ai::fight::Layer;
using ai::fight::PolicyNetwork;
using ai::fight::ValueNetwork;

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
  for (std::size_t i = 0; i < Inputs; ++i) {
    for (std::size_t o = 0; o < Outputs; ++o) before[i] += layer.weights[i][o] * errors[o];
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

template <class Network>
std::string source_of_layers(const Network& network) {
  return "{\n" + source_of(network.first) + source_of(network.second) + source_of(network.last) +
         "},\n";
}

template <class Outputs>
struct Loss {
  double amount = 0;
  Outputs slopes{};
};

Loss<ValueNetwork::Outputs> loss_of(const ValueNetwork::Outputs& outputs,
                                    const ValueNetwork::Outputs& wanted) {
  const float error = outputs[0] - wanted[0];
  return {error * error, {error}};
}

Loss<PolicyNetwork::Outputs> loss_of(const PolicyNetwork::Outputs& outputs,
                                     const PolicyNetwork::Outputs& wanted) {
  Loss<PolicyNetwork::Outputs> loss;
  for (const ai::fight::PolicyHead head : {ai::fight::our_head, ai::fight::their_head}) {
    const auto shares = std::span(wanted).subspan(head.first_output, ai::fight::move_count);
    if (std::accumulate(shares.begin(), shares.end(), 0.0F) == 0) continue;
    const ai::fight::Chances chances = head.chances_in(outputs);
    for (std::size_t move = 0; move < chances.size(); ++move) {
      loss.slopes[head.first_output + move] = chances[move] - shares[move];
      loss.amount -= shares[move] * std::log(chances[move]);
    }
  }
  return loss;
}

}  // namespace

Networks random_networks(Dice& dice) {
  Networks networks{};
  randomise(networks.value.first, dice);
  randomise(networks.value.second, dice);
  randomise(networks.policy.first, dice);
  randomise(networks.policy.second, dice);
  return networks;
}

std::string source_of(const Networks& networks) {
  return "// Written by `tune_fighter fit`. Each layer has a row of weights for each input, and "
         "then its biases.\n" +
         source_of_layers(networks.value) + source_of_layers(networks.policy);
}

template <class Network>
double Trainer<Network>::train(std::span<const Example<Network>* const> examples, float rate,
                               Dice& dice) {
  constexpr std::size_t batch_size = 256;
  constexpr std::size_t most_steps = 500;
  // A few positions, gone over many times, would only be learnt by heart.
  const std::size_t steps = std::min(most_steps, 1 + 2 * examples.size() / batch_size);
  std::vector<Example<Network>> batch(batch_size);
  double total = 0;
  for (std::size_t taken = 0; taken < steps; ++taken) {
    std::ranges::generate(batch, [&] { return *examples[dice.below(examples.size())]; });
    Network gradient{};
    for (const Example<Network>& example : batch) {
      const auto run = network_.run(example.features);
      const auto loss = loss_of(run.outputs, example.wanted);
      const auto second_errors = errors_before(network_.last, run.second, loss.slopes);
      add_gradient(gradient.last, run.second, loss.slopes);
      add_gradient(gradient.second, run.first, second_errors);
      add_gradient(gradient.first, example.features,
                   errors_before(network_.second, run.first, second_errors));
      total += loss.amount;
    }
    step(gradient, rate);
  }
  return total / static_cast<double>(steps * batch_size);
}

template <class Network>
void Trainer<Network>::step(const Network& gradient, float rate) {
  constexpr float momentum_lost = 0.1F;
  constexpr float variance_lost = 0.002F;
  constexpr float average_lost = 0.002F;
  constexpr float decay = 0.02F;
  constexpr float least_deviation = 1e-3F;
  constexpr float warming_steps = 1000;
  rate *= std::min(1.0F, static_cast<float>(++steps_) / warming_steps);
  const auto step_layer = [&](auto layer) {
    using Floats = std::array<float, sizeof(network_.*layer) / sizeof(float)>;
    const auto slopes = std::bit_cast<Floats>(gradient.*layer);
    auto values = std::bit_cast<Floats>(network_.*layer);
    auto average = std::bit_cast<Floats>(average_.*layer);
    auto momentum = std::bit_cast<Floats>(momentum_.*layer);
    auto variance = std::bit_cast<Floats>(variance_.*layer);
    for (std::size_t i = 0; i < values.size(); ++i) {
      momentum[i] += momentum_lost * (slopes[i] + 1e-12F - momentum[i]);
      variance[i] += variance_lost * (slopes[i] * slopes[i] + 1e-12F - variance[i]);
      values[i] -=
          rate * (momentum[i] / (std::sqrt(variance[i]) + least_deviation) + decay * values[i]);
      average[i] += average_lost * (values[i] - average[i]);
    }
    using Unflattened = std::remove_cvref_t<decltype(network_.*layer)>;
    network_.*layer = std::bit_cast<Unflattened>(values);
    average_.*layer = std::bit_cast<Unflattened>(average);
    momentum_.*layer = std::bit_cast<Unflattened>(momentum);
    variance_.*layer = std::bit_cast<Unflattened>(variance);
  };
  step_layer(&Network::first);
  step_layer(&Network::second);
  step_layer(&Network::last);
}

template class Trainer<ValueNetwork>;
template class Trainer<PolicyNetwork>;

}  // namespace wreckon::tune
