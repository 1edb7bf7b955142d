#pragma once

#include <memory>
#include <span>
#include <vector>

#include "mover.hpp"
#include "wreckon/sim/movement.hpp"

class b2Body;
class b2ContactListener;
class b2World;

namespace wreckon::sim::physics {

/// A Box2D world that is emptied after each use, and serves one turn. Making one for each group
/// would spend a fifth of the time on its memory pools.
class ScratchWorld {
 public:
  ScratchWorld();
  ~ScratchWorld();

  /// Steps `group` through one slice among only themselves and these faces of walls, and rewrites
  /// their paths. Gives each contact that closed, timed from the start of the slice.
  std::vector<Impact> resolve_contacts(std::span<Mover* const> group,
                                       std::span<const content::Wall> faces);

 private:
  void fill(std::span<Mover* const> group, std::span<const content::Wall> faces, std::size_t step,
            b2ContactListener& listener);
  void advance(std::span<Mover* const> group, std::size_t step, int velocity_iterations);
  void empty();

  std::unique_ptr<b2World> world_;  ///< made on first use
  std::vector<b2Body*> bodies_;     ///< of the group's cars, while anything touches
  Vec2 origin_;
};

}  // namespace wreckon::sim::physics
