#include "wreckon/nav/fields.hpp"

#include "support/catch.hpp"
#include "support/scene.hpp"
#include "support/stranding.hpp"
#include "wreckon/nav/trace.hpp"

namespace wreckon::nav::field_tests {
namespace {

constexpr std::string_view tiled_walls = R"({"format": 1, "repeat": [90.3, 70.7],
    "obstacles": [{"rectangle": [-5, 10, 5, 50]}, {"circle": [50, 0, 8]}]})";

Vec2 point_within(Dice& dice, double radius_m) {
  return {dice.uniform(-radius_m, radius_m), dice.uniform(-radius_m, radius_m)};
}

bool crosses_no_wall(const Fields& fields, const Way& way) {
  const auto cut = [&](Vec2 a, Vec2 b) { return !fields.terrain().clear_between(a, b); };
  return std::ranges::adjacent_find(way.corners, cut) == way.corners.end();
}

}  // namespace

TEST_CASE("the clear radius is never more than the clearance, and never much less") {
  Dice dice(1);
  for (const AtlasPtr& atlas : {test::Clutter(1).atlas, test::atlas_from(tiled_walls)}) {
    const Vec2 far = atlas->map().terrain.parts().repeat ? Vec2{1e6, -1e6} : Vec2{};
    int wrong = 0;
    for (int i = 0; i < 5000; ++i) {
      const Vec2 point = far + point_within(dice, 120);
      const double short_m = atlas->fields().clearance(point) - atlas->fields().clear_radius(point);
      wrong += short_m < 0 || short_m > 1.6;
    }
    CHECK(wrong == 0);
  }
}

TEST_CASE("a way is the same whatever the caches hold, and crosses no wall") {
  const test::Clutter clutter(2);
  const Fields& warm = clutter.atlas->fields();
  const Fields forgetful(warm.terrain());
  Dice dice(2);
  int found = 0;
  for (int i = 0; i < 60; ++i) {
    const WayQuery query{point_within(dice, 100), point_within(dice, 75), dice.uniform(0.5, 2)};
    if (dice.chance(0.5)) forgetful.empty_caches();
    const Way way = forgetful.way(query);
    REQUIRE(warm.way(query).corners == way.corners);
    REQUIRE(warm.way(query).verdict == way.verdict);
    REQUIRE(crosses_no_wall(warm, way));
    found += way.verdict == Verdict::found;
  }
  CHECK(found > 25);
}

TEST_CASE("a way goes through a gap only if it is wide enough") {
  const AtlasPtr atlas = test::atlas_from(R"({"format": 1, "bounds": [-50, -50, 50, 50],
      "obstacles": [{"rectangle": [-1, -50, 1, 10]}, {"rectangle": [-1, 14, 1, 35]}]})");
  const auto length_m = [&](double radius_m) {
    return length_of(atlas->fields().way({{-20, 0}, {20, 0}, radius_m}).corners);
  };
  CHECK(length_m(1) == Approx(47).margin(2));
  CHECK(length_m(2.5) == Approx(88).margin(4));
}

TEST_CASE("a way across a huge map surveys only the sectors near it") {
  const AtlasPtr atlas = test::atlas_from(R"({"format": 1, "bounds": [-5e4, -5e4, 5e4, 5e4],
      "obstacles": [{"rectangle": [0, -300, 10, 200]}]})");
  const Fields& fields = atlas->fields();
  const WayQuery query{.from = {-1000, 0}, .to = {1000, 0}, .budget = 16};
  CHECK(fields.way(query).verdict == Verdict::partial);

  const Way way = fields.whole_way(query);
  REQUIRE(way.verdict == Verdict::found);
  CHECK(crosses_no_wall(fields, way));
  CHECK(length_of(way.corners) == Approx(2040).epsilon(0.02));
  CHECK(fields.cached_sectors() < 1500);

  for (int i = 0; i < 30'000; ++i) fields.clear_radius({i % 200 * 32.0, i * 0.16});
  CHECK(fields.cached_sectors() <= 8192);
}

TEST_CASE("a way is the same in every repetition of a map, and crosses its seams") {
  const AtlasPtr atlas = test::atlas_from(tiled_walls);
  const Vec2 far{90.3 * 10'000, 70.7 * -10'000};
  const WayQuery home{{-20, 30}, {200, 30}};
  const Way near = atlas->fields().way(home);
  const Way away = atlas->fields().way({home.from + far, home.to + far});
  REQUIRE(away.verdict == Verdict::found);
  CHECK(crosses_no_wall(atlas->fields(), away));
  CHECK(length_of(away.corners) == Approx(length_of(near.corners)));
}

TEST_CASE("a way to a shut-in goal ends as near as it can") {
  const AtlasPtr atlas = test::atlas_from(R"({"format": 1, "paths": {"ring": {"loop": true,
      "walls": true, "width": 10, "waypoints": [[0, 0], [300, 0], [300, 300], [0, 300]]}}})");
  Trace trace;
  const Way way = atlas->fields().whole_way({{150, 300}, {150, 30}}, &trace);
  CHECK(way.verdict == Verdict::unreachable);
  CHECK(distance(way.corners.back(), {150, 4}) < 2);
  CHECK(crosses_no_wall(atlas->fields(), way));
  CHECK_FALSE(trace.searched.empty());
}

TEST_CASE("a shut-in goal on an endless map is known to be so at once") {
  const AtlasPtr atlas = test::atlas_from(R"({"format": 1, "repeat": [500, 500], "obstacles": [
      {"rectangle": [0, 0, 20, 1]}, {"rectangle": [0, 19, 20, 20]},
      {"rectangle": [0, 0, 1, 20]}, {"rectangle": [19, 0, 20, 20]}]})");
  const Way way = atlas->fields().way({{-200, 10}, {10, 10}});
  CHECK(way.verdict == Verdict::unreachable);
  CHECK(distance(way.corners.back(), {10, 10}) < 13);
}

}  // namespace wreckon::nav::field_tests
