#include <fmt/format.h>

#include "car/curves.hpp"
#include "support/catch.hpp"
#include "support/route_checker.hpp"
#include "support/scene.hpp"
#include "support/stranding.hpp"

namespace wreckon::nav::planner_tests {
namespace {

constexpr CarShape saloon{4.5, 1.8, 0.9, 4.2};
constexpr RouteCosts by_length{.reverse = 1, .direction_change = 0};

CarQuery query_between(const Pose& from, const Pose& to) {
  return {.car = saloon, .from = from, .to = {to.position, to.heading}};
}

/// What the separate checker finds wrong with a plan.
std::string fault_in(const Plan& plan, const CarQuery& query, const content::Map& map) {
  namespace checker = test::checker;
  const auto stance = [](const Pose& pose) {
    return checker::Stance{{pose.position.x, pose.position.y}, pose.heading};
  };
  std::vector<checker::Outline> outlines;
  const auto add = [&](std::span<const Vec2> polygon) {
    outlines.emplace_back();
    for (const Vec2 vertex : polygon) outlines.back().emplace_back(vertex.x, vertex.y);
  };
  const std::vector<Pose> poses = poses_along(plan.route, query.car, 0.1);
  Aabb near;
  std::vector<checker::Stance> stances;
  stances.reserve(poses.size());
  for (const Pose& pose : poses) {
    stances.push_back(stance(pose));
    near = merge(near, around(pose.position, query.car.length_m));
  }
  for (const content::Obstacle& obstacle : map.obstacles) {
    if (overlaps(near, bounds_of(obstacle.polygon))) add(obstacle.polygon);
  }
  for (const Box& obstacle : query.obstacles) add(obstacle.corners());
  const auto [length, width, overhang, radius] = query.car;
  return checker::check(stances, stance(query.from), stance({query.to.position, *query.to.heading}),
                        {length, width, overhang, radius}, outlines)
      .fault;
}

/// Two parked cars along a kerb, with a slot between them whose middle is at `middle`.
AtlasPtr kerbside(double slot_m, Vec2 middle = {}) {
  const auto block = [&](double left, double low, double right, double high) {
    return fmt::format(R"({{"rectangle": [{}, {}, {}, {}]}})", middle.x + left, middle.y + low,
                       middle.x + right, middle.y + high);
  };
  return test::atlas_from(fmt::format(R"({{"format": 1, "obstacles": [{}, {}, {}]}})",
                                      block(-15, -0.9, -slot_m / 2, 0.9),
                                      block(slot_m / 2, -0.9, 15, 0.9), block(-15, -2, 15, -1.2)));
}

}  // namespace

TEST_CASE("every Reeds-Shepp curve ends at its goal, and no drive beats the shortest") {
  Dice dice(1);
  for (int round = 0; round < 3000; ++round) {
    Route drive{{{3, -2}, dice.uniform(-9, 9)}, {}};
    for (int arc = 0; arc <= round % 5; ++arc) {
      drive.add({(static_cast<double>(dice.below(3)) - 1) / 2, dice.uniform(-4, 4)});
    }
    const Pose goal = drive.end();
    const car::Curves curves = car::curves_between(drive.start, goal, 2);
    double worst = 0;
    for (const car::Curve& curve : curves) {
      const Pose end = Route{drive.start, {curve.begin(), curve.end()}}.end();
      worst = std::max(worst, distance(end.position, goal.position) +
                                  std::abs(wrap_angle(end.heading - goal.heading)));
    }
    CAPTURE(round);
    REQUIRE(worst < 1e-6);
    const double shortest_m = car::cheapest_of(curves, by_length, {}).front().price;
    REQUIRE(shortest_m <= drive.length_m() + 1e-6);
    const auto back = car::cheapest_of(car::curves_between(goal, drive.start, 2), by_length, {});
    REQUIRE(back.front().price == Approx(shortest_m).margin(1e-6));
  }
}

TEST_CASE("the route checker finds each kind of fault") {
  const AtlasPtr atlas = kerbside(6);
  const CarQuery query = query_between({{-10, 4}, 0}, {{10, 4}, 0});
  Plan plan{.route = {saloon.axle_at(query.from), {{0, 20}}}};
  CHECK(fault_in(plan, query, atlas->map()).empty());
  CarQuery obstructed = query;
  obstructed.obstacles = {{{0, 4}, {1, 0}, 0.1, 0.1}};
  CHECK_THAT(fault_in(plan, obstructed, atlas->map()), Catch::Contains("collides"));
  plan.route.arcs = {{0.5, 4 * pi}, {0, 20}};
  CHECK_THAT(fault_in(plan, query, atlas->map()), Catch::Contains("too tightly"));
  plan.route.arcs = {{0, 19}};
  CHECK_THAT(fault_in(plan, query, atlas->map()), Catch::Contains("does not end"));
}

TEST_CASE("a car parks in a slot, even a tight one at survey coordinates, and gets out again") {
  for (const Vec2 middle : {Vec2{}, Vec2{7e9, -9e9}}) {
    for (const double slot_m : {7.0, 5.2}) {
      const AtlasPtr atlas = kerbside(slot_m, middle);
      const Pose street{middle + Vec2{-9, 3}, 2 * pi};
      for (const CarQuery& query :
           {query_between(street, {middle, 0}), query_between({middle, 0}, street)}) {
        const Plan plan = plan_journey(atlas->fields(), query);
        CAPTURE(middle.x, slot_m);
        REQUIRE(plan.verdict == Verdict::found);
        CHECK(fault_in(plan, query, atlas->map()).empty());
      }
    }
  }
}

TEST_CASE("routes through clutter, near and far, are drivable and clear") {
  const test::Clutter clutter(3);
  Dice dice(3);
  const auto pose = [&] {
    return Pose{{dice.uniform(-100, 100), dice.uniform(-70, 70)}, dice.uniform(-pi, pi)};
  };
  for (int planned = 0; planned < 8;) {
    CarQuery query = query_between(pose(), pose());
    query.obstacles = {{lerp(query.from.position, query.to.position, 0.5), {1, 0}, 2, 1}};
    if (blocked_end(clutter.atlas->map().terrain, query)) continue;
    const Plan plan = plan_journey(clutter.atlas->fields(), query);
    CAPTURE(planned++);
    REQUIRE(plan.verdict == Verdict::found);
    REQUIRE(fault_in(plan, query, clutter.atlas->map()).empty());
  }
}

TEST_CASE("a blocked start or goal is answered without a search") {
  const AtlasPtr atlas = kerbside(4);
  const Plan into = plan_journey(atlas->fields(), query_between({{0, 5}, 0}, {}));
  CHECK(into.verdict == Verdict::blocked_goal);
  CHECK(into.expanded == 0);
  CHECK(plan_journey(atlas->fields(), query_between({}, {{0, 5}, 0})).verdict ==
        Verdict::blocked_start);
}

TEST_CASE("a route pays for reversing and for changing direction") {
  const AtlasPtr atlas = test::atlas_from(test::empty_square);
  CarQuery query = query_between({}, {{0, 1}, pi});
  CHECK(plan_journey(atlas->fields(), query).route.direction_changes() == 2);
  query.costs.direction_change = 30;
  CHECK(plan_journey(atlas->fields(), query).route.direction_changes() == 0);

  query = query_between({}, {{-20, 0}, 0});
  CHECK(plan_journey(atlas->fields(), query).route.length_m() == Approx(20));
  query.costs.reverse = 20;
  CHECK(plan_journey(atlas->fields(), query).route.arcs.front().gear() == 1);
}

TEST_CASE("smoothing moves a route away from what it would brush past") {
  const AtlasPtr atlas = test::atlas_from(test::empty_square);
  CarQuery query = query_between({{-20, 0}, 0}, {{20, 0}, 0});
  query.obstacles = {{{0, 3}, {1, 0}, 2, 2}};
  query.costs.comfort_m = 1;
  query.costs.crowding = 2;
  const Plan plan = plan_journey(atlas->fields(), query);
  double least_m = infinity;
  for (const Pose& pose : poses_along(plan.route, saloon, 0.1)) {
    least_m =
        std::min(least_m, separation(saloon.body_at(saloon.axle_at(pose)), query.obstacles[0]));
  }
  CHECK(least_m > 0.5);
  CHECK(fault_in(plan, query, atlas->map()).empty());
}

TEST_CASE("a search out of budget gives a partial route, onto which the whole one is spliced") {
  const AtlasPtr atlas = test::atlas_from(R"({"format": 1, "bounds": [-50, -50, 50, 50],
      "obstacles": [{"rectangle": [-1, -8, 1, 8]}]})");
  CarQuery query = query_between({{-15, 0}, 0}, {{15, 0}, 0});
  const Plan quick = plan_route(atlas->map().terrain, query, {.budget = 4});
  REQUIRE(quick.verdict == Verdict::partial);
  CHECK(quick.expanded == 4);
  REQUIRE(quick.route.length_m() > 1);

  query.lead_in = quick.route.arcs;
  const Plan whole = plan_route(atlas->map().terrain, query, {});
  CHECK(fault_in(whole, query, atlas->map()).empty());
  CHECK(whole.route.length_m() < 40);
}

}  // namespace wreckon::nav::planner_tests
