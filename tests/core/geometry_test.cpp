#include "wreckon/core/geometry.hpp"

#include "support/catch.hpp"
#include "wreckon/core/dice.hpp"
#include "wreckon/core/point_index.hpp"
#include "wreckon/core/spatial_index.hpp"

namespace wreckon {
namespace {

Vec2 any_point(Dice& dice, double within) {
  return {dice.uniform(-within, within), dice.uniform(-within, within)};
}

Box any_box(Dice& dice) {
  return {any_point(dice, 5), direction(dice.uniform(-pi, pi)), dice.uniform(0.2, 3),
          dice.uniform(0.2, 2)};
}

/// Whether the segment starts inside the box or crosses its outline.
bool meets_by_edges(const Box& box, const Segment& segment) {
  const auto corners = box.corners();
  for (std::size_t i = 0; i < 4; ++i) {
    if (intersect(segment, Segment{corners[i], corners[(i + 1) % 4]})) return true;
  }
  return contains(corners, segment.a);
}

}  // namespace

TEST_CASE("a box meets a segment exactly when an edge does or it holds an end") {
  Dice dice(1);
  for (int i = 0; i < 3000; ++i) {
    const Box box = any_box(dice);
    const Segment segment{any_point(dice, 6), any_point(dice, 6)};
    REQUIRE(overlaps(box, segment) == meets_by_edges(box, segment));
    const auto hit = intersect(segment, box);
    REQUIRE(hit.has_value() == meets_by_edges(box, segment));
    if (hit) REQUIRE(distance(box, lerp(segment.a, segment.b, *hit)) < 1e-9);
  }
}

TEST_CASE("boxes overlap exactly when their outlines say so, and their gap is never overstated") {
  Dice dice(2);
  for (int i = 0; i < 3000; ++i) {
    const Box a = any_box(dice);
    const Box b = any_box(dice);
    const auto corners = b.corners();
    bool meet = contains(corners, a.centre);
    for (std::size_t k = 0; k < 4; ++k) {
      meet = meet || meets_by_edges(a, {corners[k], corners[(k + 1) % 4]});
      REQUIRE(separation(a, b) <= distance(a, corners[k]) + 1e-9);
    }
    REQUIRE(overlaps(a, b) == meet);
  }
}

TEST_CASE("a concave polygon holds only its inside, in either winding and far from the origin") {
  const Vec2 far{4e9, -7e9};
  Polygon ell{{0, 0}, {4, 0}, {4, 1}, {1, 1}, {1, 4}, {0, 4}};
  for (Vec2& vertex : ell) vertex += far;
  for (const double winding : {1.0, -1.0}) {
    CHECK(signed_area(ell) == Approx(7 * winding));
    CHECK(contains(ell, far + Vec2{0.5, 3}));
    CHECK_FALSE(contains(ell, far + Vec2{2, 2}));
    std::ranges::reverse(ell);
  }
}

TEST_CASE("the indexes find what a full scan finds") {
  Dice dice(3);
  for (const std::size_t count : {0, 1, 2, 37, 500}) {
    std::vector<Aabb> items(count);
    for (Aabb& item : items) item = around(any_point(dice, 100), dice.uniform(0, 10));
    const SpatialIndex index(items);
    const PointIndex point_index(items);
    for (int query = 0; query < 50; ++query) {
      const Aabb area = around(any_point(dice, 100), dice.uniform(0, 40));
      std::vector<std::size_t> expected;
      for (std::size_t i = 0; i < count; ++i) {
        if (overlaps(items[i], area)) expected.push_back(i);
      }
      std::vector<std::size_t> found;
      index.for_each_in(area, [&](std::size_t i) { found.push_back(i); });
      std::ranges::sort(found);
      REQUIRE(found == expected);

      const auto candidates = point_index.candidates(area.centre());
      for (const std::size_t i : expected) {
        if (contains(items[i], area.centre())) REQUIRE(std::ranges::binary_search(candidates, i));
      }
    }
  }
}

}  // namespace wreckon
