#include "geometry/roads.hpp"

#include <tuple>

namespace wreckon::content {
namespace {

struct CrossSection {
  Vec2 left;
  Vec2 right;
};

CrossSection section_at(const PathPoint& point) {
  return {point.beside(point.left_m), point.beside(-point.right_m)};
}

/// Nothing if the sections enclose no ground.
std::optional<Slab> slab_between(const CrossSection& from, const CrossSection& to,
                                 std::size_t path) {
  struct Corner {
    Vec2 at;
    bool left;
  };
  std::array<Corner, 4> sorted{
      {{from.left, true}, {from.right, false}, {to.left, true}, {to.right, false}}};
  std::ranges::sort(sorted, {}, [](const Corner& c) { return std::tuple(c.at.x, c.at.y, c.left); });

  // Andrew's monotone chain: the lower hull, then the upper.
  std::array<Corner, 8> hull{};
  std::size_t count = 0;
  const auto wrap = [&](const Corner& next, std::size_t kept) {
    while (count > kept &&
           cross(hull[count - 1].at - hull[count - 2].at, next.at - hull[count - 2].at) <= 0) {
      --count;
    }
    hull[count++] = next;
  };
  for (const Corner& corner : sorted) wrap(corner, 1);
  const std::size_t lower = count;
  for (std::size_t i = sorted.size() - 1; i-- > 0;) wrap(sorted[i], lower);

  Slab slab{.count = std::min(count - 1, sorted.size()), .path = path};
  for (std::size_t i = 0; i < slab.count; ++i) {
    slab.corners[i] = hull[i].at;
    slab.edges[i] = hull[i].left != hull[i + 1].left ? Slab::Edge::across
                    : hull[i].left                   ? Slab::Edge::left
                                                     : Slab::Edge::right;
  }
  constexpr double least_area_m2 = 1e-6;
  return signed_area(slab.outline()) > least_area_m2 ? std::optional(slab) : std::nullopt;
}

Slab::Edge* edge_from(Slab& slab, Vec2 a, Vec2 b) {
  for (std::size_t i = 0; i < slab.count; ++i) {
    if (slab.edge(i).a == a && slab.edge(i).b == b) return &slab.edges[i];
  }
  return nullptr;
}

/// Where two slabs meet squarely there can be no wall, which saves looking for one.
void open_joint(Slab& behind, Slab& ahead, const CrossSection& joint) {
  Slab::Edge* front = edge_from(behind, joint.right, joint.left);
  Slab::Edge* back = edge_from(ahead, joint.left, joint.right);
  if (front != nullptr && back != nullptr) *front = *back = Slab::Edge::open;
}

void pave_path(const Path& path, std::size_t index, std::vector<Slab>& slabs) {
  const std::size_t first = slabs.size();
  const std::size_t count = path.centre.size();
  for (std::size_t i = 0; i < (path.loop ? count : count - 1); ++i) {
    const CrossSection from = section_at(path.centre[i]);
    auto slab = slab_between(from, section_at(path.centre[(i + 1) % count]), index);
    if (!slab) continue;
    if (slabs.size() > first) open_joint(slabs.back(), *slab, from);
    slabs.push_back(*slab);
  }
  if (path.loop && slabs.size() > first) {
    open_joint(slabs.back(), slabs[first], section_at(path.centre.front()));
  }
}

SpatialIndex index_slabs(const std::vector<Slab>& slabs) {
  std::vector<Aabb> bounds(slabs.size());
  std::ranges::transform(slabs, bounds.begin(),
                         [](const Slab& slab) { return bounds_of(slab.outline()); });
  return SpatialIndex(bounds);
}

/// The nearest point to `point` that is well onto the road.
Vec2 onto_road(const Path& path, Vec2 point) {
  const double along_m = path.locate(point).distance_m;
  const PathPoint section = path.at(along_m);
  // Two roads that meet end to end should keep their full width.
  const bool at_end = !path.loop && (along_m == 0 || along_m == path.length_m);
  const double share = at_end ? 1 : 0.5;
  return section.beside(std::clamp(cross(section.tangent, point - section.position),
                                   -section.right_m * share, section.left_m * share));
}

/// The nearest other path whose road is within reach of `end`.
const Path* path_joined(std::span<const Path> paths, const Roads& roads, std::size_t own,
                        Vec2 end) {
  const Path* joined = nullptr;
  double nearest_m = join_reach_m;
  int slabs_left = 2000;  // far more than lie within reach on any real map
  roads.index.any_in(around(end, join_reach_m), [&](std::size_t i) {
    const Slab& slab = roads.slabs[i];
    if (--slabs_left < 0) return true;
    if (slab.path == own) return false;
    double away_m = contains(slab.outline(), end) ? 0 : infinity;
    for (std::size_t edge = 0; edge < slab.count; ++edge) {
      away_m = std::min(away_m, distance(slab.edge(edge), end));
    }
    if (away_m <= nearest_m) {
      nearest_m = away_m;
      joined = &paths[slab.path];
    }
    return nearest_m == 0;
  });
  return joined;
}

/// The end of `path` that is close enough to `point` to meet it end to end, if either is.
const PathPoint* end_meeting(const Path& path, Vec2 point) {
  const auto away_m = [&](const PathPoint* end) { return distance(end->position, point); };
  const PathPoint* end = std::ranges::min({&path.centre.front(), &path.centre.back()}, {}, away_m);
  const bool close = away_m(end) <= join_reach_m + std::max(end->left_m, end->right_m);
  return close && !path.loop ? end : nullptr;
}

/// An end that joins another road is bridged over to it. A free end is left open.
void finish_ends(std::span<const Path> paths, Roads& roads) {
  std::vector<Slab> bridges;
  const auto finish_end = [&](Slab& slab, const PathPoint& end) {
    const CrossSection section = section_at(end);
    if (const Path* other = path_joined(paths, roads, slab.path, end.position)) {
      const CrossSection landing{onto_road(*other, section.left), onto_road(*other, section.right)};
      const auto bridge_to = [&](const CrossSection& far) {
        if (const auto bridge = slab_between(section, far, slab.path)) bridges.push_back(*bridge);
      };
      bridge_to(landing);
      // Two ends that meet at an angle would leave a notch in the outside of the corner.
      if (const PathPoint* facing = end_meeting(*other, end.position))
        bridge_to(section_at(*facing));
      return;
    }
    for (Slab::Edge* edge : {edge_from(slab, section.left, section.right),
                             edge_from(slab, section.right, section.left)}) {
      if (edge != nullptr) *edge = Slab::Edge::open;
    }
  };
  std::vector<Slab>& slabs = roads.slabs;
  for (std::size_t i = 0; i < slabs.size(); ++i) {
    const std::size_t own = slabs[i].path;
    if (paths[own].loop) continue;
    if (i == 0 || slabs[i - 1].path != own) finish_end(slabs[i], paths[own].centre.front());
    if (i + 1 == slabs.size() || slabs[i + 1].path != own) {
      finish_end(slabs[i], paths[own].centre.back());
    }
  }
  if (bridges.empty()) return;
  slabs.insert(slabs.end(), bridges.begin(), bridges.end());
  std::ranges::stable_sort(slabs, {}, &Slab::path);
  roads.index = index_slabs(slabs);
}

}  // namespace

Roads pave_roads(std::span<const Path> paths) {
  Roads roads;
  for (std::size_t i = 0; i < paths.size(); ++i) pave_path(paths[i], i, roads.slabs);
  roads.index = index_slabs(roads.slabs);
  finish_ends(paths, roads);
  return roads;
}

}  // namespace wreckon::content
