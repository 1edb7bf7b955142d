#include "wreckon/ai/road.hpp"

namespace wreckon::ai::road {
namespace {

/// A car this far outside the road's edge is still on its journey.
constexpr double beside_road_m = 14;
/// At a dead end, a driver turns this far short of the end.
constexpr double turning_room_m = 14;

struct LegAt {
  std::size_t index = 0;
  double along_m = 0;
  double length_m = 0;
};

LegAt leg_at(const nav::RoadGraph& graph, const Journey& journey, double along_m) {
  for (std::size_t i = 0;; ++i) {
    const double leg_m = graph.length_m(journey.legs[i]);
    if (along_m <= leg_m || i + 1 == journey.legs.size()) {
      return {i, std::clamp(along_m, 0.0, leg_m), leg_m};
    }
    along_m -= leg_m;
  }
}

/// The curve that joins two legs, `past_m` after their junction, if it reaches that far.
std::optional<content::PathPoint> corner(const nav::RoadGraph& graph, const nav::Leg& in,
                                         const nav::Leg& out, double past_m) {
  constexpr double longest_m = 14;
  if (std::abs(past_m) >= longest_m) return std::nullopt;
  const content::PathPoint junction = graph.at({out});
  const content::PathPoint arrival = graph.at({in, graph.length_m(in)});
  // As long as it can be without leaving the tarmac on the inside of a right angle.
  const double reach_m = std::min({longest_m, junction.left_m + junction.right_m + 1,
                                   arrival.left_m + arrival.right_m + 1, graph.length_m(in) / 2,
                                   graph.length_m(out) / 2});
  if (std::abs(past_m) >= reach_m) return std::nullopt;

  const content::PathPoint from = graph.at({in, graph.length_m(in) - reach_m});
  const content::PathPoint to = graph.at({out, reach_m});
  const double t = (past_m / reach_m + 1) / 2;
  const Vec2 first = lerp(from.position, junction.position, t);
  const Vec2 second = lerp(junction.position, to.position, t);
  return content::PathPoint{lerp(first, second, t), unit(second - first),
                            std::lerp(from.left_m, to.left_m, t),
                            std::lerp(from.right_m, to.right_m, t)};
}

}  // namespace

Journey journey_from(const nav::RoadPlace& place) { return {{place.leg}, place.along_m}; }

double length_m(const nav::RoadGraph& graph, const Journey& journey) {
  double total_m = 0;
  for (const nav::Leg& leg : journey.legs) total_m += graph.length_m(leg);
  return total_m;
}

Journey reversed(const nav::RoadGraph& graph, const Journey& journey) {
  Journey back{journey.legs, length_m(graph, journey) - journey.along_m};
  std::ranges::transform(journey.legs, back.legs.rbegin(), &nav::Leg::reversed);
  return back;
}

nav::RoadPlace place_at(const nav::RoadGraph& graph, const Journey& journey, double along_m) {
  const LegAt at = leg_at(graph, journey, along_m);
  return {journey.legs[at.index], at.along_m};
}

content::PathPoint section_at(const nav::RoadGraph& graph, const Journey& journey, double along_m) {
  const auto& legs = journey.legs;
  const auto [i, on_leg_m, leg_m] = leg_at(graph, journey, along_m);
  std::optional<content::PathPoint> rounded;
  if (i > 0) rounded = corner(graph, legs[i - 1], legs[i], on_leg_m);
  if (!rounded && i + 1 < legs.size())
    rounded = corner(graph, legs[i], legs[i + 1], on_leg_m - leg_m);
  return rounded ? *rounded : graph.at({legs[i], on_leg_m});
}

std::optional<double> locate(const nav::RoadGraph& graph, const Journey& journey, Vec2 point,
                             double near_m, double window_m) {
  std::optional<double> found_m;
  double least_gap_m = infinity;
  double start_m = 0;
  for (const nav::Leg& leg : journey.legs) {
    const double leg_m = graph.length_m(leg);
    const double low_m = std::max(near_m - window_m - start_m, 0.0);
    const double high_m = std::min(near_m + window_m - start_m, leg_m);
    if (low_m <= high_m) {
      const double on_leg_m =
          graph.locate_on(leg, point, (low_m + high_m) / 2, (high_m - low_m) / 2);
      const content::PathPoint section = graph.at({leg, on_leg_m});
      const double gap_m = distance(section.position, point);
      if (gap_m <
          std::min(least_gap_m, std::max(section.left_m, section.right_m) + beside_road_m)) {
        least_gap_m = gap_m;
        found_m = start_m + on_leg_m;
      }
    }
    start_m += leg_m;
  }
  if (!found_m) return std::nullopt;
  // One step along the tangent allows for rounded corners, and for being past an end.
  const content::PathPoint section = section_at(graph, journey, *found_m);
  return std::clamp(*found_m, 0.0, start_m) + dot(point - section.position, section.tangent);
}

std::optional<double> passes(const nav::RoadGraph& graph, const Journey& journey,
                             const nav::RoadPlace& place) {
  constexpr double overshoot_m = 30;
  double start_m = 0;
  for (const nav::Leg& leg : journey.legs) {
    for (const nav::RoadPlace& either : {place, graph.reversed(place)}) {
      const double along_m = start_m + either.along_m;
      if (either.leg == leg && along_m > journey.along_m - overshoot_m) return along_m;
    }
    start_m += graph.length_m(leg);
  }
  return std::nullopt;
}

void extend(const nav::RoadGraph& graph, Journey& journey, double ahead_m, const Chooser& choose) {
  while (length_m(graph, journey) < journey.along_m + ahead_m) {
    const std::vector<nav::Leg> exits = graph.exits_after(journey.legs.back());
    if (exits.empty()) return;
    journey.legs.push_back(exits.size() == 1 ? exits.front() : choose(exits));
  }
}

void extend_back(const nav::RoadGraph& graph, Journey& journey, double behind_m) {
  while (journey.along_m < behind_m) {
    const std::vector<nav::Leg> ways = graph.exits_after(journey.legs.front().reversed());
    if (ways.empty()) return;
    journey.legs.insert(journey.legs.begin(), ways.front().reversed());
    journey.along_m += graph.length_m(ways.front());
  }
}

double horizon_m(double speed) {
  constexpr double standing_m = 50;
  constexpr double seconds = 2;
  constexpr double gentle_braking = 4;
  return standing_m + seconds * speed + square(speed) / (2 * gentle_braking);
}

bool keep_track(const nav::RoadGraph& graph, Journey& journey, const sim::SeenCar& car,
                double behind_m) {
  constexpr double slack_m = 20;
  const double speed = car.speed();
  auto along_m = locate(graph, journey, car.position(), journey.along_m, speed + slack_m);
  if (!along_m) {
    // A car that is across country keeps its journey while that is still the nearest road.
    const nav::RoadPlace nearest = graph.locate(car.position(), direction(car.motion.pose.heading));
    along_m = passes(graph, journey, nearest);
    if (!along_m) {
      journey = journey_from(nearest);
      return true;
    }
  }
  journey.along_m = *along_m;
  while (journey.legs.size() > 1 &&
         journey.along_m - graph.length_m(journey.legs.front()) > behind_m + slack_m) {
    journey.along_m -= graph.length_m(journey.legs.front());
    journey.legs.erase(journey.legs.begin());
  }
  const nav::Leg last = journey.legs.back();
  const double left_m = length_m(graph, journey) - journey.along_m;
  if (left_m < std::min(turning_room_m + speed, graph.length_m(last) / 2) &&
      graph.exits_after(last).empty()) {
    journey = journey_from({last.reversed(), left_m});
  }
  return false;
}

}  // namespace wreckon::ai::road
