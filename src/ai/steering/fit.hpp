#pragma once

#include "look_ahead/obstacle.hpp"

namespace wreckon::ai::steering {

using Steers = std::array<double, turns_planned>;

/// The least-squares problem for a change to the steers.
class Fit {
 public:
  void add(const Steers& slopes, double error, double weight) {
    for (std::size_t i = 0; i < turns_planned; ++i) {
      pull_[i] -= weight * slopes[i] * error;
      for (std::size_t j = 0; j < turns_planned; ++j)
        normal_[i][j] += weight * slopes[i] * slopes[j];
    }
  }

  /// Improves `steers`, keeping each within its limit. Returns the most that one changed.
  double apply(Steers& steers, const Steers& limits) const {
    std::array<std::optional<double>, turns_planned> pinned;
    for (;;) {
      const Steers change = solve_with(pinned);
      std::optional<std::size_t> worst;
      double worst_excess = 0;
      for (std::size_t i = 0; i < turns_planned; ++i) {
        const double excess = std::abs(steers[i] + change[i]) - limits[i];
        if (!pinned[i] && excess > worst_excess)
          std::tie(worst, worst_excess) = std::pair(i, excess);
      }
      if (!worst) {
        for (std::size_t i = 0; i < turns_planned; ++i) steers[i] += change[i];
        return std::abs(std::ranges::max(change, {}, [](double each) { return std::abs(each); }));
      }
      const std::size_t i = *worst;
      pinned[i] = std::copysign(limits[i], steers[i] + change[i]) - steers[i];
    }
  }

 private:
  Steers solve_with(const std::array<std::optional<double>, turns_planned>& pinned) const {
    // Keeps the steer of a car that hardly moves from swinging about.
    constexpr double damping = 0.05;
    auto rows = normal_;
    Steers x = pull_;
    for (std::size_t i = 0; i < turns_planned; ++i) {
      if (pinned[i]) rows[i] = {};
      rows[i][i] += pinned[i] ? 1 : damping;
      x[i] = pinned[i].value_or(x[i]);
    }
    for (std::size_t i = 0; i < turns_planned; ++i) {
      const double scale = 1 / rows[i][i];
      for (double& cell : rows[i]) cell *= scale;
      x[i] *= scale;
      for (std::size_t other = 0; other < turns_planned; ++other) {
        const double factor = other == i ? 0 : rows[other][i];
        for (std::size_t j = 0; j < turns_planned; ++j) rows[other][j] -= factor * rows[i][j];
        x[other] -= factor * x[i];
      }
    }
    return x;
  }

  std::array<Steers, turns_planned> normal_{};
  Steers pull_{};
};

}  // namespace wreckon::ai::steering
