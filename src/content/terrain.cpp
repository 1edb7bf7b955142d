#include "wreckon/content/terrain.hpp"

namespace wreckon::content {
namespace {

template <class Item, class Bounds>
std::vector<Aabb> bounds_of_each(const std::vector<Item>& items, Bounds bounds_of_item) {
  std::vector<Aabb> bounds(items.size());
  std::ranges::transform(items, bounds.begin(), bounds_of_item);
  return bounds;
}

}  // namespace

Terrain::Terrain(Parts parts)
    : parts_(std::move(parts)),
      wall_index_(
          bounds_of_each(parts_.walls, [](const Wall& wall) { return bounds_of(wall.segment); })),
      solid_index_(
          bounds_of_each(parts_.solids, [](const Polygon& solid) { return bounds_of(solid); })),
      patch_bounds_(bounds_of_each(parts_.patches,
                                   [](const Patch& patch) { return bounds_of(patch.polygon); })),
      patch_index_(patch_bounds_),
      surfaces_(parts_.patches, parts_.repeat,
                [this](Vec2 point) { return topmost_surface(point); }) {}

bool Terrain::solid_at(Vec2 point) const {
  if (parts_.bounds && !contains(*parts_.bounds, point)) return true;
  return any_repetition(around(point), solid_index_.bounds(), [&](Vec2 shift) {
    return solid_index_.any_in(around(point - shift), [&](std::size_t i) {
      return contains(parts_.solids[i], point - shift);
    });
  });
}

bool Terrain::blocks(const Box& body) const {
  return any_wall_in(bounds_of(body),
                     [&](const Wall& wall) { return overlaps(body, wall.segment); }) ||
         solid_at(body.centre);
}

std::optional<double> Terrain::raycast(const Segment& ray) const {
  std::optional<double> nearest;
  for_each_wall_in(bounds_of(ray), [&](const Wall& wall) {
    const auto hit = intersect(ray, wall.segment);
    if (hit && (!nearest || *hit < *nearest)) nearest = hit;
  });
  return nearest;
}

bool Terrain::clear_between(Vec2 from, Vec2 to) const {
  const Segment ray{from, to};
  return !any_wall_in(bounds_of(ray),
                      [&](const Wall& wall) { return intersect(ray, wall.segment).has_value(); });
}

Surface Terrain::topmost_surface(Vec2 point) const {
  std::optional<std::size_t> top;
  any_repetition(around(point), patch_index_.bounds(), [&](Vec2 shift) {
    const Vec2 local = point - shift;
    const auto candidates = patch_index_.candidates(local);
    const auto under = std::find_if(candidates.rbegin(), candidates.rend(), [&](std::size_t i) {
      return contains(patch_bounds_[i], local) && contains(parts_.patches[i].polygon, local);
    });
    if (under != candidates.rend() && *under > top) top = *under;
    return false;
  });
  return top ? parts_.patches[*top].surface : parts_.ground;
}

Vec2 Terrain::shift_toward(Vec2 point, Vec2 near) const {
  if (!parts_.repeat) return {};
  const Vec2 tile = *parts_.repeat;
  const Vec2 apart = near - point;
  return {std::round(apart.x / tile.x) * tile.x, std::round(apart.y / tile.y) * tile.y};
}

}  // namespace wreckon::content
