#pragma once

#include <array>
#include <span>
#include <vector>

#include "wreckon/sim/setting.hpp"

// The one vehicle model, which serves the turn, the preview and the AI.
namespace wreckon::sim {

/// A car's chassis and tyres as damage and the rules leave them. Units are the chassis's.
struct Vehicle {
  const content::Chassis* chassis = nullptr;
  const content::Tyres* tyres = nullptr;
  double grip = 0;
  double drive = 0;
  double top_speed = 0;
  double min_speed = 0;
  double steering = 1;  ///< the share of full lock that the driver can still apply

  double grip_on(content::Surface surface) const { return grip * tyres->on[surface].grip; }
  double top_speed_on(content::Surface surface) const {
    return top_speed * tyres->on[surface].speed;
  }

  /// The curvature (1/m) that full steer asks for at `speed`. Lock shrinks with speed, so that
  /// full steer always asks for somewhat more than the tyres can give on tarmac.
  double full_steer_curvature(double speed) const;
  /// The throttle that gives `acceleration` along the car at forward `speed`, grip allowing.
  double throttle_for(double acceleration, double speed) const;
};

Vehicle vehicle_of(const Setting& setting, const SeenCar& car);

/// What tyres roll on: the terrain's surfaces, and any objects that change traction.
class Ground {
 public:
  explicit Ground(const content::Terrain& terrain) : terrain_(&terrain) {}
  /// Ignores an object that leaves traction as it is.
  void add(const Object& object);
  bool is_uniform() const { return patches_.empty() && terrain_->parts().patches.empty(); }
  content::Traction traction(const content::Tyres& tyres, Vec2 position) const {
    const content::Traction bare = tyres.on[terrain_->surface_at(position)];
    if (patches_.empty()) return bare;
    const content::Traction left = left_by_objects(position);
    return {bare.grip * left.grip, bare.speed * left.speed};
  }

 private:
  struct Patch {
    Vec2 position;
    double radius_m = 0;
    content::Traction left;
  };

  content::Traction left_by_objects(Vec2 position) const;

  const content::Terrain* terrain_;
  std::vector<Patch> patches_;
};

/// A pose with its direction worked out, ready for rectangle tests.
struct Sample {
  Vec2 position;
  Vec2 facing;
  double heading = 0;  ///< runs on from the start unwrapped
};

inline Box body_of(const content::Chassis& chassis, const Sample& sample) {
  return {sample.position, sample.facing, chassis.length_m / 2, chassis.width_m / 2};
}

/// One turn's motion if nothing is hit.
struct Flight {
  std::array<Sample, slices_per_turn> samples;  ///< at the end of each slice
  Motion end;
};

struct Attempt {
  const Vehicle* vehicle = nullptr;
  Motion start;
  Move move;
};

/// Flights are worked out this many at a time, for little more than the price of one.
inline constexpr std::size_t flights_at_once = 8;
/// Up to this many cost less together than in several such batches.
inline constexpr std::size_t most_flights_together = 4 * flights_at_once;

/// Fills one flight for each attempt. The result is exactly what the turn would give.
void fly(const Ground& ground, std::span<const Attempt> attempts, std::span<Flight> flights);
Flight fly(const Ground& ground, const Vehicle& vehicle, const Motion& start, Move move);

}  // namespace wreckon::sim
