#include "support/stranding.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "game/state.hpp"
#include "support/scene.hpp"
#include "wreckon/nav/fields.hpp"

namespace wreckon::test {
namespace stranding {
namespace {

constexpr Aabb lot{{-110, -80}, {110, 80}};
constexpr Vec2 road_radii{72, 44};
constexpr double road_width_m = 10;
constexpr int road_points = 32;
constexpr int clutter_tries = 260;
constexpr int wrecks = 3;

Vec2 road_point(double angle) {
  return {road_radii.x * std::cos(angle), road_radii.y * std::sin(angle)};
}

Pose pose_in(const Aabb& area, Dice& dice) {
  return {{dice.uniform(area.low.x, area.high.x), dice.uniform(area.low.y, area.high.y)},
          dice.uniform(-pi, pi)};
}

std::string points_text(std::span<const Vec2> points) {
  std::vector<std::string> texts;
  texts.reserve(points.size());
  for (const Vec2 point : points) texts.push_back(fmt::format("[{},{}]", point.x, point.y));
  return fmt::format("[{}]", fmt::join(texts, ","));
}

/// A U that fills `plot`, and is open at the back.
Polygon dead_end_in(const Box& plot, double wall_m) {
  const double x = plot.half_length;
  const double y = plot.half_width;
  Polygon outline{{-x, -y},
                  {x, -y},
                  {x, y},
                  {-x, y},
                  {-x, y - wall_m},
                  {x - wall_m, y - wall_m},
                  {x - wall_m, wall_m - y},
                  {-x, wall_m - y}};
  for (Vec2& vertex : outline) vertex = plot.centre + rotate(vertex, plot.facing);
  return outline;
}

Pose pose_for(const Clutter& clutter, Plight plight, const content::Chassis& chassis, Dice& dice) {
  const content::Map& map = clutter.atlas->map();
  Pose pose = pose_in(lot, dice);
  if (plight == Plight::wrong_way) {
    const content::PathPoint road = map.paths[0].at(dice.uniform(0, map.paths[0].length_m));
    pose = {road.position + left_of(road.tangent) * dice.uniform(-4, 4),
            heading_of(-road.tangent) + dice.uniform(-0.8, 0.8)};
  } else if (plight == Plight::dead_end) {
    pose = clutter.dead_ends[dice.below(clutter.dead_ends.size())];
    pose.position -= rotate({chassis.length_m / 2 + dice.uniform(0, 2), dice.uniform(-1, 1)},
                            direction(pose.heading));
    pose.heading += dice.uniform(-0.3, 0.3);
  } else if (plight == Plight::nose_to_wall) {
    const Vec2 step = direction(pose.heading) * 0.02;
    while (!map.terrain.blocks(sim::body_of(chassis, Pose{pose.position + step, pose.heading}))) {
      pose.position += step;
    }
  }
  return pose;
}

bool is_free(const game::Match& match, const sim::Car& car) {
  const content::Catalogue& catalogue = match.atlas()->catalogue();
  const Box body = sim::body_of(catalogue, car);
  const auto touches = [&](const sim::Car& other) {
    return other.id < car.id && overlaps(body.grown(2), sim::body_of(catalogue, other));
  };
  return !match.atlas()->map().terrain.blocks(body) &&
         std::ranges::none_of(match.world().cars, touches);
}

}  // namespace
}  // namespace stranding

Clutter::Clutter(std::uint64_t seed) {
  using stranding::road_point;
  Dice dice(seed);
  std::vector<Box> plots;
  std::vector<std::string> obstacles;
  const auto fits = [&](const Box& plot) {
    constexpr int checks = 200;
    for (int i = 0; i < checks; ++i) {
      if (distance(plot, road_point(2 * pi * i / checks)) < stranding::road_width_m / 2 + 1)
        return false;
    }
    return std::ranges::none_of(plots,
                                [&](const Box& other) { return separation(plot, other) < 3; });
  };
  for (int i = 0; i < stranding::clutter_tries; ++i) {
    const Pose place = stranding::pose_in(stranding::lot.grown(-8), dice);
    const std::array<Vec2, 4> halves{{{dice.uniform(5, 9), dice.uniform(2.2, 4.5)},
                                      {dice.uniform(3, 9), dice.uniform(3, 7)},
                                      {dice.uniform(5, 14), 0.2},
                                      {dice.uniform(0.3, 1.5), dice.uniform(0.3, 1.5)}}};
    const Box plot{place.position, direction(place.heading), halves[i % 4].x, halves[i % 4].y};
    if (!fits(plot)) continue;
    plots.push_back(plot);
    const auto corners = plot.corners();
    Polygon outline(corners.begin(), corners.end());
    if (i % 4 == 0) {
      constexpr double wall_m = 0.5;
      outline = stranding::dead_end_in(plot, wall_m);
      dead_ends.push_back({plot.centre + plot.facing * (plot.half_length - wall_m), place.heading});
    }
    obstacles.push_back(fmt::format(R"({{"polygon":{}}})", stranding::points_text(outline)));
  }
  std::vector<Vec2> road(stranding::road_points);
  for (std::size_t i = 0; i < road.size(); ++i) road[i] = road_point(2 * pi * i / road.size());
  const auto [low, high] = stranding::lot;
  atlas = atlas_from(fmt::format(
      R"({{"format":1,"bounds":[{},{},{},{}],"obstacles":[{}],
           "paths":{{"main":{{"loop":true,"width":{},"waypoints":{}}}}}}})",
      low.x, low.y, high.x, high.y, fmt::join(obstacles, ","), stranding::road_width_m,
      stranding::points_text(road)));
}

game::Match stranded(const Clutter& clutter, Plight plight, std::uint64_t seed) {
  const content::Catalogue& catalogue = clutter.atlas->catalogue();
  Dice dice(seed);
  const content::Chassis& chassis = catalogue.chassis[dice.below(catalogue.chassis.size())];
  game::Match match = game::Match::create(
      clutter.atlas,
      {.mode = game::Mode::race,
       .cars = 1 + stranding::wrecks,
       .drivers = {catalogue.drivers[dice.below(catalogue.drivers.size())].name},
       .chassis = {chassis.name},
       .armed = false},
      seed);
  game::State& state = match.state();
  sim::Car& car = state.world.cars.front();
  const auto leads_to_the_road = [&] {
    const nav::WayQuery query{car.position(), stranding::road_point(0), chassis.width_m / 2 + 0.1};
    return clutter.atlas->fields().whole_way(query).verdict == nav::Verdict::found;
  };
  do {
    car.motion = {stranding::pose_for(clutter, plight, chassis, dice)};
  } while (!stranding::is_free(match, car) || !leads_to_the_road());

  // Each wreck leaves a way past it, so that the car is not shut in after all.
  const double room_m = chassis.length_m / 2 + chassis.width_m + 1;
  for (sim::Car& wreck : std::span(state.world.cars).subspan(1)) {
    wreck.status = sim::Status::wrecked;
    do {
      wreck.motion = {stranding::pose_in(around(car.position(), 35), dice)};
    } while (!stranding::is_free(match, wreck) ||
             clutter.atlas->fields().clearance(wreck.position()) < room_m * dice.uniform(0.9, 1));
  }
  std::visit([&](auto& mode) { mode.adopt(state.context(*clutter.atlas)); }, state.mode);
  return match;
}

bool is_back_on_the_path(const game::Match& match) {
  const content::Path& path = match.atlas()->map().paths[0];
  const sim::Car& car = match.world().cars.front();
  const content::PathPlace place = path.locate(car.position());
  const Vec2 along = path.at(place.distance_m).tangent;
  return car.active() && std::abs(place.offset_m) <= stranding::road_width_m / 2 &&
         dot(direction(car.motion.pose.heading), along) > std::cos(pi / 6) &&
         dot(car.motion.velocity, along) >= 3;
}

}  // namespace wreckon::test
