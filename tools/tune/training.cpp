#include "training.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <bit>
#include <cmath>
#include <fstream>
#include <numeric>

#include "ai/drivers/fight/policy.hpp"

namespace wreckon::tune {
namespace {

using ai::fight::Layer;
using ai::fight::most_input;
using ai::fight::PolicyNetwork;
using ai::fight::TeamNetwork;
using ai::fight::unit_sum;
using ai::fight::unit_weight;
using ai::fight::ValueNetwork;

template <std::size_t Inputs, std::size_t Outputs>
void randomise(Layer<Inputs, Outputs>& layer, Dice& dice) {
  const double most = unit_weight * std::sqrt(3.0 / Inputs);
  for (auto& row : layer.weights) {
    for (std::int16_t& weight : row) weight = static_cast<std::int16_t>(dice.uniform(-most, most));
  }
}

template <std::size_t Inputs, std::size_t Outputs>
RealLayer<Inputs, Outputs> as_real(const Layer<Inputs, Outputs>& layer) {
  RealLayer<Inputs, Outputs> real;
  for (std::size_t o = 0; o < Outputs; ++o) {
    real.biases[o] = static_cast<float>(layer.biases[o]) / unit_sum;
    for (std::size_t i = 0; i < Inputs; ++i)
      real.weights[i][o] = static_cast<float>(layer.weights[o][i]) / unit_weight;
  }
  return real;
}

template <std::size_t Inputs, std::size_t Outputs>
Layer<Inputs, Outputs> rounded(const RealLayer<Inputs, Outputs>& real) {
  Layer<Inputs, Outputs> layer;
  for (std::size_t o = 0; o < Outputs; ++o) {
    layer.biases[o] = static_cast<std::int32_t>(std::lround(real.biases[o] * unit_sum));
    for (std::size_t i = 0; i < Inputs; ++i)
      layer.weights[o][i] =
          static_cast<std::int16_t>(std::lround(real.weights[i][o] * unit_weight));
  }
  return layer;
}

template <std::size_t Inputs, std::size_t Outputs>
std::array<float, Outputs> sums_of(const RealLayer<Inputs, Outputs>& layer,
                                   const std::array<float, Inputs>& inputs) {
  std::array<float, Outputs> sums = layer.biases;
  for (std::size_t i = 0; i < Inputs; ++i) {
    // Most rectified inputs are 0. The test also has g++ vectorise the inner loop, not the outer.
    if (inputs[i] == 0) continue;
    for (std::size_t o = 0; o < Outputs; ++o) sums[o] += inputs[i] * layer.weights[i][o];
  }
  return sums;
}

template <std::size_t Count>
std::array<float, Count> clamped(std::array<float, Count> values, float least, float most) {
  for (float& value : values) value = std::min(std::max(value, least), most);
  return values;
}

template <std::size_t Inputs, std::size_t Outputs>
void add_gradient(RealLayer<Inputs, Outputs>& gradient, const std::array<float, Inputs>& inputs,
                  std::array<float, Outputs> errors) {
  for (std::size_t o = 0; o < Outputs; ++o) gradient.biases[o] += errors[o];
  for (std::size_t i = 0; i < Inputs; ++i) {
    const float input = inputs[i];
    for (std::size_t o = 0; o < Outputs; ++o) gradient.weights[i][o] += input * errors[o];
  }
}

/// The errors of the rectified `inputs` of a layer, from those of its outputs.
template <std::size_t Inputs, std::size_t Outputs>
std::array<float, Inputs> errors_before(const RealLayer<Inputs, Outputs>& layer,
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
  for (const auto& row : layer.weights) text += fmt::format("{{{}}},\n", fmt::join(row, ","));
  return text + fmt::format("}}}},\n{{{}}}}},\n", fmt::join(layer.biases, ","));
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

template <class Network>
Network random_network(Dice& dice) {
  Network network{};
  randomise(network.first, dice);
  randomise(network.second, dice);
  return network;
}

void save(const Networks& networks, const std::filesystem::path& file) {
  std::ofstream out(file);
  out << "// Written by `tune_fighter`. Each layer has a row of weights for each output, and then "
         "its biases.\n"
      << source_of_layers(networks.value) << source_of_layers(networks.policy)
      << source_of_layers(networks.team) << std::flush;
  if (!out) throw std::runtime_error("cannot write " + file.string());
}

template <class Network>
Trainer<Network>::Trainer(const Network& start)
    : network_{as_real(start.first), as_real(start.second), as_real(start.last)},
      average_(network_) {}

template <class Network>
Network Trainer<Network>::latest() const {
  return {rounded(network_.first), rounded(network_.second), rounded(network_.last)};
}

template <class Network>
Network Trainer<Network>::average() const {
  return {rounded(average_.first), rounded(average_.second), rounded(average_.last)};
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
    for (const Example<Network>& example : batch) {
      total += back_propagate(
          example.features, [&](const auto& outputs) { return loss_of(outputs, example.wanted); });
    }
    step(rate);
  }
  return total / static_cast<double>(steps * batch_size);
}

template <class Network>
void Trainer<Network>::reinforce(const typename Network::Inputs& features, double amount) {
  back_propagate(features, [&](const auto& /*outputs*/) {
    return Loss<typename Network::Outputs>{.slopes = {static_cast<float>(-amount)}};
  });
}

template <class Network>
template <class LossFor>
double Trainer<Network>::back_propagate(const typename Network::Inputs& features,
                                        const LossFor& loss_for) {
  constexpr float most_signal = ai::fight::most_signal / float{ai::fight::unit_signal};
  const auto inputs = clamped(features, -most_input, most_input);
  const auto first = clamped(sums_of(network_.first, inputs), 0, most_signal);
  const auto second = clamped(sums_of(network_.second, first), 0, most_signal);
  const auto loss = loss_for(sums_of(network_.last, second));
  const auto second_errors = errors_before(network_.last, second, loss.slopes);
  add_gradient(gradient_.last, second, loss.slopes);
  add_gradient(gradient_.second, first, second_errors);
  add_gradient(gradient_.first, inputs, errors_before(network_.second, first, second_errors));
  return loss.amount;
}

template <class Network>
void Trainer<Network>::step(float rate) {
  constexpr float momentum_lost = 0.1F;
  constexpr float variance_lost = 0.002F;
  constexpr float average_lost = 0.002F;
  constexpr float decay = 0.02F;
  constexpr float least_deviation = 1e-3F;
  constexpr float warming_steps = 1000;
  rate *= std::min(1.0F, static_cast<float>(++steps_) / warming_steps);
  const auto step_layer = [&](auto layer) {
    using Floats = std::array<float, sizeof(network_.*layer) / sizeof(float)>;
    const auto slopes = std::bit_cast<Floats>(gradient_.*layer);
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
  step_layer(&Real::first);
  step_layer(&Real::second);
  step_layer(&Real::last);
  gradient_ = {};
}

template class Trainer<ValueNetwork>;
template class Trainer<PolicyNetwork>;
template class Trainer<TeamNetwork>;
template ValueNetwork random_network(Dice&);
template PolicyNetwork random_network(Dice&);
template TeamNetwork random_network(Dice&);

}  // namespace wreckon::tune
