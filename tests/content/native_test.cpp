#include "reading.hpp"
#include "wreckon/content/map_file.hpp"

namespace wreckon::test {

using content::Mode;
using content::Surface;

TEST_CASE("every mistake in a file is told at once, with its line and a suggestion") {
  CHECK(refusal_of(R"({"format": 1,
    "paths": {"main": {"waypoints": [[0, 0],
      {"x": 50, "y": 0, "widht": 9}]}},
    "spawns": [{"x": "1", "y": 2}, {"y": 3
    }],
    "ground": "gras",
    "ground": "grass"})",
                   "m.json") ==
        "m.json:3: paths.main.waypoints[1]: unknown key \"widht\" (did you mean \"width\"?)\n"
        "m.json:4: spawns[0].x: expected a number, found \"1\"\n"
        "m.json:4: spawns[1]: missing key \"x\"\n"
        "m.json:6: ground: unknown value \"gras\" (did you mean \"grass\"?); choose from tarmac, "
        "dirt, grass, sand, mud, ice\n"
        "m.json:7: duplicate key \"ground\" (also on line 6); keep one of them");
}

TEST_CASE("comments, a byte order mark and layout change nothing, not even the version") {
  const MapPtr typed = map_from(
      "\xEF\xBB\xBF// a yard\r\n{\"format\":1,/* m */\"bounds\":[-0.0,0,5e1,50.0]}", "m.json");
  CHECK(typed->version == native_map(R"("bounds": [0, 0, 50, 50])")->version);
}

TEST_CASE("text that is not a map is refused with its cause") {
  check_says(refusal_of("", "m.json"), "the file is empty");
  check_says(refusal_of("{\"format\": 1,\n\"bounds\": [0, ", "m.json"), "m.json:2: not valid JSON");
  check_says(refusal_of("[1]", "m.json"), "expected an object");
  check_says(refusal_of(std::string(100'000, '['), "m.json"), "nested more than 64 deep");
  check_says(refusal_of(std::string_view("{}\0{", 4), "m.json"), "NUL");
  check_says(refusal_of(R"({"format": 2, "new": 1})", "m.json"), "reads format 1, not 2");
  check_says(refusal_of("x", "m.png"), "not a map");
  check_says(native_refusal(R"("bounds": [0, 0, 1e999, 1])"), "too large");
  check_says(native_refusal("\"mode\": \"\xFF\""), "UTF-8");
  check_says(native_refusal(R"("meta": {})"), "nothing to drive on");
  check_says(native_refusal(R"("bounds": [0, 0, 1e7, 9])"), "at most 200 km across");
  check_says(native_refusal(R"("bounds": [0, 0, 9, 9], "repeat": [90, 90])"), "at most one of");
  check_says(native_refusal(R"("bounds": [0, 0, 9, 9], "mode": "race")"), "a race needs");
  check_says(native_refusal(R"("paths": {"a": {"waypoints": [[0, 0], [1e9, 0]]}})"), "km long");
}

TEST_CASE("a slip in the JSON is told with its likely cause") {
  check_says(native_refusal("\"ground\": \"mud\"\n\"spawns\": []"), "a comma missing");
  check_says(native_refusal(R"("bounds": [0, 0, 9, 9],)"), "a comma too many");
  check_says(native_refusal(R"("bounds": [0, 0, 9, 9)"), "do the brackets match");
  check_says(native_refusal(R"("bounds": [0, NaN, 9, 9])"), "\"NaN\" is no value");
  check_says(native_refusal(R"(format: 1)"), "\"format\" is no value");
  check_says(native_refusal(R"("ground": tru)"), "\"tru\" is no value");
  check_says(native_refusal("\"ground\": \u201Cmud\u201D"), "\"\u201Cmud\u201D\" is no value");
  check_says(refusal_of("{\"format\": 1", "m.json"), "cut short");
  check_says(refusal_of("<?xml?>", "m.tmx"), "bad XML");
}

TEST_CASE("one bad number is one problem") {
  CHECK(native_refusal(R"("paths": {"a": {"width": "14",
            "waypoints": [[0, 0], {"x": 50, "y": 0, "offset": 3}]}})") ==
        "m.json:1: paths.a.width: expected a number, found \"14\"");
  for (const std::string key : {"length_m", "payload_kg"}) {
    std::string text = content::load_catalogue()->source;
    text.insert(text.find('"' + key + "\": ") + key.size() + 4, "-");
    try {
      content::read_catalogue(text, "c.json");
      FAIL("it loaded");
    } catch (const content::BadContent& error) {
      REQUIRE(error.problems().size() == 1);
      CHECK(error.problems()[0].where.ends_with(key));
    }
  }
}

TEST_CASE("roads may lie over each other, but not in heaps") {
  const auto stacked = [](int count) {
    std::string paths;
    for (int i = 0; i < count; ++i) {
      paths +=
          (i > 0 ? ",\"" : "\"") + std::to_string(i) + R"(": {"waypoints": [[0, 0], [90, 0]]})";
    }
    return R"({"format": 1, "paths": {)" + paths + "}}";
  };
  const auto catalogue = content::load_catalogue();
  CHECK_NOTHROW(content::read_map_for(*catalogue, stacked(111), "m.json"));
  try {
    content::read_map_for(*catalogue, stacked(4000), "m.json");
    FAIL("it loaded");
  } catch (const content::BadContent& error) {
    check_says(error.what(), "paths.111.waypoints: near (11, 0), over 10 km of road");
  }
  CHECK(content::read_map(stacked(200), "from a journal")->paths.size() == 200);
}

TEST_CASE("polygons may be concave, wound either way, and have repeated points") {
  for (const char* points : {"[[0,0],[30,0],[30,0],[30,30],[15,5],[0,30],[0,0]]",
                             "[[0,30],[15,5],[30,30],[30,0],[0,0.001],[0,0]]"}) {
    const MapPtr map = native_map(std::string(R"("obstacles": [{"polygon": )") + points + "}]");
    CHECK(map->obstacles[0].polygon.size() == 5);
    CHECK(signed_area(map->obstacles[0].polygon) > 0);
    CHECK(map->terrain.solid_at({15, 2}));
    CHECK_FALSE(map->terrain.solid_at({15, 20}));
  }
  const MapPtr crossed = native_map(R"("obstacles": [{"polygon": [[0,0],[8,8],[8,0],[0,8]]}])");
  CHECK((crossed->terrain.solid_at({1, 4}) && crossed->terrain.solid_at({7, 4})));
  CHECK_FALSE(crossed->terrain.solid_at({4, 1}));
  check_says(native_refusal(R"("obstacles": [{"polygon": [[0,0],[4,0],[8,0]]}])"), "no area");
}

TEST_CASE("a surveyed sliver far from the origin is kept, and covered") {
  const MapPtr map = native_map(
      R"("obstacles": [{"polygon": [[1e10, 0], [1e10, 0.01], [10000000001.6, 0.3], [10000000000.01, -0.01]]}])");
  CHECK(map->terrain.solid_at({1e10 + 0.8, 0.15}));
  CHECK(map->terrain.solid_at({1e10, 0.01}));
  CHECK_FALSE(map->terrain.solid_at({1e10 + 0.8, 0.25}));
}

TEST_CASE("the mode follows from what the map holds") {
  const std::string loop = R"("a": {"loop": true, "waypoints": [[0,0],[90,0],[0,90]])";
  const std::string post = R"(, "obstacles": [{"circle": [20, 20, 2]}])";
  CHECK(native_map(R"("paths": {)" + loop + "}}")->mode == Mode::race);
  CHECK(native_map(R"("paths": {)" + loop + "}}" + post)->mode == Mode::arena);
  CHECK(native_map(R"("paths": {)" + loop + R"(, "walls": true}})" + post)->mode == Mode::race);
  CHECK(native_map(R"("repeat": [200, 200], "paths": {)" + loop + "}}")->mode == Mode::wilderness);
}

TEST_CASE("a surface covers a road unless it is put under it") {
  const std::string road = R"("paths": {"a": {"waypoints": [[0, 0], [100, 0]]}})";
  CHECK(native_map(road)->terrain.parts().patches.empty());
  const MapPtr map = native_map(road + R"(, "ground": "grass", "surfaces": [
      {"surface": "ice", "rectangle": [10, -20, 20, 20]},
      {"surface": "sand", "rectangle": [50, -20, 60, 20], "under_roads": true}])");
  CHECK(map->terrain.surface_at({15, 0}) == Surface::ice);
  CHECK(map->terrain.surface_at({55, 0}) == Surface::tarmac);
  CHECK(map->terrain.surface_at({55, 10}) == Surface::sand);
  CHECK(map->terrain.surface_at({80, 10}) == Surface::grass);
}

TEST_CASE("hints, entries and meta reach the map as written") {
  const MapPtr map = native_map(R"("meta": {"id": 18446744073709551615, "é": [null, 0.1]},
      "paths": {"a": {"waypoints": [[0, 0], {"x": 0, "y": 50, "speed": {"road": 22}, "offset": 2}]}},
      "spawns": [{"x": 1, "y": 9, "team": 2, "weapons": [{"weapon": "oil", "mount": "rear"}]}])");
  CHECK(map->meta == R"({"id":18446744073709551615,"é":[null,0.1]})");
  const auto& hints = map->paths[0].waypoints[1].hints;
  REQUIRE(hints.size() == 2);
  CHECK((hints[0].tyres == "road" && hints[0].speed == 22 && hints[1].offset_m == 2));
  CHECK(map->spawns[0].pose.heading == Approx(pi / 2));
  CHECK(map->spawns[0].entry.team == "2");
  CHECK(map->spawns[0].entry.loadout.weapons->at(0).mount == content::Mount::rear);
}

TEST_CASE("a map's cars are checked against the catalogue") {
  const char* text = R"({"format": 1, "spawns": [{"x": 0, "y": 0, "driver": "acee"}]})";
  CHECK_THROWS_AS(content::read_map_for(*content::load_catalogue(), text, "m.json"),
                  content::BadContent);
  CHECK_NOTHROW(content::read_map(text, "m.json"));
}

TEST_CASE("the catalogue's source reads back as the same catalogue") {
  const auto shipped = content::load_catalogue();
  CHECK(content::read_catalogue(shipped->source, "c.json")->version == shipped->version);
  CHECK(shipped->chassis[shipped->chassis_named("reference")].mass_kg == 1200);
  CHECK_THROWS_AS(content::read_catalogue(R"({"format": 1})", "c.json"), content::BadContent);
}

}  // namespace wreckon::test
