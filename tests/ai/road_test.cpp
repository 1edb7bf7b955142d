#include "wreckon/ai/road.hpp"

#include "support/catch.hpp"
#include "support/wilderness_trials.hpp"

namespace wreckon::ai::road {
namespace {

/// Coming from the south, a driver meets three branches at the origin. The one straight on is a
/// dead end. The others are the two ends of one road, which goes round by the north.
constexpr std::string_view three_ways = R"({"format": 1, "ground": "mud", "paths": {
    "approach": {"waypoints": [[0, -400], [0, 0]]},
    "blind": {"waypoints": [[0, 0], [0, 250]]},
    "ring": {"loop": true, "waypoints": [[0, 0], [150, 0], [150, 300], [-400, 300], [-400, 0]]}}})";

Vec2 branch_taken(const nav::RoadGraph& graph, const Aim& aim, std::uint64_t seed = 1) {
  Dice dice(seed);
  const auto exits = graph.exits_after(graph.locate({0, -100}, {0, 1}).leg);
  return graph.at({choose_branch(graph, exits, aim, dice), 50}).tangent;
}

}  // namespace

TEST_CASE("a chaser takes the branch that leads to its target, not the one that points at it") {
  const auto atlas = test::atlas_from(three_ways);
  const Aim aim{Aim::Kind::toward, atlas->roads().locate({0, 300})};
  CHECK(branch_taken(atlas->roads(), aim).x == Approx(1));
}

TEST_CASE("a fleeing driver takes a branch that leads away and is no dead end") {
  const auto atlas = test::atlas_from(three_ways);
  const nav::RoadGraph& graph = atlas->roads();
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    CHECK(branch_taken(graph, {Aim::Kind::away, graph.locate({0, -200}), 0.5}, seed).y < 0.5);
  }
}

TEST_CASE("a driver strays as often as its own chance says") {
  const auto atlas = test::atlas_from(three_ways);
  const Aim aim{Aim::Kind::toward, atlas->roads().locate({0, 300}), 0.4};
  int strays = 0;
  for (std::uint64_t seed = 0; seed < 500; ++seed) {
    strays += branch_taken(atlas->roads(), aim, seed).x < 0 ? 1 : 0;
  }
  // Half of the random branches are the right one anyway.
  CHECK(strays == Approx(100).margin(30));
  CHECK(stray_chance_of(1, 1) != stray_chance_of(1, 2));
}

TEST_CASE("a pursuer gets to its target") {
  const auto [what, start, target] = GENERATE(table<std::string, Pose, Vec2>({
      {"round the ring", {{2, -100}, pi / 2}, {-50, 300}},
      {"behind it", {{2, -100}, pi / 2}, {0, -350}},
      {"out of a dead end", {{2, 200}, pi / 2}, {-200, 0}},
      {"from across country", {{80, -200}, 0}, {150, 100}},
      {"that is far from any road", {{2, -300}, pi / 2}, {250, 150}},
  }));
  INFO(what);
  test::Scene scene(three_ways);
  const CarId id = scene.add(start, 10);
  Navigator navigator;
  Journey journey;
  while (distance(scene.car(id).position(), target) > 20 && scene.turn < 90) {
    scene.play({{pursue(scene.seen_by(id), navigator, journey, target, 25, 0)}});
  }
  CHECK(scene.turn < 90);
}

TEST_CASE("where roads bend away, chasing by the graph beats pointing at the target") {
  int by_graph = 0;
  int by_pointing = 0;
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    const auto atlas = test::atlas_from(test::bending_roads(seed, 60));
    by_graph += test::turns_to_catch(atlas, test::Chaser::by_graph, seed);
    by_pointing += test::turns_to_catch(atlas, test::Chaser::by_pointing, seed);
  }
  CHECK(by_graph < by_pointing);
}

}  // namespace wreckon::ai::road
