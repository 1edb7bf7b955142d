#pragma once

#include "formats/drawing.hpp"

namespace wreckon::content {

/// One point, line or polygon of a GeoJSON file, in metres.
struct GeoFeature {
  JsonField origin;
  std::optional<JsonField> properties;
  DrawnShape shape;
  bool polygon = false;

  /// A property that has a value, by its name in any letter case.
  std::optional<JsonField> property(std::string_view name) const;
  /// The same in lower case, or empty if it is not text.
  std::string tag(std::string_view name) const;
};

struct GeoFeatures {
  std::vector<GeoFeature> all;
  Vec2 origin;  ///< the longitude and latitude that became (0, 0)
};

/// Each part of a multi-part geometry is a feature of its own. A polygon's holes are left out.
/// `origin` is chosen from the first position, unless it is given.
GeoFeatures read_geo_features(const JsonField& root, std::optional<Vec2> origin);

}  // namespace wreckon::content
