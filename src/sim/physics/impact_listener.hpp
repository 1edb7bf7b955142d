#pragma once

#include <box2d/box2d.h>

#include <span>
#include <vector>

#include "mover.hpp"
#include "wreckon/sim/movement.hpp"

namespace wreckon::sim::physics {

/// Notes each contact that closes. A car's body has its place in `group` as user data.
class ImpactListener final : public b2ContactListener {
 public:
  ImpactListener(std::span<Mover* const> group, Vec2 origin) : group_(group), origin_(origin) {}

  double now_s = 0;
  std::vector<Impact> impacts;

 private:
  void PreSolve(b2Contact* contact, const b2Manifold* previous) override;
  CarId id_of(b2Body& body) const { return group_[body.GetUserData().pointer]->car->id; }

  std::span<Mover* const> group_;
  Vec2 origin_;
};

}  // namespace wreckon::sim::physics
