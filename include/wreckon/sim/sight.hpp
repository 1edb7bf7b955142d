#pragma once

#include <memory>
#include <span>
#include <vector>

#include "wreckon/core/spatial_index.hpp"
#include "wreckon/sim/outcome.hpp"
#include "wreckon/sim/seen_car.hpp"

// The one visibility filter. Every message, and every AI driver's input, comes through it.
namespace wreckon::sim {

/// The part of a world that someone can see. It points into the world, and lasts until that
/// changes.
struct View {
  std::vector<const SeenCar*> cars;    ///< in order of id, the viewer's own included
  std::vector<const Object*> objects;  ///< in order of id
  std::vector<const Object*> smoke;    ///< every cloud that could hide something within range
  std::span<const Trail> trails;
  std::shared_ptr<const SpatialIndex> index;  ///< of `cars` by position, if there are many
  std::shared_ptr<const std::vector<SeenCar>> storage;  ///< that `cars` point into

  /// Null if the car is not in view.
  const SeenCar* find(CarId id) const;
  /// The cars whose centres lie in `area`, in order of id.
  std::vector<const SeenCar*> cars_in(const Aabb& area) const;
};

class Sight {
 public:
  Sight(const World& world, const Rules& rules);

  bool fogged() const { return range_m_.has_value(); }
  const View& everything() const { return everything_; }
  /// What these cars see between them.
  View from(std::span<const CarId> eyes) const;

 private:
  std::optional<double> range_m_;
  View everything_;
  SpatialIndex object_index_;
};

/// What a viewer in fog may learn of a turn, given what `eyes` see at its end.
Outcome visible_part(const Outcome& outcome, const Rules& rules, const View& view,
                     std::span<const CarId> eyes);

}  // namespace wreckon::sim
