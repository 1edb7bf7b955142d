#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "wreckon/core/geometry.hpp"

namespace wreckon {

/// Finds which of a fixed set of rectangles lie in a region. It is a bounding-volume tree, so
/// memory follows the number of items, however they are spread or sized.
class SpatialIndex {
 public:
  SpatialIndex() = default;
  explicit SpatialIndex(std::span<const Aabb> items);

  Aabb bounds() const { return nodes_.empty() ? Aabb{} : nodes_.front().bounds; }

  /// Calls `found(item)` for each item whose bounds pass `wanted`, until it returns true.
  /// `wanted` must also pass any rectangle that holds one which passes.
  template <class Wanted, class Found>
  bool search(const Wanted& wanted, Found&& found) const {
    for (std::size_t at = 0; at < nodes_.size();) {
      const Node& node = nodes_[at];
      if (!wanted(node.bounds)) {
        at += node.size;
        continue;
      }
      if (node.size == 1 && found(std::size_t{node.item})) return true;
      ++at;
    }
    return false;
  }

  template <class Test>
  bool any_in(const Aabb& area, Test&& test) const {
    return search([&](const Aabb& bounds) { return overlaps(bounds, area); }, test);
  }

  template <class Visit>
  void for_each_in(const Aabb& area, Visit&& visit) const {
    any_in(area, [&](std::size_t item) {
      visit(item);
      return false;
    });
  }

 private:
  // Stored depth first, so skipping `size` nodes skips a subtree.
  struct Node {
    Aabb bounds;
    std::uint32_t size = 1;
    std::uint32_t item = 0;
  };

  void add_subtree(std::span<Node> leaves);

  std::vector<Node> nodes_;
};

}  // namespace wreckon
