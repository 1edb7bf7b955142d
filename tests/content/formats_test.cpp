#include <fmt/format.h>

#include "reading.hpp"
#include "wreckon/content/map_file.hpp"

namespace wreckon::test {
namespace {

/// A ring of 60 points, each written with `row`, where {0} and {1} are x and y.
std::string ring_rows(std::string_view row, double radius = 50, int count = 60) {
  std::string text;
  for (int i = 0; i < count; ++i) {
    const Vec2 at = direction(2 * pi * i / 60) * radius;
    text += fmt::format(fmt::runtime(row), std::round(at.x * 8) / 8, std::round(at.y * 8) / 8);
  }
  return text;
}

std::string with_decimal_commas(std::string text) {
  std::ranges::replace(text, '.', ',');
  return text;
}

MapPtr tiled_map(const std::string& objects, const std::string& properties = "[]") {
  return map_from(fmt::format(R"({{"width": 10, "height": 5, "tilewidth": 32, "tileheight": 32,
      "properties": {}, "layers": [{{"type": "tilelayer", "data": [1, 2]}}, {{"type": "group", "offsetx": 100,
      "layers": [{{"type": "objectgroup", "offsety": 10, "objects": [{}]}}]}}]}})",
                              properties, objects),
                  "m.tmj");
}

std::string tiled_refusal(const std::string& object) {
  return refusal_of("{\"layers\": [{\"objects\": [\n" + object + "]}]}", "m.json");
}

}  // namespace

TEST_CASE("a circuit CSV is a walled race track with its points where they were") {
  const MapPtr map =
      map_from("# x_m,y_m,w_tr_right_m,w_tr_left_m\n" + ring_rows("{},{},4.5,6\n"), "dir/Ring.CSV");
  CHECK(map->name == "Ring");
  CHECK(map->mode == content::Mode::race);
  CHECK(map->paths[0].centre.size() == 60);
  CHECK(map->paths[0].centre[15].position == Vec2{0, 50});
  CHECK(*map->terrain.raycast({{49.9, 0.001}, {59.9, 0.001}}) == Approx(0.46).margin(0.01));
}

TEST_CASE("a circuit reads the same however a spreadsheet saved it") {
  const std::string clean = map_from(ring_rows("{},{},4.5,6\n"), "m.csv")->version;
  for (const std::string& text :
       {"\xEF\xBB\xBF\"# x_m\",\"y_m\",\"w_tr_right_m\",\"w_tr_left_m\"\r\n" +
            ring_rows("\"{}\",\"{}\",\"4.5\",\"6\"\r\n"),
        "sep=;\nRing, 2024;;;\n;;;\nX (m);Y (m);Right;Left\n" +
            with_decimal_commas(ring_rows("{};{};4.5;6\n")) + ";;;\n",
        "note\tleft\tright\ty\tx\r" + ring_rows("bend\t6\t4.5\t{1}\t{0}\r\r"),
        "# made by hand\n# x y right left\n" + ring_rows("  {}   {} +4.5 6e0 \n"),
        ",x,y,right,left,\n" + ring_rows(",{},{},4.5,6,\n")}) {
    INFO(text.substr(0, 120));
    CHECK(map_from(text, "m.csv")->version == clean);
  }
}

TEST_CASE("a line without widths gets a road, and a repeated first point is dropped") {
  const MapPtr map =
      map_from("# id\n# s_m; x_m; y_m; psi_rad\n" + ring_rows("0;{};{};1\n", 50, 61), "m.csv");
  CHECK(map->paths[0].waypoints.size() == 60);
  CHECK(map->paths[0].centre[0].left_m == 6);
}

TEST_CASE("a model's circuit is refused until it is given a scale") {
  const std::string model = ring_rows("{},{},1.1,1.1\n", 20);
  check_says(refusal_of(model, "m.csv"), "too narrow for any car");
  const MapPtr map = map_from("# scale: 10\n" + model, "m.csv");
  CHECK(map->paths[0].centre[0].position.x == 200);
  CHECK(map->paths[0].centre[0].left_m == Approx(11));
  CHECK(readable_json(content::native_document(model, "m.csv", 10)) == map->source);
}

TEST_CASE("a model's racing line, which has no widths, is known by its close points") {
  const auto ellipse = [](Vec2 radii) {
    std::string rows;
    for (int i = 0; i < 1000; ++i) {
      const Vec2 at = direction(2 * pi * i / 1000);
      rows += fmt::format("{},{}\n", at.x * radii.x, at.y * radii.y);
    }
    return rows;
  };
  const std::string model = ellipse({60, 12});
  check_says(refusal_of(model, "m.csv"), "m.csv:1: the line is only 252 m long");
  CHECK(map_from("# scale: 10\n" + model, "m.csv")->paths[0].length_m == Approx(2521).margin(1));
  check_says(refusal_of(ellipse({40, 25}), "m.csv"), "# scale: 10");
  for (const std::string& meant : {"# scale: 1\n" + model, "# width: 5\n" + model})
    CHECK(refusal_of(meant, "m.csv") == "loads");
}

TEST_CASE("decimal commas between commas are not taken for more columns") {
  check_says(refusal_of("x,y\n" + with_decimal_commas(ring_rows("{:.3f},{:.3f}\n")), "m.csv"),
             "m.csv:2: this row has 4 numbers, not 2");
  CHECK(refusal_of("x,y\n" + ring_rows("{:.0f},{:.0f},a note\n"), "m.csv") == "loads");
}

TEST_CASE("a half-written or unclear CSV is refused") {
  for (int rows = 1; rows < 57; ++rows)
    CHECK(refusal_of(ring_rows("{},{},5,5\n", 50, rows), "m.csv") != "loads");
  check_says(refusal_of(ring_rows("{},{},5,5\n", 50, 40), "m.csv"),
             "m.csv:40: the circuit does not close");
  CHECK_FALSE(map_from("# loop: false\n" + ring_rows("{},{}\n", 50, 40), "m.csv")->paths[0].loop);
  check_says(refusal_of(ring_rows("{},{},5,5\n") + "1,2,5", "m.csv"),
             "m.csv:61: column 4: expected a number, found nothing");
  check_says(refusal_of("x,y\nnan,1\n" + ring_rows("{},{}\n"), "m.csv"), "m.csv:2: column 1");
  check_says(refusal_of(ring_rows("{},{},5\n"), "m.csv"), "cannot tell what 3 columns mean");
  check_says(refusal_of(ring_rows("{},{}\n") + "\"1,234\",0\n", "m.csv"), "one decimal mark");
  check_says(refusal_of("x,y\n#DIV/0!,1\n" + ring_rows("{},{}\n"), "m.csv"), "m.csv:2: column 1");
  CHECK(map_from("0;0\n\u22121\u00A0000,5;0\n0;900\n", "m.csv")->paths[0].waypoints[1].position.x ==
        -1000.5);
  check_says(refusal_of("x_ft,y_ft\n" + ring_rows("{},{}\n"), "m.csv"), "metres");
  check_says(refusal_of("a,b\n" + ring_rows("{},{}\n"), "m.csv"), "columns for x and y");
}

TEST_CASE("longitudes and latitudes are not taken for metres") {
  const std::string rows = "10.006,50\n10.003,50.0026\n9.997,50.0026\n9.994,50\n";
  for (const std::string& text :
       {rows, "X,Y\n" + rows, "Longitude,Latitude\n" + rows, "# lat, lon\n" + rows})
    check_says(refusal_of(text, "m.csv"), "look like degrees");
  check_says(native_refusal(R"("paths": {"a": {"waypoints": [[10, 50], [10.006, 50]]}})"),
             "look like degrees");
}

TEST_CASE("a trails map may end in free cells, whether or not their spaces were kept") {
  const std::string rows = "5 4\n#####\n#1 2#\n# ###\n###";
  for (const char* end : {"  \n", "  ", "\n", "\r\n"})
    CHECK(map_from(rows + end, "m.txt")->cells->blocked.back() == 0);
  check_says(refusal_of(rows, "m.txt"), "this row has 3 cells");
}

TEST_CASE("a Moving AI map keeps its cells, and is solid exactly where they are blocked") {
  const MapPtr map =
      map_from("type octile\r\nheight 3\r\nwidth 4\r\nmap\r\n.@@.\r\n.@T.\r\nG..@\r\n", "m.map");
  const content::Cells& cells = *map->cells;
  CHECK(cells.blocked == std::vector<std::uint8_t>{0, 1, 1, 0, 0, 1, 1, 0, 0, 0, 0, 1});
  CHECK(map->obstacles.size() == 2);
  for (int i = 0; i < 12; ++i)
    CHECK(map->terrain.solid_at(cells.centre_of(i % 4, i / 4)) == (cells.blocked[i] == 1));
  CHECK(map->terrain.clear_between(cells.centre_of(0, 0), cells.centre_of(0, 2)));
  CHECK_FALSE(map->terrain.clear_between(cells.centre_of(0, 0), cells.centre_of(-1, 0)));
  CHECK_FALSE(map->terrain.clear_between(cells.centre_of(0, 0), cells.centre_of(3, 0)));
  check_says(refusal_of("type octile\nheight 3\nwidth 2\nmap\n..\n", "m.map"),
             "ends after 1 of its 3 rows");
  check_says(refusal_of("type octile\nheight 1\nwidth 2\nmap\n.?\n", "m.map"),
             "m.map:5: unknown cell");
}

TEST_CASE("the starts of a trails map face open ground, each as the other does") {
  const MapPtr turned = map_from("5 5\n#####\n#1  #\n#   #\n#  2#\n#####\n", "m.txt");
  CHECK(turned->mode == content::Mode::trails);
  CHECK(turned->spawns[0].pose.position == Vec2{18, 42});
  CHECK(dot(direction(turned->spawns[0].pose.heading), direction(turned->spawns[1].pose.heading)) ==
        Approx(-1));
  const MapPtr mirrored = map_from("5 5\n#####\n#1#2#\n# # #\n#   #\n#####\n", "m.txt");
  for (const content::Spawn& spawn : mirrored->spawns) CHECK(spawn.pose.heading == Approx(-pi / 2));
  check_says(refusal_of("4 3\n####\n#1 #\n####\n", "m.txt"), "no start \"2\"");
  check_says(refusal_of("4 3\n####\n#12#\n##", "m.txt"), "this row has 2 cells");
}

TEST_CASE("Tiled's objects are placed by their groups' offsets, scaled, and turned y up") {
  const MapPtr map = tiled_map(
      R"(
      {"type": "path", "name": "ring", "x": 20, "y": 30, "polygon": [{"x": 0, "y": 0}, {"x": 200, "y": 0}, {"x": 0, "y": 200}],
       "properties": [{"name": "width", "value": 14}, {"name": "walls", "value": true}, {"name": "note", "value": "hi"}]},
      {"class": "path", "id": 7, "x": 0, "y": 0, "polyline": [{"x": 0, "y": 0}, {"x": -90, "y": 0}], "properties": {"Width": "6"}},
      {"type": "Obstacle", "x": 0, "y": 90, "width": 40, "height": 10, "rotation": 90},
      {"type": "surface", "name": "mud", "ellipse": true, "x": 0, "y": 290, "width": 80, "height": 20},
      {"type": "spawn", "point": true, "x": 40, "y": 30, "properties": [{"name": "heading_deg", "value": 90}, {"name": "team", "value": "red"}]},
      {"type": "station", "name": "Pump", "x": 0, "y": 390, "width": 40, "height": 40, "properties": [{"name": "repair", "value": true}]},
      {"type": "tree", "x": 5, "y": 5, "width": 9, "height": 9})",
      R"([{"name": "metres_per_pixel", "value": 0.5}, {"name": "bounds", "value": true}])");
  REQUIRE(map->paths.size() == 2);
  CHECK((map->paths[0].loop && map->paths[0].walls && !map->paths[1].loop));
  CHECK(map->paths[0].waypoints[2].position == Vec2{60, -120});
  CHECK(map->paths[0].meta == R"({"note":"hi"})");
  CHECK((map->paths[1].name == "path-7" && map->paths[1].waypoints[0].left_m == 3));
  REQUIRE(map->obstacles.size() == 1);
  CHECK(bounds_of(map->obstacles[0].polygon).low == Vec2{45, -70});
  CHECK(bounds_of(map->obstacles[0].polygon).high == Vec2{50, -50});
  CHECK(map->terrain.surface_at({88, -155}) == content::Surface::mud);
  CHECK(map->terrain.surface_at({88, -151}) == content::Surface::tarmac);
  CHECK(map->spawns[0].pose == Pose{{70, -20}, pi / 2});
  CHECK((map->stations[0].stop == Vec2{60, -210} && map->stations[0].radius_m == 10));
  CHECK(map->stations[0].offers[content::Service::repair] == 1);
  CHECK(map->terrain.parts().bounds->low == Vec2{0, -80});
}

TEST_CASE("a mistake in a Tiled map is told at its object's line") {
  check_says(tiled_refusal(R"({"type": "tree", "x": 0, "y": 0})"), "no object has the class");
  check_says(tiled_refusal(R"({"type": "obstacle", "point": true, "x": 0, "y": 0})"),
             "m.json:2: layers[0].objects[0]: an obstacle");
  check_says(tiled_refusal(R"({"type": "spawn", "x": 0, "y": 0, "properties": {"heading": 9}})"),
             "did you mean \"heading_deg\"");
  check_says(
      tiled_refusal(
          R"({"type": "path", "x": 0, "y": 0, "width": 90, "height": 90, "properties": {"width": -1}})"),
      "m.json:2: paths.path-1.width: must be");
}

}  // namespace wreckon::test
