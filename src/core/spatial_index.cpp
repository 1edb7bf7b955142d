#include "wreckon/core/spatial_index.hpp"

namespace wreckon {

SpatialIndex::SpatialIndex(std::span<const Aabb> items) {
  if (items.empty()) return;
  std::vector<Node> leaves;
  leaves.reserve(items.size());
  for (std::uint32_t item = 0; item < items.size(); ++item)
    leaves.push_back({items[item], 1, item});
  nodes_.reserve(2 * items.size() - 1);
  add_subtree(leaves);
}

void SpatialIndex::add_subtree(std::span<Node> leaves) {
  if (leaves.size() == 1) {
    nodes_.push_back(leaves.front());
    return;
  }
  Aabb bounds;
  for (const Node& leaf : leaves) bounds = merge(bounds, leaf.bounds);
  nodes_.push_back({bounds, static_cast<std::uint32_t>(2 * leaves.size() - 1), 0});

  const auto axis = bounds.size().x > bounds.size().y ? &Vec2::x : &Vec2::y;
  const std::size_t half = leaves.size() / 2;
  std::ranges::nth_element(leaves, leaves.begin() + static_cast<std::ptrdiff_t>(half), {},
                           [axis](const Node& leaf) { return leaf.bounds.centre().*axis; });
  add_subtree(leaves.first(half));
  add_subtree(leaves.subspan(half));
}

}  // namespace wreckon
