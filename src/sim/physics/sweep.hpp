#pragma once

#include <span>
#include <vector>

#include "mover.hpp"

// Whether cars may touch anything along their paths. These err only toward yes.
namespace wreckon::sim::physics {

inline content::Wall reversed(const content::Wall& wall) {
  return {{wall.segment.b, wall.segment.a}, wall.after, wall.before};
}

/// A box that holds the car throughout the slice.
Box sweep_of(const Mover& mover);

bool may_touch(const Mover& a, const Mover& b, double margin_m);

enum class Closeness {
  apart,
  touching,
  colliding,  ///< something may run into something else at speed
};
/// The closest that any two of these come in the step that follows `step`.
Closeness closeness_of(std::span<Mover* const> group, std::span<const content::Wall> faces,
                       std::size_t step);

/// Adds to `faces` each side of `wall` that the car could meet and that is not yet there.
/// Returns whether it added any.
bool add_faces_met(const Mover& mover, const content::Wall& wall,
                   std::vector<content::Wall>& faces);

void add_once(const content::Wall& face, std::vector<content::Wall>& faces);

}  // namespace wreckon::sim::physics
