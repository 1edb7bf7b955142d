#pragma once

#include <memory>
#include <span>
#include <vector>

#include "mover.hpp"
#include "wreckon/sim/movement.hpp"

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
  std::unique_ptr<b2World> world_;  ///< made on first use
};

}  // namespace wreckon::sim::physics
