#include "formats/geojson/features.hpp"

#include <fmt/format.h>

#include "formats/text.hpp"

namespace wreckon::content {
namespace {

/// East and north of `origin`, on the plane that touches the WGS 84 ellipsoid there. Lengths are
/// true to one part in 30,000 within 50 km. Both are longitude and latitude, in degrees.
Vec2 projected(Vec2 place, Vec2 origin) {
  constexpr double equator_m = 6'378'137;
  constexpr double eccentricity_squared = 6.694'379'990'14e-3;
  // Distances from the Earth's axis, and from the plane of the equator.
  const auto in_meridian = [](double latitude) {
    const Vec2 up = direction(latitude * radians_per_degree);
    const double normal_m = equator_m / std::sqrt(1 - eccentricity_squared * square(up.y));
    return Vec2{up.x, (1 - eccentricity_squared) * up.y} * normal_m;
  };
  const Vec2 there = in_meridian(place.y);
  const Vec2 round = direction((place.x - origin.x) * radians_per_degree) * there.x;
  const Vec2 north = left_of(direction(origin.y * radians_per_degree));
  return {round.y, dot(Vec2{round.x, there.y} - in_meridian(origin.y), north)};
}

class FeatureReader {
 public:
  explicit FeatureReader(std::optional<Vec2> origin) : origin_(origin) {}

  void add(const JsonField& object, const JsonField& feature,
           const std::optional<JsonField>& properties) {
    if (object.is(Json::Kind::null)) return;
    const std::string type = lower_case(object["type"].text());
    if (type == "featurecollection") {
      for (const JsonField& item : object["features"].items()) add(item, item, std::nullopt);
    } else if (type == "feature") {
      const JsonField own = object["properties"];
      add(object["geometry"], object,
          own.is(Json::Kind::object) ? std::optional(own) : std::nullopt);
    } else if (type == "geometrycollection") {
      for (const JsonField& item : object["geometries"].items()) add(item, feature, properties);
    } else if (type.starts_with("multi")) {
      for (const JsonField& part : object["coordinates"].items())
        add_part(object["type"], type.substr(std::size("multi") - 1), part, {feature, properties});
    } else if (!type.empty()) {
      add_part(object["type"], type, object["coordinates"], {feature, properties});
    }
  }

  GeoFeatures take() && { return {std::move(features_), origin_.value_or(Vec2{})}; }

 private:
  void add_part(const JsonField& type_field, std::string_view type, const JsonField& coordinates,
                GeoFeature feature) {
    if (type != "point" && type != "linestring" && type != "polygon") {
      return type_field.complain("unknown GeoJSON type " + in_quotes(type_field.text()));
    }
    if (!coordinates.expect(Json::Kind::array, "an array") || coordinates.value().children.empty())
      return;
    feature.polygon = type == "polygon";
    std::vector<Vec2>& points = feature.shape.points;
    for (const JsonField& position : type == "point"   ? std::vector{coordinates}
                                     : feature.polygon ? coordinates.items().front().items()
                                                       : coordinates.items()) {
      points.push_back(read_position(position));
    }
    if (points.empty()) return;
    feature.shape.closed = feature.polygon;
    features_.push_back(std::move(feature));
  }

  Vec2 read_position(const JsonField& position) {
    const std::vector<JsonField> numbers = position.items();
    if (numbers.size() < 2) {
      position.complain("a position is [longitude, latitude]");
      return {};
    }
    const Vec2 place{numbers[0].coordinate(), numbers[1].coordinate()};
    if (!numbers[0].is(Json::Kind::number) || !numbers[1].is(Json::Kind::number)) return {};
    // Coarse, so that editing the map leaves it where it is, and its cars on their roads.
    if (!origin_) origin_ = Vec2{std::round(place.x * 10), std::round(place.y * 10)} / 10;
    constexpr double farthest_degrees = 10;
    if (std::abs(place.x) > 360 || std::abs(place.y) > 90) {
      complain_once(position, fmt::format("[{}, {}] is no longitude and latitude; export the file "
                                          "in WGS 84 (EPSG:4326), with the longitude first",
                                          place.x, place.y));
    } else if (std::abs(place.y - origin_->y) > farthest_degrees ||
               std::abs(std::remainder(place.x - origin_->x, 360)) > farthest_degrees) {
      complain_once(position, fmt::format("[{}, {}] is over {} degrees from the rest of the map; "
                                          "positions are longitude and latitude, not metres",
                                          place.x, place.y, farthest_degrees));
    }
    const Vec2 point = projected(place, *origin_);
    return Vec2{std::round(point.x * 1000), std::round(point.y * 1000)} / 1000;
  }

  void complain_once(const JsonField& position, std::string message) {
    if (!std::exchange(complained_, true)) position.complain(std::move(message));
  }

  std::optional<Vec2> origin_;
  std::vector<GeoFeature> features_;
  bool complained_ = false;
};

}  // namespace

std::optional<JsonField> GeoFeature::property(std::string_view name) const {
  if (!properties) return std::nullopt;
  for (const JsonField& member : properties->members()) {
    if (member.key().size() == name.size() && lower_case(member.key()) == name &&
        !member.is(Json::Kind::null))
      return member;
  }
  return std::nullopt;
}

std::string GeoFeature::tag(std::string_view name) const {
  const std::optional<JsonField> value = property(name);
  return value && value->is(Json::Kind::string) ? lower_case(trimmed(value->value().text)) : "";
}

GeoFeatures read_geo_features(const JsonField& root, std::optional<Vec2> origin) {
  FeatureReader reader(origin);
  reader.add(root, root, std::nullopt);
  return std::move(reader).take();
}

}  // namespace wreckon::content
