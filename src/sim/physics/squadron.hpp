#pragma once

#include "model.hpp"

namespace wreckon::sim::physics {

/// Several cars flown through the model together. A step is one long chain of dependent
/// operations, so two sets of lanes cost hardly more than one.
class Squadron {
 public:
  static constexpr std::size_t size = flights_at_once;
  template <template <class> class Fields>
  using Each = std::array<Fields<float>, size>;

  void set_handling(const Each<Handling>& each) { handling_ = pack(each); }
  void set_bodies(const Each<Body>& each) { after_.back() = pack(each); }

  void fly_slice(const Each<Footing>& footing);

  /// Car `i` after `step` of the last slice, counted from 0; by default, as it is now.
  Body<float> body(std::size_t i, std::size_t step = steps_per_slice - 1) const {
    return lane_of(after_[step][i / lane_count], i % lane_count);
  }

 private:
  static constexpr std::size_t packs = size / lane_count;
  template <template <class> class Fields>
  using Packed = std::array<Fields<Lanes>, packs>;

  template <template <class> class Fields>
  static Packed<Fields> pack(const Each<Fields>& each) {
    const auto sets = std::bit_cast<std::array<std::array<Fields<float>, lane_count>, packs>>(each);
    Packed<Fields> packed;
    for (std::size_t i = 0; i < packs; ++i) packed[i] = side_by_side(sets[i]);
    return packed;
  }

  Packed<Handling> handling_;
  std::array<Packed<Body>, steps_per_slice> after_;
};

}  // namespace wreckon::sim::physics
