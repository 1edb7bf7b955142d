#pragma once

#include <span>
#include <vector>

#include "scratch_world.hpp"

namespace wreckon::sim::physics {

/// Finds the cars whose free flight through a slice would touch something, and has Box2D redo the
/// slice for them, a group at a time.
class ContactGroups {
 public:
  ContactGroups(const content::Terrain& terrain, std::span<Mover> movers);

  /// Corrects the movers' paths, and adds their impacts.
  void resolve_slice(double start_s, std::vector<Impact>& impacts);

 private:
  struct Node {
    Box sweep;
    Aabb bounds;
    bool unchecked = false;  ///< its path is new, and has not been tested against the rest
    std::size_t parent = 0;
    // The rest count only at a group's root.
    bool unsolved = false;
    std::vector<Mover*> members;  ///< empty while the car is alone and untouched
    std::vector<content::Wall> faces;
    std::vector<Impact> impacts;
  };

  void note_new_path(std::size_t i);
  std::size_t root_of(std::size_t i);
  Node& reopen_group(std::size_t i);
  void join(std::size_t a, std::size_t b);
  void find_cars_touched(double margin_m);
  void find_walls_touched(double margin_m);
  bool solve_grown_groups();

  const content::Terrain& terrain_;
  std::span<Mover> movers_;
  std::vector<Node> nodes_;
  std::vector<std::size_t> west_to_east_;
  ScratchWorld scratch_;
};

}  // namespace wreckon::sim::physics
