#include "lap_counter.hpp"

namespace wreckon::game::race {
namespace {

// A car this far off the road's edge still counts as following it.
constexpr double verge_m = 8;

const content::Path& circuit_in(const content::Map& map) { return map.paths[*map.circuit]; }

bool by_the_road(const content::Path& circuit, const content::PathPlace& place) {
  const content::PathPoint centre = circuit.at(place.distance_m);
  return place.offset_m < centre.left_m + verge_m && -place.offset_m < centre.right_m + verge_m;
}

/// `point`, moved to the repetition of the map in which the file gives `near`.
Vec2 as_drawn(const content::Map& map, Vec2 point, Vec2 near) {
  return point - map.terrain.shift_toward(near, point);
}

double laps_nearest(double laps, const content::Path& circuit, const content::PathPlace& place) {
  return laps + std::remainder(place.distance_m / circuit.length_m - laps, 1.0);
}

}  // namespace

void follow(const content::Map& map, const sim::Track& track, Odometer& odometer) {
  const content::Path& circuit = circuit_in(map);
  // Half a turn at a time, so that even on a tiny loop a step is well short of half a lap.
  constexpr std::size_t stride = sim::slices_per_turn / 2;
  Vec2 last = track.start.position;
  for (std::size_t slice = stride; slice <= sim::slices_per_turn; slice += stride) {
    const Vec2 position = track.poses[slice - 1].position;
    odometer.astray_m += distance(std::exchange(last, position), position);
    const content::PathPoint was = circuit.at(distance_in_lap_m(odometer, circuit));
    // The inside of a corner is shorter than its centre line, by up to about the road's width.
    const double window_m = odometer.astray_m + was.left_m + was.right_m;
    const content::PathPlace place =
        circuit.locate(as_drawn(map, position, was.position), was.distance_m, window_m);
    if (by_the_road(circuit, place)) odometer = {laps_nearest(odometer.laps, circuit, place)};
  }
}

Odometer find_car(const content::Map& map, const Pose& pose, double laps) {
  constexpr double near_laps = 0.08;
  const content::Path& circuit = circuit_in(map);
  const content::PathPoint expected = circuit.at(distance_in_lap_m({laps}, circuit));
  const Vec2 position = as_drawn(map, pose.position, expected.position);
  // Its own branch of a crossing is the one near where it was.
  content::PathPlace place =
      circuit.locate(position, expected.distance_m, near_laps * circuit.length_m);
  if (!by_the_road(circuit, place) || std::abs(place.offset_m) > verge_m) {
    const content::PathPlace anywhere = circuit.locate(position);
    const double along = dot(circuit.at(anywhere.distance_m).tangent, direction(pose.heading));
    if (!by_the_road(circuit, place) || along > 0.7) place = anywhere;
  }
  return {laps_nearest(laps, circuit, place)};
}

double time_at_line(const content::Map& map, const sim::Track& track) {
  const content::PathPoint line = circuit_in(map).at(0);
  const auto past_m = [&](const Pose& pose) {
    return dot(as_drawn(map, pose.position, line.position) - line.position, line.tangent);
  };
  double before_m = past_m(track.start);
  for (std::size_t slice = 0; slice < track.poses.size(); ++slice) {
    const double after_m = past_m(track.poses[slice]);
    if (before_m < 0 && after_m >= 0)
      return (slice + before_m / (before_m - after_m)) * sim::slice_s;
    before_m = after_m;
  }
  return 1;
}

}  // namespace wreckon::game::race
