#include "drivers/fight/network.hpp"

#include <set>

#include "drivers/fight/policy.hpp"
#include "support/catch.hpp"

namespace wreckon::test::network {

using namespace ai::fight;

/// In real numbers, with no rounding.
template <std::size_t Inputs, std::size_t Outputs>
static std::vector<double> through(const Layer<Inputs, Outputs>& layer,
                                   const std::vector<double>& inputs, double least, double most) {
  std::vector<double> sums(Outputs);
  for (std::size_t o = 0; o < Outputs; ++o) {
    sums[o] = 1.0 * layer.biases[o] / unit_sum;
    for (std::size_t i = 0; i < Inputs; ++i)
      sums[o] += std::clamp(inputs[i], least, most) * layer.weights[o][i] / unit_weight;
  }
  return sums;
}

template <class Network>
static void check_runs_of(const Network& network, double tolerance) {
  constexpr double most = 1.0 * most_signal / unit_signal;
  Dice dice(1);
  for (int run = 0; run < 50; ++run) {
    typename Network::Inputs inputs;
    for (float& input : inputs)
      input = static_cast<float>(dice.uniform(-1, 1) * (dice.chance(0.02) ? 100 : 1));
    const auto outputs = network.run(inputs, VectorSize::plain);
    for (const VectorSize vectors : {VectorSize::avx2, VectorSize::avx512})
      REQUIRE(network.run(inputs, std::min(vectors, widest_vectors())) == outputs);

    const auto first =
        through(network.first, {inputs.begin(), inputs.end()}, -most_input, most_input);
    const auto exact = through(network.last, through(network.second, first, 0, most), 0, most);
    for (std::size_t o = 0; o < outputs.size(); ++o)
      REQUIRE(std::abs(outputs[o] - exact[o]) < tolerance);
  }
}

TEST_CASE("a network gives the same bits with any vector instructions, and rounds little") {
  check_runs_of(fitted_networks.value, 0.02);
  check_runs_of(fitted_networks.team, 0.02);
  check_runs_of(fitted_networks.policy, 0.1);
}

template <class Network>
static std::int64_t largest_sum_of(const Network& network) {
  std::int64_t largest = 0;
  const auto measure = [&](const auto& layer) {
    for (std::size_t o = 0; o < layer.biases.size(); ++o) {
      std::int64_t sum = std::abs(layer.biases[o]);
      for (const std::int64_t weight : layer.weights[o]) sum += std::abs(weight) * most_signal;
      largest = std::max(largest, sum);
    }
  };
  measure(network.first);
  measure(network.second);
  measure(network.last);
  return largest;
}

TEST_CASE("no input can overflow a sum in the fitted networks") {
  CHECK(largest_sum_of(fitted_networks.value) < INT32_MAX);
  CHECK(largest_sum_of(fitted_networks.policy) < INT32_MAX);
  CHECK(largest_sum_of(fitted_networks.team) < INT32_MAX);
}

TEST_CASE("moves are picked once each, the likeliest first, and share out all the chances") {
  Dice dice(GENERATE(range(0, 20)));
  PolicyNetwork::Outputs outputs;
  for (float& output : outputs) output = static_cast<float>(dice.uniform(-30, 30));
  const Chances chances = PolicyHead{.mirrored = dice.chance(0.5)}.chances_in(outputs);
  MovePicker picker(chances);
  std::set<std::size_t> picked{picker.next()};
  CHECK(chances[*picked.begin()] == std::ranges::max(chances));
  while (picked.size() < move_count) {
    REQUIRE(picked.insert(picker.next()).second);
    double total = 0;
    for (const std::size_t move : picked) total += picker.share_of(move);
    REQUIRE(std::abs(total - 1) < 1e-5);
  }
}

}  // namespace wreckon::test::network
