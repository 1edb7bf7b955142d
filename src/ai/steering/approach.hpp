#pragma once

#include "solver.hpp"

namespace wreckon::ai::steering {

/// A smooth curve from where the car is across the line to where it means to be.
class Approach {
 public:
  Approach(const Intent& intent, double speed, Vec2 course)
      : shift_m_(intent.shift_m), return_m_(intent.return_m) {
    const LinePlace& start = intent.line->start();
    const double error_m = start.offset_m - shift_m_;
    const double snap = std::min(snap_m, snap_s * speed);
    excess_m_ = error_m - std::clamp(error_m, -snap, snap);
    if (excess_m_ == 0) return;
    const double seconds = std::sqrt(6 * std::abs(error_m) /
                                     (intent.swerve * intent.line->points()[start.point].grip));
    length_m_ = std::max({seconds * (speed + run_up_speed),
                          steepest_run * std::abs(error_m) / intent.swerve, intent.approach_m});
    const double slope = cross(start.tangent, course);
    if (slope * error_m < 0) drift_m_ = slope * length_m_ * excess_m_ / error_m;
    drift_m_ = std::clamp(drift_m_, -3 * std::abs(excess_m_), 3 * std::abs(excess_m_));
  }

  /// The offset, and its slope, `along_m` from the start.
  std::pair<double, double> at(double along_m) const {
    along_m = std::max(along_m, 0.0);
    if (along_m > return_m_) {
      const double left_m =
          std::max(0.0, std::abs(shift_m_) - return_slope * (along_m - return_m_));
      return {std::copysign(left_m, shift_m_),
              left_m > 0 ? -std::copysign(return_slope, shift_m_) : 0};
    }
    if (along_m >= length_m_) return {shift_m_, 0};
    const double done = along_m / length_m_;
    const double left = 1 - done;
    return {shift_m_ + square(left) * (excess_m_ * (1 + 2 * done) + drift_m_ * done),
            left * (drift_m_ * (1 - 3 * done) - 6 * excess_m_ * done) / length_m_};
  }

 private:
  // An offset within this, and within this long at the car's speed, is closed at once.
  static constexpr double snap_m = 0.5;
  static constexpr double snap_s = 0.02;
  // The curve is drawn for a car this much faster, since a slow one is about to be.
  static constexpr double run_up_speed = 3;
  // Its length over its width is at least this, over the share of grip that it may use.
  static constexpr double steepest_run = 0.9;

  static constexpr double return_slope = 0.08;

  double shift_m_;
  double return_m_;
  double excess_m_ = 0;
  double drift_m_ = 0;
  double length_m_ = 0;
};

}  // namespace wreckon::ai::steering
