#pragma once

#include <array>
#include <boost/describe/members.hpp>
#include <boost/mp11/algorithm.hpp>
#include <utility>

#include "model.hpp"
#include "wreckon/core/wide_vectors.hpp"

namespace wreckon::sim::physics {

/// The same member of several cars, side by side, so that one instruction can work on all of them.
template <class Fields>
class Pack {
 public:
  [[gnu::always_inline]] Fields get(std::size_t lane) const {
    return get(lane, std::make_index_sequence<members>{});
  }
  [[gnu::always_inline]] void set(std::size_t lane, const Fields& fields) {
    set(lane, fields, std::make_index_sequence<members>{});
  }

 private:
  using Members = boost::describe::describe_members<Fields, boost::describe::mod_public>;
  static constexpr std::size_t members = boost::mp11::mp_size<Members>::value;
  static_assert(sizeof(Fields) == members * sizeof(float));

  template <std::size_t... I>
  [[gnu::always_inline]] Fields get(std::size_t lane, std::index_sequence<I...> /*each*/) const {
    return {values_[I][lane]...};
  }
  template <std::size_t... I>
  [[gnu::always_inline]] void set(std::size_t lane, const Fields& fields,
                                  std::index_sequence<I...> /*each*/) {
    ((values_[I][lane] = fields.*boost::mp11::mp_at_c<Members, I>::pointer), ...);
  }

  alignas(
      static_cast<std::size_t>(VectorSize::avx512)) float values_[members][most_flights_together];
};

/// Many cars flown through the model together, with the widest instructions that the machine has.
/// A step is one long chain of dependent operations, so many cars cost little more than a few.
class Squadron {
 public:
  static constexpr std::size_t size = most_flights_together;

  /// Cars are added in order, from 0.
  void add(const Body& body, const Handling& handling, Footing footing);
  void set_footing(std::size_t i, Footing footing) { footing_.set(i, footing); }

  /// Vectors of every size give the same bits.
  void fly_slice(VectorSize vectors = widest_vectors());

  /// Car `i` after `step` of the last slice, counted from 0; by default, as it is now.
  Body body(std::size_t i, std::size_t step = steps_per_slice - 1) const {
    return after_[step].get(i);
  }

 private:
  template <std::size_t Lanes>
  void fly_lanes();

  std::size_t count_ = 0;
  Pack<Handling> handling_;
  Pack<Footing> footing_;
  std::array<Pack<Body>, steps_per_slice> after_;
};

}  // namespace wreckon::sim::physics
