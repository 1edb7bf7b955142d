#pragma once

#include <optional>
#include <span>
#include <vector>

#include "wreckon/content/catalogue.hpp"
#include "wreckon/content/map.hpp"

// Where on a circuit the centre of a car may go.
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

/// Cross-sections of the circuit: a few metres apart, and closer round obstacles.
std::vector<Section> sections_of(const content::Map& map);

/// What the ground and the designer ask of one type of tyres, at one section.
struct Advice {
  std::vector<Span> poor_ground;  ///< much slower than the rest of the section
  std::optional<double> offset_m;
  std::optional<double> speed;
  Span beyond_road;  ///< how far an offset nearby leads off each edge
  bool operator==(const Advice&) const = default;
};

std::vector<Advice> advice_for(const content::Map& map, std::span<const Section> sections,
                               const content::Tyres& tyres);

/// One span on each section, each leading on to the next, in which a car keeps `radius_m` from
/// walls and obstacles and off poor ground.
std::vector<Span> corridor_of(const content::Map& map, std::span<const Section> sections,
                              std::span<const Advice> advice, double radius_m);

/// Narrows the corridor to the designer's offsets, or as near to them as it reaches.
std::vector<Span> pinned(std::vector<Span> corridor, std::span<const Advice> advice);

}  // namespace wreckon::nav::racing
