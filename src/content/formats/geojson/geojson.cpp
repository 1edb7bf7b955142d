#include <fmt/format.h>

#include <map>

#include "formats/geojson/features.hpp"
#include "formats/text.hpp"
#include "limits.hpp"
#include "wreckon/content/path.hpp"

namespace wreckon::content {
namespace {

constexpr double circuit_width_m = 12;
constexpr double street_width_m = 8;

struct ClassedFeature : GeoFeature {
  std::string kind;  ///< empty for decoration
};

bool has_tag_in(const GeoFeature& feature, std::string_view name,
                std::initializer_list<std::string_view> values) {
  return std::ranges::count(values, feature.tag(name)) > 0;
}

/// Without a `class`, lines are roads and polygons are obstacles. In a file with OpenStreetMap's
/// tags, only those for cars and buildings are.
std::vector<ClassedFeature> classify(std::vector<GeoFeature> features) {
  const bool tagged = std::ranges::any_of(features, [](const GeoFeature& feature) {
    return feature.property("highway") || feature.property("building");
  });
  const auto kind_of = [&](const GeoFeature& feature) -> std::string {
    if (Drawing::is_class(feature.tag("class"))) return feature.tag("class");
    if (feature.shape.points.size() == 1 || feature.tag("class") == "decoration") return "";
    if (!tagged) return feature.polygon ? "obstacle" : "path";
    if (feature.property("building")) return feature.tag("building") != "no" ? "obstacle" : "";
    if (!feature.property("highway")) {
      const bool something_else =
          std::ranges::any_of(std::array{"waterway", "railway", "barrier", "power", "natural",
                                         "boundary", "landuse", "leisure", "man_made"},
                              [&](const char* name) { return feature.property(name).has_value(); });
      return feature.polygon || something_else ? "" : "path";
    }
    return has_tag_in(feature, "highway",
                      {"footway", "path", "steps", "cycleway", "bridleway", "pedestrian",
                       "corridor", "platform", "proposed", "construction"})
               ? ""
               : "path";
  };
  std::vector<ClassedFeature> classed;
  for (GeoFeature& feature : features) {
    std::string kind = kind_of(feature);
    if (!kind.empty()) classed.push_back({std::move(feature), std::move(kind)});
  }
  // Many tools draw a closed line only as a polygon.
  if (classed.size() == 1 && !tagged && classed[0].tag("class").empty()) classed[0].kind = "path";
  return classed;
}

/// Whether two lines are pieces of one road, as far as their properties tell.
bool alike(const GeoFeature& a, const GeoFeature& b) {
  const auto text_of = [](const std::optional<JsonField>& value) {
    return value ? compact_json(value->value()) : "";
  };
  return std::ranges::all_of(
      std::array{"class", "highway", "width", "walls", "surface", "closed", "speed"},
      [&](const char* name) { return text_of(a.property(name)) == text_of(b.property(name)); });
}

/// Joins each line to the one that carries on from its end, where no third line ends there.
void join_pieces(std::vector<ClassedFeature>& features) {
  using Key = std::pair<double, double>;
  const auto key_of = [](Vec2 point) { return Key{point.x, point.y}; };
  std::multimap<Key, std::size_t> ends;
  for (std::size_t i = 0; i < features.size(); ++i) {
    if (features[i].kind != "path" || features[i].shape.closed) continue;
    ends.emplace(key_of(features[i].shape.points.front()), i);
    ends.emplace(key_of(features[i].shape.points.back()), i);
  }
  for (std::size_t i = 0; i < features.size(); ++i) {
    std::vector<Vec2>& line = features[i].shape.points;
    if (features[i].kind != "path" || features[i].shape.closed || line.empty()) continue;
    const auto next_piece = [&]() -> std::vector<Vec2>* {
      const auto [first, last] = ends.equal_range(key_of(line.back()));
      if (first == last || std::next(first) == last || std::next(first, 2) != last) return nullptr;
      for (auto end = first; end != last; ++end) {
        ClassedFeature& other = features[end->second];
        if (end->second > i && !other.shape.points.empty() && alike(features[i], other))
          return &other.shape.points;
      }
      return nullptr;
    };
    for (int side = 0; side < 2; ++side, std::ranges::reverse(line)) {
      while (std::vector<Vec2>* piece = next_piece()) {
        if (piece->front() != line.back()) std::ranges::reverse(*piece);
        line.insert(line.end(), piece->begin() + 1, piece->end());
        piece->clear();
      }
    }
  }
  std::erase_if(features,
                [](const ClassedFeature& feature) { return feature.shape.points.empty(); });
}

double drawn_length_m(const DrawnShape& shape) {
  double length_m = 0;
  for (std::size_t i = 1; i < shape.points.size(); ++i)
    length_m += distance(shape.points[i - 1], shape.points[i]);
  return length_m;
}

/// A line that was traced round to about where it began is a loop.
void close_loops(std::vector<ClassedFeature>& features) {
  for (ClassedFeature& feature : features) {
    DrawnShape& shape = feature.shape;
    if (shape.points.size() < 4 || drawn_length_m(shape) < 4 * join_reach_m ||
        distance(shape.points.front(), shape.points.back()) > join_reach_m)
      continue;
    shape.closed = true;
    if (shape.points.front() == shape.points.back()) shape.points.pop_back();
  }
}

/// One road, or one loop that is longer than all the other roads together. Otherwise it is a town.
bool is_race_track(const std::vector<ClassedFeature>& features) {
  int roads = 0;
  double total_m = 0;
  double longest_loop_m = 0;
  for (const ClassedFeature& feature : features) {
    if (feature.kind != "path") continue;
    const double length_m = drawn_length_m(feature.shape);
    ++roads;
    total_m += length_m;
    if (feature.shape.closed) longest_loop_m = std::max(longest_loop_m, length_m);
  }
  return roads == 1 || longest_loop_m > total_m / 2;
}

std::optional<Surface> surface_tagged(const GeoFeature& road) {
  if (has_tag_in(road, "surface",
                 {"unpaved", "gravel", "fine_gravel", "compacted", "ground", "earth"}))
    return Surface::dirt;
  return from_name<Surface>(road.tag("surface"));
}

/// A feature with a `class` was drawn for Wreckon. Any other has its maker's properties, of which
/// only a few mean anything here.
Properties properties_of(const ClassedFeature& feature, bool race_track) {
  Properties properties(feature.origin.line());
  const auto assume = [&](const char* name, const Json& value) {
    properties.assume(name, value, feature.origin);
  };
  if (Drawing::is_class(feature.tag("class"))) {
    properties.add(*feature.properties);
    properties.take("class");
    properties.take("name");
  } else if (feature.kind == "path") {
    for (const char* name : {"walls", "loop", "smooth", "closed"}) {
      if (has_tag_in(feature, name, {"yes", "no"}))
        assume(name, Json::of_boolean(feature.tag(name) == "yes"));
      if (const auto value = feature.property(name)) assume(name, value->value());
    }
    if (const auto width = feature.property("width"); width && width->is(Json::Kind::number))
      assume("width", width->value());
    std::string width = feature.tag("width");
    std::ranges::replace(width, ',', '.');
    if (const auto metres = parse_number(trimmed(width, " m")); metres >= narrowest_road_m)
      assume("width", Json::of_number(*metres));
    if (const auto surface = surface_tagged(feature))
      assume("surface", Json::of_string(std::string(name_of(*surface))));
  }
  if (feature.kind == "path") {
    assume("width", Json::of_number(race_track ? circuit_width_m : street_width_m));
    assume("walls", Json::of_boolean(race_track));
  }
  return properties;
}

/// Surveys hold scraps that are too small to drive on or round.
bool is_scrap(const ClassedFeature& feature) {
  constexpr double least_m = 2;
  return !Drawing::is_class(feature.tag("class")) &&
         (drawn_length_m(feature.shape) < least_m ||
          (feature.kind == "obstacle" && !feature.shape.closed));
}

std::optional<Vec2> take_origin(Properties& settings, const JsonField& root) {
  const std::optional<Json> origin = settings.take("origin");
  if (!origin) return std::nullopt;
  const auto is_number = [](const Json& item) { return item.kind == Json::Kind::number; };
  if (origin->children.size() == 2 && std::ranges::all_of(origin->children, is_number))
    return Vec2{origin->children[0].number, origin->children[1].number};
  root["properties"].complain("origin is [longitude, latitude]");
  return std::nullopt;
}

}  // namespace

bool is_geojson(const Json& document) {
  return document.find("format") == nullptr && document.find("type") != nullptr &&
         std::ranges::any_of(std::array{"features", "geometry", "geometries", "coordinates"},
                             [&](const char* key) { return document.find(key) != nullptr; });
}

Json from_geojson(Json geojson, const std::string& file) {
  JsonReader reader(std::move(geojson), file);
  const JsonField root = reader.root();
  Drawing drawing;
  Properties settings(root.line());
  if (root["features"]) settings.add(root["properties"]);
  settings.move_texts({"mode", "ground", "circuit"}, drawing.document());
  settings.move_values({"bounds", "wilderness"}, drawing.document());

  GeoFeatures read = read_geo_features(root, take_origin(settings, root));
  reader.throw_problems();
  drawing.document()
      .add("meta", Json::object())
      .add("origin", point_as_pair(read.origin, root.line()));
  std::vector<ClassedFeature> features = classify(std::move(read.all));
  join_pieces(features);
  close_loops(features);
  std::erase_if(features, is_scrap);
  const bool race_track = is_race_track(features);
  for (ClassedFeature& feature : features) {
    const auto name = feature.property("name");
    // Room is left for a number, where roads share a name.
    const bool usable =
        name && name->is(Json::Kind::string) && name->value().text.size() < most_name_bytes - 16;
    Properties properties = properties_of(feature, race_track);
    drawing.add({feature.origin, feature.kind, usable ? name->value().text : "", std::nullopt,
                 std::move(feature.shape), std::move(properties)});
  }
  if (drawing.empty())
    root.complain("there is no line or polygon to make a road or an obstacle of");
  reader.throw_problems();
  return std::move(drawing).finish();
}

}  // namespace wreckon::content
