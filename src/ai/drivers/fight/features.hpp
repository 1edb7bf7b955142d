#pragma once

#include "wreckon/core/geometry.hpp"

// What the inputs of all the fighters' networks are made with.
namespace wreckon::ai::fight {

inline constexpr double usual_speed = 12;
inline constexpr double usual_shot_kills = 0.1;
inline constexpr double usual_range_m = 80;
inline constexpr double touching_m = 7;
inline constexpr double close_m = 20;

/// From one car to another.
struct SightLine {
  Vec2 toward;
  double range_m = 0;

  SightLine reversed() const { return {-toward, range_m}; }
};

inline SightLine sight_line(Vec2 from, Vec2 to) {
  const double range_m = std::max(1.0, distance(from, to));
  return {(to - from) * (1 / range_m), range_m};
}

template <class Network>
class FeatureWriter {
 public:
  template <class... Values>
  void add(Values... values) {
    ((features_[count_++] = static_cast<float>(values)), ...);
  }

  const typename Network::Inputs& features() const { return features_; }

 private:
  typename Network::Inputs features_;
  std::size_t count_ = 0;
};

}  // namespace wreckon::ai::fight
