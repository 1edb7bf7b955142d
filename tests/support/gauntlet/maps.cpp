#include "maps.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "support/scene.hpp"

namespace wreckon::test::gauntlet {
namespace {

std::string point_text(Vec2 point) { return fmt::format("[{:.1f},{:.1f}]", point.x, point.y); }

std::string obstacle_text(const Box& box) {
  const auto [a, b, c, d] = box.corners();
  return fmt::format(R"({{"polygon":[{},{},{},{}]}})", point_text(a), point_text(b), point_text(c),
                     point_text(d));
}

/// Houses on a grid of streets, or trees at random, wherever they leave the road free.
std::vector<std::string> clutter_round(std::span<const content::PathPoint> road, Country country,
                                       double half_m, Dice& dice) {
  std::vector<Box> boxes;
  if (country == Country::town) {
    const double block_m = dice.uniform(24, 40);
    const Vec2 facing = direction(dice.uniform(0, pi));
    const int blocks = static_cast<int>(half_m / block_m);
    for (int i = 0; i < square(2 * blocks + 1); ++i) {
      const Vec2 cell(i % (2 * blocks + 1) - blocks, std::floor(i / (2.0 * blocks + 1)) - blocks);
      boxes.push_back({rotate(cell * block_m, facing), facing, block_m / 2 - dice.uniform(2.5, 7),
                       block_m / 2 - dice.uniform(2.5, 7)});
    }
  }
  const int trees =
      country == Country::forest ? static_cast<int>(square(half_m) / dice.uniform(60, 150)) : 0;
  for (int i = 0; i < trees; ++i) {
    const double size_m = dice.uniform(0.3, 1.2);
    boxes.push_back({{dice.uniform(-half_m, half_m), dice.uniform(-half_m, half_m)},
                     direction(i),
                     size_m,
                     size_m});
  }
  std::vector<std::string> texts;
  for (const Box& box : boxes) {
    const auto crowds = [&](const content::PathPoint& at) {
      return distance(box, at.position) < at.left_m + 1.5;
    };
    if (std::ranges::none_of(road, crowds)) texts.push_back(obstacle_text(box));
  }
  return texts;
}

}  // namespace

std::string map_of(Country country, std::uint64_t seed, double scale) {
  constexpr std::array grounds{"grass", "tarmac", "dirt", "sand"};
  Dice dice(seed, 0, 0, "gauntlet map");
  const std::size_t corners = 4 + dice.below(5);
  const double radius_m = dice.uniform(70, 170);
  const double sense = dice.chance(0.5) ? 1 : -1;
  std::vector<std::string> waypoints;
  std::vector<std::string> ice;
  for (std::size_t i = 0; i < corners; ++i) {
    const double bearing = sense * 2 * pi * (i + dice.uniform(-0.2, 0.2)) / corners;
    const Vec2 at = direction(bearing) * radius_m * dice.uniform(0.65, 1);
    waypoints.push_back(point_text(at * scale));
    if (country == Country::icy && dice.chance(0.5)) {
      ice.push_back(fmt::format(R"({{"surface":"ice","circle":[{:.0f},{:.0f},{:.0f}]}})", at.x,
                                at.y, dice.uniform(15, 70)));
    }
  }
  const double width_m = country == Country::narrow ? dice.uniform(6.5, 8) : dice.uniform(9, 16);
  const bool walls = country == Country::walled || country == Country::narrow ||
                     (country == Country::icy && dice.chance(0.5));
  const std::string road = fmt::format(
      R"("format":1,"paths":{{"main":{{"loop":true,"width":{:.1f},"walls":{},"smooth":{},"waypoints":[{}]}}}})",
      width_m, walls, dice.chance(0.5), fmt::join(waypoints, ","));
  const double half_m = 1.5 * radius_m + 20;
  // Nothing is built where a road that has moved used to be, in front of the cars.
  std::vector<content::PathPoint> free = atlas_from("{" + road + "}")->map().paths[0].centre;
  for (std::size_t i = 0, count = free.size(); i < count; ++i) {
    free.push_back({.position = free[i].position / scale, .left_m = free[i].left_m});
  }
  const auto clutter = clutter_round(free, country, half_m, dice);
  return fmt::format(
      R"({{{0},"ground":"{1}","bounds":[-{2:.0f},-{2:.0f},{2:.0f},{2:.0f}],"surfaces":[{3}],"obstacles":[{4}],
      "wilderness":{{"waves":{{"count":0}},"gangs":[{{"role":"trader","cars":3}},{{"role":"trader","cars":2,"escorts":1}},
                                                  {{"role":"trader","cars":1}},{{"role":"trader","cars":1}}]}}}})",
      road, grounds[dice.below(grounds.size())], half_m, fmt::join(ice, ","),
      fmt::join(clutter, ","));
}

}  // namespace wreckon::test::gauntlet
