#pragma once

#include <string>

#include "candidate.hpp"
#include "obstacle.hpp"
#include "wreckon/ai/contact.hpp"

// "Will this move hit something?" is answered here, for every driver and for a player's preview.
namespace wreckon::ai {

/// The gaps that a driver wants to keep. Below zero, it allows a scrape.
struct Margins {
  double wall_m = 0;  ///< and from trails
  double car_m = 0;   ///< and from wrecks
  double object_m = 0;
  double resolution_m = 0.6;
};

/// All that one driver can run into: walls, trails, cars, wrecks and dropped objects.
class LookAhead {
 public:
  static constexpr std::size_t usual_cars = 12;

  /// Trails are minded within `trail_reach_m`, or else within the car's reach.
  explicit LookAhead(const Situation& seen, std::size_t most_cars = usual_cars,
                     std::optional<double> trail_reach_m = {});

  const Situation& seen() const { return seen_; }
  std::span<const Obstacle> obstacles() const { return obstacles_; }
  /// A driver that knows where a car is going gives it a better forecast.
  std::span<Obstacle> obstacles() { return obstacles_; }
  /// For a car that the driver means to hit, or judges in another way.
  void ignore(CarId car);
  /// Adds a piece of trail that `car` is sure to lay.
  void expect_trail(CarId car, const Segment& piece);

  bool has_anything_in(const Aabb& area) const;
  /// With a wall or a trail.
  std::optional<Contact> first_barrier(const Sweep& sweep, const Margins& margins) const;
  /// With one car, wreck or object.
  static std::optional<Contact> contact_with(const Obstacle& obstacle, const Sweep& sweep,
                                             const Margins& margins);
  /// With anything solid.
  std::optional<Contact> first_crash(const Sweep& sweep, const Margins& margins) const;
  /// With anything solid, or any object that does damage.
  std::optional<Contact> first_harm(const Sweep& sweep, const Margins& margins) const;
  /// With each object, in no order.
  std::vector<Contact> objects_touched(const Sweep& sweep, const Margins& margins) const;

  /// Calls `visit` with each wall, piece of trail and side of a wreck whose bounds meet `area`.
  template <class Visit>
  void for_each_line_in(const Aabb& area, Visit&& visit) const {
    seen_.setting.terrain.for_each_wall_in(area, [&](const auto& wall) { visit(wall.segment); });
    for (const TrailPiece& piece : trails_) {
      if (overlaps(area, bounds_of(piece.line))) visit(piece.line);
    }
    for (const Box& wreck : standing_near(seen_, Standing::wrecks, length(area.size()))) {
      const auto corners = wreck.corners();
      for (std::size_t i = 0; i < corners.size() && overlaps(area, bounds_of(wreck)); ++i) {
        visit(Segment{corners[i], corners[(i + 1) % corners.size()]});
      }
    }
  }

  /// Tells anyone who is asking what the driver is watching, and where it expects to go.
  void explain(std::span<const Placement> path) const;

 private:
  struct TrailPiece {
    Segment line;
    CarId car = 0;
  };

  const Situation& seen_;
  std::vector<Obstacle> obstacles_;
  std::vector<TrailPiece> trails_;
};

/// The damage that a contact would do to the driver's own car, were it struck on the nose. A touch
/// that does none still counts for a little.
double harm_of(const Situation& seen, const Contact& contact);

/// Names the obstacle in a contact at time `t`.
Contact contact_at(const Obstacle& obstacle, double t, double closing_speed = 0);

/// Such as "a wall", "car 3" or "a mine".
std::string describe(const Contact& contact);

}  // namespace wreckon::ai
