#include <fmt/format.h>
#include <fmt/ranges.h>

#include "reading.hpp"

namespace wreckon::test {
namespace {

std::string feature(std::string_view type, std::string_view coordinates,
                    std::string_view properties = "null") {
  return fmt::format(
      R"({{"type": "Feature", "properties": {}, "geometry": {{"type": "{}", "coordinates": {}}}}})",
      properties, type, coordinates);
}

std::string collection(const std::vector<std::string>& features) {
  return fmt::format(R"({{"type": "FeatureCollection", "features": [{}]}})",
                     fmt::join(features, ",\n"));
}

const std::string block = "[[10, 50], [10.006, 50], [10.006, 50.003], [10, 50.003], [10, 50]]";

}  // namespace

TEST_CASE("a closed line is a walled circuit, however the file wraps it") {
  const MapPtr map = map_from(collection({feature("LineString", block)}), "m.geojson");
  CHECK(map->mode == content::Mode::race);
  CHECK((map->paths.at(0).loop && map->paths[0].walls));
  CHECK(map->paths[0].length_m == Approx(1520).margin(10));
  for (const std::string& text :
       {feature("Polygon", "[" + block + "]"),
        R"({"type": "LineString", "coordinates": )" + block + "}",
        feature("MultiLineString",
                "[[[10, 50, 7], [10.006, 50, 8], [10.006, 50.003]], [[10, 50], [10, 50.003], "
                "[10.006, 50.003]]]"),
        collection({feature("Point", "[10, 50]"), R"({"type": "Feature", "geometry": null})",
                    feature("LineString", block, R"({"length": 9})")})}) {
    INFO(text);
    CHECK(map_from(text, "m.json")->source == map->source);
  }
}

// On WGS 84, a degree of latitude is 110,574 m at the equator and 111,412 m at 60 degrees, and one
// of longitude is 111,320 m and 55,800 m.
TEST_CASE("degrees become true metres, with north up, anywhere on Earth") {
  const auto [line, step] = GENERATE(table<const char*, Vec2>({
      {"[[30, 0], [30.01, 0]]", {1113.2, 0}},
      {"[[-70, 0], [-70, 0.01]]", {0, 1105.7}},
      {"[[179.995, -60], [-179.995, -60]]", {558.0, 0}},
      {"[[5, 60], [5, 59.99]]", {0, -1114.1}},
  }));
  const MapPtr map = map_from(feature("LineString", line), "m.geojson");
  const auto& waypoints = map->paths.at(0).waypoints;
  CHECK(distance(waypoints[1].position - waypoints[0].position, step) < 0.2);
  CHECK(map->mode == content::Mode::race);
}

TEST_CASE("a town keeps its streets and buildings, and leaves out the rest") {
  const MapPtr map = map_from(
      collection(
          {feature(
               "LineString", "[[10, 50], [10.01, 50]]",
               R"({"highway": "primary", "name": "High Street", "width": "9.5 m", "surface": "asphalt"})"),
           feature(
               "LineString", "[[10.005, 50], [10.005, 50.004]]",
               R"({"highway": "track", "name": "High Street", "surface": "gravel", "width": "narrow"})"),
           feature("LineString", "[[10, 50.001], [10.01, 50.001]]", R"({"highway": "footway"})"),
           feature("LineString", "[[10, 50.002], [10.01, 50.002]]", R"({"waterway": "river"})"),
           feature("Polygon",
                   "[[[10.001, 50.001], [10.002, 50.001], [10.002, 50.002], [10.001, 50.001]]]",
                   R"({"building": "yes"})"),
           feature("Polygon", "[" + block + "]", R"({"landuse": "residential"})"),
           feature("Point", "[10.002, 50]",
                   R"({"class": "station", "name": "Pump", "repair": 1})")}),
      "m.geojson");
  CHECK(map->mode == content::Mode::arena);
  REQUIRE(map->paths.size() == 2);
  CHECK((map->paths[0].waypoints[0].left_m == 4.75 && !map->paths[0].walls));
  CHECK((map->paths[1].name == "High Street-2" && map->paths[1].surface == content::Surface::dirt));
  CHECK(map->obstacles.size() == 1);
  CHECK(map->stations.at(0).name == "Pump");
}

TEST_CASE("GeoJSON that is not in degrees, or holds nothing to drive on, says so") {
  check_says(
      refusal_of(feature("LineString", "[[500000, 5500000], [500100, 5500000]]"), "m.geojson"),
      "export the file in WGS 84");
  check_says(refusal_of(feature("LineString", "[[0, 0], [150, 0], [150, 80]]"), "m.geojson"),
             "not metres");
  check_says(refusal_of(feature("Point", "[1, 2]"), "m.geojson"), "no line or polygon");
  check_says(refusal_of(feature("Line", block), "m.geojson"), "unknown GeoJSON type");
}

}  // namespace wreckon::test
