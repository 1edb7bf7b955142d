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
  const std::size_t pack = count_ / lanes;
  const std::size_t lane = count_++ % lanes;
  // Spare lanes repeat the first of their pack, since zeros would have them divide by zero.
  for (std::size_t i = lane; i < (lane == 0 ? lanes : lane + 1); ++i) {
    after_.back()[pack].set(i, body);
    handling_[pack].set(i, handling);
    footing_[pack].set(i, footing);
  }
}

// The model uses only exactly rounded operations, so a lane always equals a plain float to the bit.
[[gnu::always_inline]] inline void Squadron::fly_packs() {
  const std::size_t packs = (count_ + lanes - 1) / lanes;
  Packs<Slice> slices;
  const Packs<Body>* before = &after_.back();
  for (std::size_t i = 0; i < packs; ++i) {
#pragma omp simd
    for (std::size_t lane = 0; lane < lanes; ++lane)
      begin_lane(lane, (*before)[i], handling_[i], footing_[i], slices[i]);
  }
  for (Packs<Body>& after : after_) {
    for (std::size_t i = 0; i < packs; ++i) {
#pragma omp simd
      for (std::size_t lane = 0; lane < lanes; ++lane)
        step_lane(lane, (*before)[i], handling_[i], slices[i], after[i]);
    }
    before = &after;
  }
}

void Squadron::fly_slice_plainly() { fly_packs(); }

#ifdef __x86_64__
[[gnu::target("avx2")]] void Squadron::fly_slice_with_avx2() { fly_packs(); }

void Squadron::fly_slice() {
  __builtin_cpu_supports("avx2") ? fly_slice_with_avx2() : fly_slice_plainly();
}
#else
void Squadron::fly_slice() { fly_slice_plainly(); }
#endif

}  // namespace wreckon::sim::physics
