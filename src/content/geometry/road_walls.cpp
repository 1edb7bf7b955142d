#include "geometry/outlines.hpp"
#include "geometry/roads.hpp"
#include "limits.hpp"

namespace wreckon::content {
namespace {

using Polyline = std::vector<Vec2>;

/// A part of a segment, as fractions of it.
struct Stretch {
  double from = 0;
  double to = 1;
};

/// The part of `segment`, an edge of another slab, that lies on this one. A slab stops a hair short
/// of its own sides, so that walls along them stand, and reaches a hair past its ends, so that none
/// survives in a joint.
std::optional<Stretch> part_on(const Slab& slab, const Segment& segment) {
  constexpr double hair_m = 0.001;
  Stretch part;
  for (std::size_t i = 0; i < slab.count; ++i) {
    const Segment edge = slab.edge(i);
    const Vec2 along = edge.b - edge.a;
    const bool end_on = slab.edges[i] == Slab::Edge::across || slab.edges[i] == Slab::Edge::open;
    // Two edges that face the same way make no joint, and must not cut each other down.
    const bool joint = end_on && dot(along, segment.b - segment.a) < 0;
    const double margin = (joint ? hair_m : -hair_m) * length(along);
    const double start = cross(along, segment.a - edge.a) + margin;
    const double end = cross(along, segment.b - edge.a) + margin;
    if (start < 0 && end < 0) return std::nullopt;
    if (start < 0) part.from = std::max(part.from, start / (start - end));
    if (end < 0) part.to = std::min(part.to, start / (start - end));
  }
  return part.from < part.to ? std::optional(part) : std::nullopt;
}

class WallCutter {
 public:
  WallCutter(const Roads& roads, std::optional<Vec2> repeat) : roads_(roads) {
    const Vec2 tile = repeat.value_or(Vec2{});
    const Vec2 size = roads.index.bounds().size();
    const int columns = repeat ? static_cast<int>(size.x / tile.x) : 0;
    const int rows = repeat ? static_cast<int>(size.y / tile.y) : 0;
    for (int row = -rows; row <= rows; ++row) {
      for (int column = -columns; column <= columns; ++column) {
        shifts_.push_back({column * tile.x, row * tile.y});
      }
    }
  }

  bool exhausted() const { return tests_left_ <= 0; }

  /// Adds to `walls` the parts of this edge of `own` that lie on no other slab.
  void add_standing(const Slab& own, std::size_t index, std::vector<Polyline>& walls) {
    Segment edge = own.edge(index);
    find_covered(own, edge);
    if (own.edges[index] == Slab::Edge::left) {  // it runs against the path
      std::swap(edge.a, edge.b);
      for (Stretch& stretch : covered_) stretch = {1 - stretch.to, 1 - stretch.from};
    }
    std::ranges::sort(covered_, {}, &Stretch::from);
    covered_.push_back({1, 1});
    const auto point_at = [&](double t) { return t == 1 ? edge.b : lerp(edge.a, edge.b, t); };
    double reached = 0;
    for (const Stretch& stretch : covered_) {
      if (stretch.from > reached) append(walls, {point_at(reached), point_at(stretch.from)});
      reached = std::max(reached, stretch.to);
    }
  }

  static bool meet(Vec2 a, Vec2 b) { return length_squared(a - b) < square(min_vertex_gap_m); }

 private:
  void find_covered(const Slab& own, const Segment& edge) {
    covered_.clear();
    for (const Vec2 shift : shifts_) {
      const Segment moved{edge.a + shift, edge.b + shift};
      const bool wholly = roads_.index.any_in(bounds_of(moved).grown(0.01), [&](std::size_t i) {
        if (&roads_.slabs[i] == &own && shift == Vec2{}) return false;
        --tests_left_;
        const auto part = part_on(roads_.slabs[i], moved);
        if (part) covered_.push_back(*part);
        return part && part->from == 0 && part->to == 1;
      });
      if (wholly) return;
    }
  }

  static void append(std::vector<Polyline>& walls, const Segment& piece) {
    if (walls.empty() || !meet(walls.back().back(), piece.a)) walls.push_back({piece.a});
    walls.back().push_back(piece.b);
  }

  const Roads& roads_;
  std::vector<Vec2> shifts_;
  std::vector<Stretch> covered_;
  /// A few seconds' work. A real map needs about ten tests for each slab.
  long tests_left_ = 40'000'000;
};

/// The walls along one kind of edge of one path's slabs.
std::vector<Polyline> walls_along(std::span<const Slab> slabs, Slab::Edge kind,
                                  WallCutter& cutter) {
  std::vector<Polyline> walls;
  for (const Slab& slab : slabs) {
    for (std::size_t i = 0; i < slab.count && !cutter.exhausted(); ++i) {
      if (slab.edges[i] == kind) cutter.add_standing(slab, i, walls);
    }
  }
  // A loop's wall runs on through its start.
  if (walls.size() > 1 && WallCutter::meet(walls.back().back(), walls.front().front())) {
    walls.back().insert(walls.back().end(), walls.front().begin() + 1, walls.front().end());
    walls.erase(walls.begin());
  }
  return walls;
}

Polyline tidied_wall(const Polyline& wall) {
  const bool closed = WallCutter::meet(wall.front(), wall.back());
  Polyline tidy = without_straight_joints(without_repeats(wall, closed));
  // A speck of ground between roads would be a post that nobody can see.
  constexpr double speck_m = 0.05;
  if ((closed && tidy.size() < 3) || length(bounds_of(tidy).size()) < speck_m) return {};
  if (closed) tidy.push_back(tidy.front());
  return tidy;
}

}  // namespace

std::optional<std::vector<Polyline>> road_walls(std::span<const Path> paths, const Roads& roads,
                                                std::optional<Vec2> repeat) {
  std::vector<Polyline> walls;
  if (roads.slabs.empty()) return walls;
  WallCutter cutter(roads, repeat);
  for (std::size_t path = 0; path < paths.size(); ++path) {
    if (!paths[path].walls) continue;
    const auto slabs = std::ranges::equal_range(roads.slabs, path, {}, &Slab::path);
    for (const Slab::Edge kind : {Slab::Edge::left, Slab::Edge::right, Slab::Edge::across}) {
      for (const Polyline& wall : walls_along({slabs.begin(), slabs.end()}, kind, cutter)) {
        if (Polyline tidy = tidied_wall(wall); tidy.size() > 1) walls.push_back(std::move(tidy));
      }
    }
  }
  if (cutter.exhausted()) return std::nullopt;
  return walls;
}

}  // namespace wreckon::content
