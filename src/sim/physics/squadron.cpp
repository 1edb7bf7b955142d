#include "squadron.hpp"

namespace wreckon::sim::physics {

void Squadron::fly_slice(const Each<Footing>& footing) {
  const Packed<Footing> footings = pack(footing);
  Packed<Slice> slices;
  const Packed<Body>* before = &after_.back();
  for (std::size_t i = 0; i < packs; ++i) {
    slices[i] = begin_slice((*before)[i], handling_[i], footings[i]);
  }
  for (Packed<Body>& after : after_) {
    for (std::size_t i = 0; i < packs; ++i) {
      Body<Lanes> body = (*before)[i];
      apply_tyres(body, handling_[i], slices[i]);
      coast(body);
      after[i] = body;
    }
    before = &after;
  }
}

}  // namespace wreckon::sim::physics
