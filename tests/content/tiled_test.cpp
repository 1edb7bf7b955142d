#include <fmt/format.h>
#include <unistd.h>

#include <fstream>

#include "reading.hpp"
#include "wreckon/content/map_file.hpp"

namespace wreckon::test {
namespace {

namespace fs = std::filesystem;

struct ScratchFolder {
  fs::path path = fs::temp_directory_path() / fmt::format("wreckon-tiled-{}", getpid());

  ScratchFolder() { fs::create_directories(path / "parts"); }
  ~ScratchFolder() { fs::remove_all(path); }
  void write(const char* name, std::string_view text) const { std::ofstream(path / name) << text; }
};

std::string tmx(std::string_view head, std::string_view objects) {
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
      "<map width=\"10\" height=\"10\" tilewidth=\"32\" tileheight=\"32\" infinite=\"0\">{}\n"
      "<layer><data encoding=\"csv\">0,0</data></layer><objectgroup>\n{}</objectgroup></map>",
      head, objects);
}

/// In pixels: left, top, right and bottom.
std::array<double, 4> pixels_of(const content::Obstacle& obstacle) {
  const Aabb area = bounds_of(obstacle.polygon);
  return {area.low.x, -area.high.y, area.high.x, -area.low.y};
}

}  // namespace

// The right-hand numbers are where tmxrasterizer draws each.
TEST_CASE("a tile object lies where Tiled draws it") {
  using Pixels = std::array<double, 4>;
  const auto [tileset, inside, object,
              drawn] = GENERATE(table<const char*, const char*, const char*, Pixels>({
      {"", "", R"(gid="1" width="32" height="32")", {100, 68, 132, 100}},
      {"", "", R"(gid="1")", {100, 68, 132, 100}},
      {R"(objectalignment="center")", "", R"(gid="1" width="32" height="32")", {84, 84, 116, 116}},
      {R"(objectalignment="topright")",
       "",
       R"(gid="1" width="64" height="16")",
       {36, 100, 100, 116}},
      {"",
       R"(<tileoffset x="16" y="8"/>)",
       R"(gid="1" width="32" height="32")",
       {116, 76, 148, 108}},
      {"",
       R"(<tileoffset x="16" y="8"/>)",
       R"(gid="3221225473" width="64" height="32")",
       {132, 76, 196, 108}},
      {R"(objectalignment="bottom")",
       R"(<tileoffset x="16" y="8"/>)",
       R"(gid="1" width="32" height="32" rotation="90")",
       {92, 100, 124, 132}},
  }));
  CAPTURE(tileset, inside, object);
  const MapPtr map = map_from(
      tmx(fmt::format(
              R"(<tileset firstgid="1" tilewidth="32" tileheight="32" {}>{}<tile id="0" type="obstacle"/></tileset>)",
              tileset, inside),
          fmt::format(R"(<object x="100" y="100" {}/>)", object)),
      "m.tmx");
  CHECK(pixels_of(map->obstacles.at(0)) == drawn);
}

TEST_CASE("TMX and JSON give the same map") {
  const MapPtr xml = map_from(
      tmx(R"(<properties><property name="metres_per_pixel" type="float" value="0.5"/></properties>
      <group offsetx="10"><objectgroup offsety="4"><object id="3" name="7" type="path" x="1" y="2">
        <properties><property name="walls" type="bool" value="true"/><property name="note">a &amp;
b</property></properties><polygon points="0,0 400,0 400,-2.5e2"/></object></objectgroup></group>)",
          R"(<object type="spawn" x="50" y="6"><point/><properties><property name="weapons" type="list">
        <item type="class"><properties><property name="weapon" value="rocket"/></properties></item>
        </property></properties></object>)"),
      "m.tmx");
  const MapPtr json =
      map_from(R"({"properties": [{"name": "metres_per_pixel", "value": 0.5}], "layers": [
      {"offsetx": 10, "layers": [{"offsety": 4, "objects": [{"id": 3, "name": "7", "type": "path", "x": 1, "y": 2,
        "properties": [{"name": "walls", "value": true}, {"name": "note", "value": "a &\nb"}],
        "polygon": [{"x": 0, "y": 0}, {"x": 400, "y": 0}, {"x": 400, "y": -250}]}]}]},
      {"objects": [{"type": "spawn", "x": 50, "y": 6, "point": true, "properties": [{"name": "weapons",
        "type": "list", "value": [{"type": "class", "value": {"weapon": "rocket"}}]}]}]}]})",
               "m.tmj");
  CHECK(xml->source == json->source);
  CHECK(xml->spawns.at(0).entry.loadout.weapons->at(0).weapon == "rocket");
}

TEST_CASE("a mistake in a TMX file is told at its line") {
  check_says(
      refusal_of(
          tmx("", R"(<object type="obstacle" x="1" y="1"><polygon points="0,0 3;4"/></object>)"),
          "m.tmx"),
      "m.tmx:4: expected a point such as 10,20");
  check_says(refusal_of(tmx("", R"(<object type="spawn" x="far" y="1"/>)"), "m.tmx"), "m.tmx:4: ");
  check_says(refusal_of(tmx("", "<object name=\"\xE9\"/>"), "m.tmx"), "m.tmx:4: this is not UTF-8");
  const std::string whole = tmx("", R"(<object type="spawn" x="1" y="1"/>)");
  for (std::size_t size = 1; size < whole.size(); ++size)
    CHECK(refusal_of(whole.substr(0, size), "m.tmx") != "loads");
  std::string nested = "<map>";
  for (int i = 0; i < 100'000; ++i) nested += "<group>";
  for (int i = 0; i < 100'000; ++i) nested += "</group>";
  check_says(refusal_of(nested + "</map>", "m.tmx"), "nested");
}

TEST_CASE("an object takes what it lacks from its template, and then from its tile") {
  const ScratchFolder folder;
  folder.write("parts/props.tsj",
               R"({"tilewidth": 8, "tileheight": 8, "objectalignment": "center", "tiles": [
      {"id": 2, "type": "obstacle", "imagewidth": 20, "imageheight": 10,
       "properties": [{"name": "colour", "value": "grey"}, {"name": "age", "value": 1}]}]})");
  folder.write("parts/rock.tx", R"(<template><tileset firstgid="1" source="props.tsj"/>
      <object gid="3"><properties><property name="colour" value="red"/></properties></object></template>)");
  const std::string text = tmx("", R"(<object template="parts/rock.tx" x="50" y="50"/>
      <object template="parts\rock.tx" x="0" y="0" width="4" height="4">
        <properties><property name="Colour" value="blue"/></properties></object>)");
  content::ReadingNotes notes;
  const MapPtr map =
      content::read_map_for(*content::load_catalogue(), text, folder.path / "m.tmx", &notes);
  REQUIRE(map->obstacles.size() == 2);
  CHECK(pixels_of(map->obstacles[0]) == std::array<double, 4>{40, 45, 60, 55});
  CHECK(map->obstacles[0].meta == R"({"colour":"red","age":1})");
  CHECK(pixels_of(map->obstacles[1]) == std::array<double, 4>{-2, -2, 2, 2});
  CHECK(map->obstacles[1].meta == R"({"Colour":"blue","age":1})");
  CHECK(notes.linked_files.size() == 2);
}

TEST_CASE("a missing template or tileset is named, and stops the map only if it must") {
  check_says(refusal_of(tmx("", R"(<object template="tree.tj" x="5" y="5"/>)"), "m.tmx"),
             R"(m.tmx:4: layers[0].objects[0].template: the template "tree.tj": cannot read it)");
  check_says(refusal_of(tmx("", R"(<object template="notes.conf" x="5" y="5"/>)"), "m.tmx"),
             "its name must end in");
  const char* art = R"(<tileset firstgid="1" source="art.tsx"/>)";
  check_says(
      refusal_of(tmx(art, R"(<object type="obstacle" gid="1" x="5" y="5" width="9" height="9"/>)"),
                 "m.tmx"),
      R"(the tileset "art.tsx")");
  content::ReadingNotes notes;
  content::native_document(tmx(art, R"(<object gid="1"/><object gid="2"/><object type="spawn"/>)"),
                           "m.tmx", {}, &notes);
  REQUIRE(notes.ignored.size() == 1);
  check_says(notes.ignored[0].message, "art.tsx");
}

TEST_CASE("a capsule has round ends") {
  const auto [width, height] = GENERATE(std::pair(100, 40), std::pair(40, 100));
  const MapPtr map = map_from(
      tmx("", fmt::format(R"(<object type="obstacle" width="{}" height="{}"><capsule/></object>)",
                          width, height)),
      "m.tmx");
  CHECK(signed_area(map->obstacles.at(0).polygon) == Approx(60 * 40 + pi * 400).epsilon(0.005));
  CHECK(pixels_of(map->obstacles[0]) == std::array<double, 4>{0, 0, 1.0 * width, 1.0 * height});
}

TEST_CASE("an infinite map is walled round its contents, and cannot repeat its canvas") {
  const auto with = [](const char* key) {
    return fmt::format(
        R"({{"infinite": true, "width": 1, "height": 1, "tilewidth": 8, "tileheight": 8, "properties": {{"{}": true}},
        "layers": [{{"objects": [{{"type": "obstacle", "x": -200, "y": -200, "width": 500, "height": 30}}]}}]}})",
        key);
  };
  const Aabb bounds = *map_from(with("bounds"), "m.tmj")->terrain.parts().bounds;
  CHECK((bounds.low == Vec2{-220, 150} && bounds.high == Vec2{320, 220}));
  check_says(refusal_of(with("repeat"), "m.tmj"), "an infinite map has no canvas");
}

TEST_CASE("checkpoints are passed by their order, or else as they were drawn") {
  const MapPtr map = map_from(tmx("", R"(<object id="1" type="path" width="90" height="90"/>
      <object id="5" type="checkpoint" x="5"/><object id="4" type="checkpoint" x="4"/>
      <object id="6" type="checkpoint" x="6"><properties><property name="order" value="1"/></properties></object>)"),
                              "m.tmx");
  REQUIRE(map->checkpoints.size() == 3);
  CHECK((map->checkpoints[0].position.x == 6 && map->checkpoints[1].position.x == 4));
}

TEST_CASE("a folder's listing says which files look like maps and are not read") {
  const ScratchFolder folder;
  for (const char* name :
       {"a.tmx", "a.tmj", "b.TMX", "c.kml", "d.json.gz", "e.json~", "f.png", "g.tsx"})
    folder.write(name, "");
  folder.write("h.jsno", R"({"format": 1})");
  const content::FolderListing listing = content::list_map_folder(folder.path);
  CHECK(listing.maps == std::vector{folder.path / "a.tmj", folder.path / "b.TMX"});
  std::vector<std::string> unread;
  unread.reserve(listing.unread.size());
  for (const content::Problem& problem : listing.unread)
    unread.push_back(fs::path(problem.file).filename());
  CHECK(unread == std::vector<std::string>{"a.tmx", "c.kml", "d.json.gz", "h.jsno"});
}

}  // namespace wreckon::test
