#pragma once

#include <memory>
#include <span>
#include <vector>

#include "wreckon/sim/setting.hpp"

class b2World;
class b2Body;

namespace wreckon::test {

/// The usual way to use Box2D, and the yardstick for ours: one world that lasts, holds every wall
/// and car, and is stepped 60 times a turn. The vehicle model and the shapes are the product's.
class LastingWorld {
 public:
  /// The map must lie near the origin, and must not repeat.
  LastingWorld(const sim::Setting& setting, const sim::World& world);
  ~LastingWorld();

  /// Puts the bodies where `world` has its cars, so that the next turn is the same as `world`'s.
  void follow(const sim::World& world);
  /// Plays one turn of movement on `world`, whose cars must be where the bodies are.
  void move_cars(sim::World& world, std::span<const sim::Move> moves);

 private:
  sim::Setting setting_;
  std::unique_ptr<b2World> world_;
  std::vector<b2Body*> bodies_;
};

}  // namespace wreckon::test
