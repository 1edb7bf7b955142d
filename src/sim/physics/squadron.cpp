#include "squadron.hpp"

namespace wreckon::sim::physics {
namespace {

// g++ does not vectorise a loop that has temporaries of its own, so each body is a function.
[[gnu::always_inline]] inline void begin_lane(std::size_t lane, const Pack<Body>& body,
                                              const Pack<Handling>& handling,
                                              const Pack<Footing>& footing, Pack<Slice>& slice) {
  slice.set(lane, begin_slice(body.get(lane), handling.get(lane), footing.get(lane)));
}

[[gnu::always_inline]] inline void step_lane(std::size_t lane, const Pack<Body>& before,
                                             const Pack<Handling>& handling,
                                             const Pack<Slice>& slice, Pack<Body>& after) {
  after.set(lane, after_step(before.get(lane), handling.get(lane), slice.get(lane)));
}

}  // namespace

void Squadron::add(const Body& body, const Handling& handling, Footing footing) {
  constexpr std::size_t most_lanes = FloatsIn<VectorSize::avx512>::value;
  const auto set = [&](std::size_t i) {
    after_.back().set(i, body);
    handling_.set(i, handling);
    footing_.set(i, footing);
  };
  // Spare lanes repeat the first of their vector, since zeros would have them divide by zero.
  if (count_ % most_lanes == 0) {
    for (std::size_t lane = 0; lane < most_lanes; ++lane) set(count_ + lane);
  } else {
    set(count_);
  }
  ++count_;
}

// The model uses only exactly rounded operations, so a lane always equals a plain float to the bit.
template <std::size_t Lanes>
[[gnu::always_inline]] inline void Squadron::fly_lanes() {
  Pack<Slice> slice;
  const Pack<Body>* before = &after_.back();
  for (std::size_t first = 0; first < count_; first += Lanes) {
#pragma omp simd
    for (std::size_t lane = 0; lane < Lanes; ++lane)
      begin_lane(first + lane, *before, handling_, footing_, slice);
  }
  for (Pack<Body>& after : after_) {
    for (std::size_t first = 0; first < count_; first += Lanes) {
#pragma omp simd
      for (std::size_t lane = 0; lane < Lanes; ++lane)
        step_lane(first + lane, *before, handling_, slice, after);
    }
    before = &after;
  }
}

void Squadron::fly_slice(VectorSize vectors) {
  with_wide_vectors([this](auto lanes) __attribute__((always_inline)) { fly_lanes<lanes()>(); },
                    vectors);
}

}  // namespace wreckon::sim::physics
