#include "wreckon/nav/road_graph.hpp"

#include "support/catch.hpp"
#include "support/wilderness_trials.hpp"

namespace wreckon::nav {
namespace {

AtlasPtr roads_map(const std::string& paths, const std::string& more = "") {
  return test::atlas_from(R"({"format": 1, )" + more + R"("paths": {)" + paths + "}}");
}

std::vector<std::size_t> exit_counts(const RoadGraph& graph) {
  std::vector<std::size_t> counts;
  for (const Junction& junction : graph.junctions()) counts.push_back(junction.exits.size());
  std::ranges::sort(counts);
  return counts;
}

constexpr const char* east_west = R"("main": {"waypoints": [[0, 0], [400, 0]]})";

}  // namespace

TEST_CASE("a path joins a road that it ends near or crosses") {
  using Counts = std::vector<std::size_t>;
  const auto with_side_from = [](const std::string& y, const std::string& more = "") {
    const auto atlas =
        roads_map(east_west + (R"(, "side": {"waypoints": [[200, )" + y + "], [200, 200]]}"), more);
    return exit_counts(atlas->roads());
  };
  CHECK(with_side_from("0") == Counts{1, 1, 1, 3});
  CHECK(with_side_from("8") == Counts{1, 1, 1, 3});
  CHECK(with_side_from("-3") == Counts{1, 1, 1, 3});
  CHECK(with_side_from("-100") == Counts{1, 1, 1, 1, 4});
  CHECK(with_side_from("12") == Counts{1, 1, 1, 1});
  CHECK(with_side_from("8", R"("obstacles": [{"rectangle": [150, 6, 250, 7]}],)") ==
        Counts{1, 1, 1, 1});
}

TEST_CASE("a lone loop is one road that never ends, and the shortest path is a road too") {
  const auto loop = roads_map(R"("a": {"loop": true, "waypoints": [[0, 0], [90, 0], [0, 90]]})");
  REQUIRE(loop->roads().roads().size() == 1);
  CHECK(loop->roads().exits_after({}) == std::vector<Leg>{{}});
  CHECK(!loop->roads().dead_end({}));
  CHECK(roads_map(R"("a": {"waypoints": [[0, 0], [3, 0]]})")->roads().roads().size() == 1);
}

TEST_CASE("a road runs on across seams, however far out") {
  const auto atlas = roads_map(east_west, R"("repeat": [400, 300],)");
  const RoadGraph& graph = atlas->roads();
  const Vec2 far_out{1'000'390, -999'900};
  const RoadPlace here = graph.locate(far_out + Vec2{0, 3});
  CHECK(distance(graph.at(here).position, far_out) < 1e-6);

  const RoadDistance onward = graph.distance_by_road(here, graph.locate(far_out + Vec2{1000, 0}));
  CHECK(onward.driven_m == Approx(1000));
  CHECK(onward.missed_m == 0);
  // The next row of tiles has a road of its own, which this one never meets.
  CHECK(graph.distance_by_road(here, graph.locate(far_out + Vec2{0, 300})).missed_m >= 300);
}

TEST_CASE("a dead end is any leg from which every way ends") {
  const auto atlas = roads_map(R"(
      "ring": {"loop": true, "waypoints": [[0, 0], [200, 0], [200, -200], [0, -200]]},
      "stem": {"waypoints": [[100, 0], [100, 100]]}, "bar": {"waypoints": [[0, 100], [200, 100]]})");
  const RoadGraph& graph = atlas->roads();
  CHECK(graph.dead_end(graph.locate({100, 50}, {0, 1}).leg));
  CHECK(!graph.dead_end(graph.locate({100, 50}, {0, -1}).leg));
  CHECK(!graph.dead_end(graph.locate({50, 100}, {1, 0}).leg));
}

TEST_CASE("every leg begins where the one before it ends") {
  for (std::uint64_t seed = 1; seed <= 5; ++seed) {
    const auto atlas = test::atlas_from(test::bending_roads(seed, 60));
    const RoadGraph& graph = atlas->roads();
    Dice dice(seed);
    Leg leg;
    for (int step = 0; step < 200; ++step) {
      const std::vector<Leg> exits = graph.exits_after(leg);
      const Leg next = exits.empty() ? leg.reversed() : exits[dice.below(exits.size())];
      REQUIRE(distance(graph.end_of(leg), graph.at({next}).position) < 1e-6);
      const RoadPlace place{next, graph.length_m(next) / 2};
      REQUIRE(graph.locate(graph.at(place).position, graph.at(place).tangent).leg == next);
      leg = next;
    }
  }
}

TEST_CASE("the best choke point is the narrow place on a road that cannot be avoided") {
  const auto atlas = roads_map(R"(
      "west": {"loop": true, "waypoints": [[0, -100], [0, 100], [-200, 100], [-200, -100]]},
      "east": {"loop": true, "waypoints": [[400, -100], [400, 100], [600, 100], [600, -100]]},
      "bypass": {"waypoints": [[-100, -100], [-100, 100]]}, "link": {"waypoints": [[0, 0], [400, 0]]})",
                               R"("obstacles": [
      {"rectangle": [280, 7, 300, 40]}, {"rectangle": [280, -40, 300, -7]},
      {"rectangle": [100, 7, 120, 40]},
      {"rectangle": [-140, 0, -107, 20]}, {"rectangle": [-93, 0, -60, 20]}],)");
  const ChokePoint& best = atlas->roads().choke_points().front();
  CHECK(distance(best.position, {290, 0}) <= 10);
  CHECK(best.width_m == Approx(14).margin(1));
}

}  // namespace wreckon::nav
