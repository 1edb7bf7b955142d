#pragma once

#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "course/route_path.hpp"
#include "wreckon/content/catalogue.hpp"

// Where on a route the centre of a car may go.
namespace wreckon::nav::racing {

/// A range of offsets to the left of the centre line.
struct Span {
  double low = 0;
  double high = 0;

  double width() const { return high - low; }
  double middle() const { return (low + high) / 2; }
  bool operator==(const Span&) const = default;
};

using Section = content::PathPoint;

/// A section lies on the very joint between two slabs of road, so the ground is felt just past it.
inline content::Surface surface_under(const content::Terrain& terrain, const Section& section,
                                      Vec2 point) {
  return terrain.surface_at(point + section.tangent * 0.01);
}

/// The cross-sections of a route. At the ends of a stage, a section is its own neighbour.
struct Sections {
  std::vector<Section> all;
  bool loop = false;

  std::size_t size() const { return all.size(); }
  const Section& operator[](std::size_t i) const { return all[i]; }
  std::size_t before(std::size_t i) const { return i > 0 ? i - 1 : loop ? size() - 1 : 0; }
  std::size_t after(std::size_t i) const { return i + 1 < size() ? i + 1 : loop ? 0 : i; }
  bool is_end(std::size_t i) const { return before(i) == i || after(i) == i; }

  /// Calls `visit(from, to)` for each step, forward or backward. A loop is begun at `first`.
  template <class Visit>
  void walk(bool forward, std::size_t first, Visit&& visit) const {
    std::size_t from = loop ? first : forward ? 0 : size() - 1;
    for (std::size_t n = loop ? 0 : 1; n < size(); ++n) {
      const std::size_t to = forward ? after(from) : before(from);
      visit(std::exchange(from, to), to);
    }
  }
};

SpatialIndex index_obstacles(const content::Map& map);

/// They are a few metres apart, and closer round obstacles.
Sections sections_of(const content::Map& map, const content::Path& path);

/// The parts of `road`, on one section, that are `radius_m` from all that is solid.
std::vector<Span> clear_spans(const content::Terrain& terrain, const Section& section, Span road,
                              double radius_m);
void take_out_body(std::vector<Span>& spans, const Section& section, const Box& body,
                   double radius_m);
void keep_to_side(std::vector<Span>& spans, Side side);

/// What the ground and the designer ask of one type of tyres, at one section.
struct Advice {
  std::vector<Span> poor_ground;  ///< much slower than the rest of the section
  std::optional<double> offset_m;
  std::optional<double> speed;
  Span beyond_road;  ///< how far an offset nearby leads off each edge
  Side side = Side::either;
  bool operator==(const Advice&) const = default;
};

std::vector<Advice> advice_for(const content::Map& map, const course::RoutePath& route,
                               const Sections& sections, const content::Tyres& tyres);

/// One span on each section, each leading on to the next, in which a car keeps `radius_m` from
/// walls and obstacles and off poor ground.
std::vector<Span> corridor_of(const content::Map& map, const Sections& sections,
                              std::span<const Advice> advice, double radius_m);

/// Narrows the corridor to the designer's offsets, or as near to them as it reaches.
std::vector<Span> pinned(std::vector<Span> corridor, std::span<const Advice> advice);

}  // namespace wreckon::nav::racing
