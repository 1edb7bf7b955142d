#pragma once

#include <set>
#include <span>

#include <map>
#include "formats/formats.hpp"
#include "formats/properties.hpp"

// What Tiled and GeoJSON have in common: shapes, each with a class, a name and properties.
namespace wreckon::content {

inline constexpr double radians_per_degree = pi / 180;
inline constexpr double most_degrees = 36'000;

/// To the micrometre, so that turning or projecting a shape leaves no long tails of digits.
inline Vec2 to_micrometres(Vec2 point) {
  return Vec2{std::round(point.x * 1e6), std::round(point.y * 1e6)} / 1e6;
}

/// In world coordinates.
struct DrawnShape {
  std::vector<Vec2> points;  ///< just one for a point
  bool closed = false;
  double heading = 0;

  Vec2 centre() const { return to_micrometres(bounds_of(points).centre()); }
};

struct DrawnObject {
  JsonField origin;
  std::string kind;  ///< one of `Drawing::classes`
  std::string name;
  std::optional<int> id;  ///< lasts from save to save
  DrawnShape shape;
  Properties properties;
};

/// Makes a native document of such objects.
class Drawing {
 public:
  static std::span<const std::string> classes();
  static bool is_class(std::string_view kind);

  void add(DrawnObject object);
  bool empty() const { return points_ == 0; }
  /// It has passed a limit and said so, and takes no more.
  bool full() const { return full_; }
  /// Holds every object, with the width of the roads.
  const Aabb& extent() const { return extent_; }

  /// For the map's own keys.
  Json& document() { return document_; }
  Json finish() &&;

 private:
  std::string unique_name(const DrawnObject& object);

  Json document_ = empty_document();
  std::vector<std::pair<double, Json>> checkpoints_;  ///< each with its `order`
  std::map<std::string, std::set<std::string>> names_by_class_;
  Aabb extent_;
  std::size_t points_ = 0;
  std::size_t bytes_ = 0;
  bool full_ = false;
};

}  // namespace wreckon::content
