#include <fmt/format.h>
#include <fmt/ranges.h>

#include "reading.hpp"
#include "wreckon/core/dice.hpp"

namespace wreckon::test {
namespace {

/// A walled loop that doubles back and crosses itself at random, with a side road between two of
/// its points. Whole coordinates make edges and corners coincide.
std::string scribble(Dice& dice, Vec2 origin) {
  const double grid_m = dice.chance(0.5) ? 10 : 0.01;
  const auto point = [&] {
    const auto along = [&] { return std::round(dice.uniform(0, 150) / grid_m) * grid_m; };
    return origin + Vec2{along(), along()};
  };
  std::vector<std::string> waypoints{fmt::format("[{}, {}]", origin.x - 30, origin.y),
                                     fmt::format("[{}, {}]", origin.x, origin.y - 30)};
  for (std::size_t left = 2 + dice.below(8); left > 0; --left) {
    const Vec2 at = point();
    waypoints.push_back(fmt::format(R"({{"x": {}, "y": {}, "width": {}}})", at.x, at.y,
                                    dice.chance(0.7) ? 10 : 6 + dice.below(20)));
  }
  return fmt::format(
      R"("paths": {{"main": {{"loop": true, "walls": true, "smooth": {}, "waypoints": [{}]}}}})",
      dice.chance(0.3), fmt::join(waypoints, ","));
}

std::string with_side_road(std::string keys, const content::Path& main, Dice& dice) {
  const auto near_main = [&] {
    const content::PathPoint at = main.at(dice.uniform(0, main.length_m));
    return at.beside(dice.uniform(0, at.left_m + 3));
  };
  const Vec2 from = near_main();
  const Vec2 to = near_main();
  keys.pop_back();
  return keys + fmt::format(
                    R"(, "side": {{"walls": true, "waypoints": [[{}, {}], [{}, {}], [{}, {}]]}}}})",
                    from.x, from.y, from.x + 200, to.y, to.x, to.y + 0.2);
}

/// How far the farthest loose end of a road wall is from any other piece of wall.
double widest_leak_m(const content::Map& map) {
  double widest_m = 0;
  for (const std::vector<Vec2>& line : map.road_walls) {
    if (line.front() == line.back()) continue;
    for (const Vec2 end : {line.front(), line.back()}) {
      std::vector<double> away_m{1, 1};
      map.terrain.for_each_wall_in(around(end, 1), [&](const content::Wall& wall) {
        away_m.push_back(distance(wall.segment, end));
      });
      std::ranges::sort(away_m);
      widest_m = std::max(widest_m, away_m[1]);  // the nearest is the end's own
    }
  }
  return widest_m;
}

int walls_across_lanes(const content::Map& map) {
  int walls = 0;
  for (const content::Path& path : map.paths) {
    for (std::size_t i = 2; i + 1 < path.centre.size(); ++i) {
      for (const double share : {-0.9, 0.0, 0.9}) {
        const auto lane = [&](const content::PathPoint& p) { return p.beside(share * p.left_m); };
        walls += map.terrain.clear_between(lane(path.centre[i - 1]), lane(path.centre[i])) ? 0 : 1;
      }
    }
  }
  return walls;
}

double distance_by_brute_force(const content::Path& path, Vec2 point) {
  double nearest_m = infinity;
  for (std::size_t i = 0; i < path.centre.size() - (path.loop ? 0 : 1); ++i) {
    const Segment step{path.centre[i].position, path.centre[(i + 1) % path.centre.size()].position};
    nearest_m = std::min(nearest_m, distance(step, point));
  }
  return nearest_m;
}

}  // namespace

TEST_CASE("walls enclose any tangle of roads, and none stands on a road") {
  for (std::uint64_t seed = 0; seed < 600; ++seed) {
    Dice dice(seed);
    std::string keys = scribble(dice, seed % 4 == 0 ? Vec2{512'000, 5'400'000} : Vec2{});
    if (seed % 2 == 1) keys = with_side_road(keys, native_map(keys)->paths[0], dice);
    INFO(keys);
    const MapPtr map = native_map(keys);
    CHECK(widest_leak_m(*map) < 0.1);
    CHECK(walls_across_lanes(*map) == 0);
    CHECK(std::ranges::all_of(map->terrain.parts().walls, [](const content::Wall& wall) {
      return distance(wall.segment.a, wall.segment.b) >= 0.01;
    }));
  }
}

TEST_CASE("locate finds the nearest place, and at gives it back") {
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    Dice dice(seed);
    const std::string keys = scribble(dice, {});
    const MapPtr map = native_map(with_side_road(keys, native_map(keys)->paths[0], dice));
    for (const content::Path& path : map->paths) {
      for (int i = 0; i < 25; ++i) {
        const Vec2 point{dice.uniform(-80, 230), dice.uniform(-80, 230)};
        const content::PathPlace place = path.locate(point);
        REQUIRE(std::abs(place.offset_m) == Approx(distance_by_brute_force(path, point)));
        REQUIRE(distance(path.at(place.distance_m).position, point) ==
                Approx(std::abs(place.offset_m)));
        REQUIRE(path.locate(point, place.distance_m + dice.uniform(-29, 29), 30).offset_m ==
                Approx(place.offset_m));
      }
    }
  }
}

TEST_CASE("a car keeps its branch where a path crosses itself") {
  const MapPtr map = native_map(
      R"("paths": {"a": {"loop": true, "waypoints": [[0,0],[100,100],[100,0],[0,100]]}})");
  const content::Path& eight = map->paths[0];
  const double first_m = eight.locate({40, 40}).distance_m;
  const content::PathPlace place = eight.locate({48, 52}, first_m, 30);
  CHECK(place.distance_m == Approx(first_m + std::sqrt(200)));
  CHECK(place.offset_m == Approx(std::sqrt(8)));
}

TEST_CASE("a road keeps to its legs, and is rounded only at its corners") {
  const MapPtr map = native_map(
      R"("paths": {"a": {"loop": true, "walls": true, "waypoints": [[0,0],[100,0],[100,100],[0,100],[0,0]]}})");
  const content::Path& square = map->paths[0];
  CHECK(square.waypoints.size() == 4);
  CHECK(map->road_walls.size() == 2);
  CHECK(square.locate({8, 0}).offset_m == Approx(0).margin(1e-9));
  CHECK(square.at(0).position.x == Approx(square.at(0).position.y));
  CHECK(square.waypoints[2].distance_m == Approx(square.length_m / 2));
  CHECK(square.at(-1).distance_m == Approx(square.length_m - 1));
  CHECK(*map->terrain.raycast({{50, 0}, {50, 10}}) == Approx(0.5));
}

TEST_CASE("a smooth path passes through its waypoints") {
  const MapPtr map =
      native_map(R"("paths": {"a": {"smooth": true, "waypoints": [[0,0],[100,0],[100,100]]}})");
  CHECK(map->paths[0].at(map->paths[0].waypoints[1].distance_m).position == Vec2{100, 0});
  CHECK(map->paths[0].locate({70, 0}).offset_m > 3);
}

TEST_CASE("a side road that stops a little short still opens the wall") {
  const auto opens = [](double end_y) {
    return native_map(
               fmt::format(R"("paths": {{"main": {{"walls": true, "waypoints": [[0,0],[100,0]]}},
                                    "side": {{"waypoints": [[50,80],[50,{}]]}}}})",
                           end_y))
        ->terrain.clear_between({50, 0}, {50, 50});
  };
  CHECK(opens(0));
  CHECK(opens(8));
  CHECK_FALSE(opens(10));
}

TEST_CASE("two walled roads that meet end to end make one sealed road, with room at the joint") {
  for (const char* onward :
       {"[100,0],[200,0]", "[200,0],[103,0]", "[100,0],[100,90]", "[170,-70],[102,-1]"}) {
    const MapPtr map = native_map(fmt::format(
        R"("paths": {{"a": {{"walls": true, "waypoints": [[0,0],[100,0]]}}, "b": {{"walls": true, "waypoints": [{}]}}}})",
        onward));
    INFO(onward);
    CHECK_FALSE(map->terrain.blocks({{100, 0}, {1, 0}, 1.5, 1.5}));
    for (int degrees = 10; degrees < 80; ++degrees) {
      CHECK_FALSE(
          map->terrain.clear_between({100, 0}, Vec2{100, 0} + direction(degrees * pi / 180) * 60));
    }
  }
}

TEST_CASE("a wall opens for a road of the neighbouring tile") {
  const MapPtr map = native_map(R"("repeat": [200, 200], "paths": {
      "a": {"walls": true, "waypoints": [[20, 0], [20, 200]]}, "b": {"waypoints": [[100, 50], [300, 50]]}})");
  CHECK(map->terrain.clear_between({0, 50}, {40, 50}));
  CHECK_FALSE(map->terrain.clear_between({0, 70}, {40, 70}));
}

TEST_CASE("the grid of surfaces agrees with the patches everywhere") {
  const std::string repeat = GENERATE("", R"("repeat": [130, 90],)");
  const MapPtr map = native_map(R"("ground": "grass", )" + repeat + R"(
    "surfaces": [{"surface": "ice", "circle": [60, 10, 25]},
                 {"surface": "sand", "polygon": [[-20, 40], [70, 41], [10, 42.5]]}],
    "paths": {"main": {"width": 9, "smooth": true, "walls": false,
                       "waypoints": [[-30, -20], [40, 10], [90, 70], [20, 60]]},
              "track": {"width": 4, "surface": "dirt", "walls": false,
                        "waypoints": [[0, 80], [50, 0], [52, 80]]}})");
  const content::Terrain& terrain = map->terrain;
  Dice dice(1);
  int differences = 0;
  for (int i = 0; i < 100'000; ++i) {
    const Vec2 point{dice.uniform(-150, 200), dice.uniform(-100, 150)};
    differences += terrain.surface_at(point) != terrain.topmost_surface(point) ? 1 : 0;
  }
  CHECK(differences == 0);
}

}  // namespace wreckon::test
