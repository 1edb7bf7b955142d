#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "wreckon/content/path.hpp"
#include "wreckon/core/spatial_index.hpp"

namespace wreckon::content {

/// The road between two neighbouring cross-sections: their convex hull, so that it is still a
/// proper shape where a tight corner makes them cross.
struct Slab {
  enum class Edge : std::uint8_t {
    left,
    right,
    across,  ///< from one side to the other, and perhaps part of the road's outline
    open,    ///< a cross-section that never has a wall: the next slab's, or a free end
  };

  std::array<Vec2, 4> corners;  ///< anticlockwise
  std::array<Edge, 4> edges{};  ///< from each corner to the next
  std::size_t count = 0;
  std::size_t path = 0;

  std::span<const Vec2> outline() const { return std::span(corners).first(count); }
  Segment edge(std::size_t i) const { return {corners[i], corners[(i + 1) % count]}; }
};

/// The ground that all the roads cover, including the short gaps over which paths join.
struct Roads {
  std::vector<Slab> slabs;  ///< path by path, in order along each
  SpatialIndex index;
};

Roads pave_roads(std::span<const Path> paths);

/// The outline of the walled roads, less whatever lies on any road. A closed polyline repeats its
/// first point. Gives nothing if the roads lie over each other too often to work that out quickly.
std::optional<std::vector<std::vector<Vec2>>> road_walls(std::span<const Path> paths,
                                                         const Roads& roads,
                                                         std::optional<Vec2> repeat);

}  // namespace wreckon::content
