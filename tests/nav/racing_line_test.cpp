#include "wreckon/nav/racing_line.hpp"
#include "wreckon/nav/course.hpp"

#include "support/catch.hpp"
#include "support/racing.hpp"

using namespace wreckon;

namespace {

/// A walled 300 m by 150 m rectangle. `middle` is the waypoint half way along its first straight.
nav::AtlasPtr rectangle_circuit(const std::string& middle = "[150, 0]",
                                const std::string& more = "") {
  return test::atlas_from(
      R"({"format": 1, "paths": {"main": {"loop": true, "walls": true, "width": 20,
    "waypoints": [[50, 0], )" +
      middle + ", [300, 0], [300, 150], [0, 150], [0, 0]]}}" + more + "}");
}

const nav::Lanes& lanes_of(const nav::AtlasPtr& atlas, const char* chassis = "reference",
                           const char* tyres = "road") {
  return atlas->course().main_lines().lanes(atlas->catalogue().chassis_named(chassis),
                                            atlas->catalogue().tyres_named(tyres));
}

nav::LinePoint line_point_near(const nav::RacingLine& line, Vec2 place) {
  return std::ranges::min(line.points, {}, [&](const nav::LinePoint& point) {
    return distance(point.position, place);
  });
}

bool fits_all_round(const nav::AtlasPtr& atlas, const nav::RacingLine& line,
                    const content::Chassis& chassis) {
  const std::size_t count = line.points.size();
  for (std::size_t i = 0; i < count; ++i) {
    const Vec2 along =
        line.points[(i + 1) % count].position - line.points[(i + count - 1) % count].position;
    if (atlas->map().terrain.blocks(
            sim::body_of(chassis, Pose{line.points[i].position, heading_of(along)})))
      return false;
  }
  return true;
}

}  // namespace

TEST_CASE("a map with no circuit has no racing lines") {
  CHECK(test::atlas_from(test::empty_square)->course().empty());
}

TEST_CASE("the racing line enters a corner wide and clips its apex") {
  const nav::AtlasPtr atlas = rectangle_circuit();
  const nav::RacingLine& line = lanes_of(atlas).fastest;
  CHECK(line_point_near(line, {190, 0}).position.y < -5);
  const nav::LinePoint apex = line_point_near(line, {290, 10});
  CHECK(distance(apex.position, {290, 10}) < 2.5);
  CHECK(apex.speed > 17);
  CHECK(apex.speed < line_point_near(line, {150, 0}).speed);
}

TEST_CASE("each chassis has its own speeds") {
  const nav::AtlasPtr atlas = rectangle_circuit();
  CHECK(lanes_of(atlas, "light").fastest.lap_s < lanes_of(atlas).fastest.lap_s);
  CHECK(lanes_of(atlas).fastest.lap_s < lanes_of(atlas, "heavy").fastest.lap_s);
  CHECK(lanes_of(atlas).fastest.lap_s < lanes_of(atlas, "reference", "offroad").fastest.lap_s);
}

TEST_CASE("two cars fit side by side in the lanes, even where a waypoint sets the offset") {
  const nav::AtlasPtr atlas = rectangle_circuit(R"({"x": 150, "y": 0, "offset": 8})");
  const nav::Lanes& lanes = lanes_of(atlas);
  for (std::size_t i = 0; i < lanes.left.points.size(); ++i) {
    REQUIRE(distance(lanes.left.points[i].position, lanes.right.points[i].position) > 3);
  }
}

TEST_CASE("a waypoint's speed and offset bind the tyres that they name") {
  const nav::AtlasPtr atlas =
      rectangle_circuit(R"({"x": 150, "y": 0, "speed": {"road": 12}, "offset": {"offroad": 6}})");
  const nav::LinePoint road = line_point_near(lanes_of(atlas).fastest, {150, 0});
  const nav::LinePoint offroad =
      line_point_near(lanes_of(atlas, "reference", "offroad").fastest, {150, 6});
  CHECK(road.speed == Approx(12));
  CHECK(road.position.y < 0);
  CHECK(offroad.speed > 25);
  CHECK(offroad.position.y == Approx(6).margin(0.2));
}

TEST_CASE("road tyres go round dirt that off-road tyres drive over") {
  const nav::AtlasPtr atlas = rectangle_circuit(
      "[150, 0]", R"(, "surfaces": [{"surface": "dirt", "rectangle": [120, -10, 180, 2]}])");
  CHECK(line_point_near(lanes_of(atlas).fastest, {150, 0}).position.y > 2);
  CHECK(line_point_near(lanes_of(atlas, "reference", "offroad").fastest, {150, 0}).position.y < 0);
}

TEST_CASE("the line threads a chicane of obstacles") {
  const nav::AtlasPtr atlas = rectangle_circuit("[150, 0]", R"(, "obstacles": [
    {"rectangle": [120, -12, 121, 2]}, {"rectangle": [160, -2, 161, 12]}, {"circle": [200, -7, 0.4]}])");
  CHECK(line_point_near(lanes_of(atlas).fastest, {120, 4}).position.y > 2.9);
  CHECK(line_point_near(lanes_of(atlas).fastest, {160, -4}).position.y < -2.9);
  CHECK(fits_all_round(atlas, lanes_of(atlas).fastest,
                       atlas->catalogue().chassis[atlas->catalogue().chassis_named("reference")]));
}

TEST_CASE("on any rough loop, every chassis fits its line and its tyres can hold the speeds") {
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    const nav::AtlasPtr atlas = test::atlas_from(test::rough_loop(seed));
    for (const content::Chassis& chassis : atlas->catalogue().chassis) {
      CAPTURE(seed, chassis.name);
      const nav::RacingLine& line = lanes_of(atlas, chassis.name.c_str()).fastest;
      // A truck has to shunt round a sharp corner of a road that is no wider than it is long.
      if (2 * atlas->map().paths[0].centre[0].left_m > chassis.length_m + 1)
        CHECK(fits_all_round(atlas, line, chassis));
      CHECK(std::ranges::all_of(line.points, [](const nav::LinePoint& point) {
        return point.speed > 1 &&
               square(point.speed) * std::abs(point.curvature) < point.grip * 1.001;
      }));
    }
  }
}
