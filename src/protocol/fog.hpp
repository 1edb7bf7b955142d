#pragma once

#include <span>
#include <vector>

#include "state.hpp"

// What is left of a scene for a seat that cannot see it all.
namespace wreckon::protocol::wire {

/// The cars and objects that a seat can see, in rising order.
struct Sighting {
  std::vector<Id> cars;
  std::vector<Id> objects;
};

Sighting sighting_of(const sim::View& view);

/// Names no car that is not in sight. It has only the seats at these positions, so that a patch
/// costs what is in sight and not the size of the match.
Scene seen_part(const Scene& whole, const Sighting& seen, std::span<const std::size_t> seats);

/// Finds the seats that may look different to a viewer after a change to the scene.
class SeatChanges {
 public:
  SeatChanges(const Scene& before, const Scene& after);

  /// Their positions, in rising order.
  std::vector<std::size_t> seen_by(const Sighting& before, const Sighting& after) const;

 private:
  std::vector<std::size_t> changed_;
  Keyed<std::size_t> seat_by_car_;
};

}  // namespace wreckon::protocol::wire
