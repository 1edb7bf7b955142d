#include "entrance.hpp"

#include "placement.hpp"

namespace wreckon::game::wild {
namespace {

namespace road = ai::road;

/// A gang appears this far beyond sight.
constexpr double hidden_margin_m = 15;
constexpr int entrance_tries = 8;

/// A route that leads to `prey`, with its place, and a column behind that, just out of every
/// traveller's sight. The road ahead of the prey is tried first.
std::optional<road::Journey> road_entrance(const MatchContext& context,
                                           const Population& population, const sim::Car& prey,
                                           std::size_t cars, Dice& dice) {
  constexpr double step_m = 5;
  const nav::RoadGraph& graph = context.atlas.roads();
  const double hidden_m = *context.rules.sight_m + hidden_margin_m;
  const double depth_m = ai::gang::column_length_m(cars);
  const nav::RoadPlace start = graph.locate(prey.position(), direction(prey.motion.pose.heading));

  for (int attempt = 0; attempt < entrance_tries; ++attempt) {
    road::Journey out =
        road::journey_from(attempt < entrance_tries / 2 ? start : graph.reversed(start));
    road::extend(graph, out, 4 * hidden_m + depth_m, [&](std::span<const nav::Leg> exits) {
      return road::choose_branch(graph, exits, {}, dice);
    });
    const int steps = static_cast<int>((road::length_m(graph, out) - out.along_m) / step_m);
    const double from_m = out.along_m;
    for (int i = 0; i <= steps; ++i) {
      const double along_m = from_m + i * step_m;
      const Vec2 position = road::section_at(graph, out, along_m).position;
      if (distance_to_travellers(context, population, position) < hidden_m) {
        out.along_m = along_m + step_m;
      } else if (along_m - out.along_m >= depth_m) {
        return road::reversed(graph, out);
      }
    }
  }
  return std::nullopt;
}

/// For prey that is out of sight of any road: a column that faces it across open ground.
std::vector<Pose> country_entrance(const MatchContext& context, const Population& population,
                                   const sim::Car& prey, const sim::Car& pirate, std::size_t cars) {
  const double hidden_m = *context.rules.sight_m + hidden_margin_m;
  for (int attempt = 0; attempt < entrance_tries; ++attempt) {
    const double bearing = prey.motion.pose.heading + 2 * pi * attempt / entrance_tries;
    std::vector<Pose> column;
    while (column.size() < cars) {
      const double away_m = hidden_m + ai::gang::column_length_m(column.size() + 1);
      const Pose pose{prey.position() + direction(bearing) * away_m, wrap_angle(bearing + pi)};
      if (!has_ground(context, pirate, pose, WallGap::needed) ||
          distance_to_travellers(context, population, pose.position) <= *context.rules.sight_m) {
        break;
      }
      column.push_back(pose);
    }
    if (column.size() == cars) return column;
  }
  return {};
}

}  // namespace

std::vector<Pose> entrance_for(const MatchContext& context, const Population& population,
                               const sim::Car& prey, const sim::Car& pirate, std::size_t cars,
                               ai::gang::Gang& gang) {
  const nav::RoadGraph& graph = context.atlas.roads();
  const double off_road_m =
      distance(graph.at(graph.locate(prey.position())).position, prey.position());
  std::vector<Pose> poses;
  if (off_road_m > *context.rules.sight_m)
    poses = country_entrance(context, population, prey, pirate, cars);
  if (!poses.empty()) {
    gang.activity = Activity::visit;
    return poses;
  }
  Dice dice(context.seed, context.turn, 0, "wave");
  gang.route = road_entrance(context, population, prey, cars, dice).value_or(road::Journey{});
  while (!gang.route.legs.empty() && poses.size() < cars) {
    poses.push_back(ai::gang::slot_pose(context.atlas, gang, poses.size(), gang.route.along_m));
  }
  return poses;
}

}  // namespace wreckon::game::wild
