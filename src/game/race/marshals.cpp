#include "marshals.hpp"

namespace wreckon::game::race {
namespace {

constexpr int patience_turns = 8;
constexpr double blocking_range_m = 20;
constexpr double off_road_m = 1;
constexpr int places_tried = 12;

/// A free place beside the road, near `distance_m`.
std::optional<Pose> lay_by(const Table& table, const sim::Car& wreck, double distance_m) {
  const content::Path& circuit = table.map().paths[*table.map().circuit];
  const content::Terrain& terrain = table.map().terrain;
  const content::Chassis& chassis = table.catalogue().chassis[wreck.chassis];
  const double out_m = chassis.width_m / 2 + off_road_m;
  for (int tried = 0; tried < places_tried; ++tried) {
    const content::PathPoint road = circuit.at(distance_m + tried * chassis.length_m);
    for (const double offset_m : {road.left_m + out_m, -road.right_m - out_m}) {
      const Vec2 drawn = road.beside(offset_m);
      const Pose pose{drawn + terrain.shift_toward(drawn, wreck.position()),
                      heading_of(road.tangent)};
      const Box body = sim::body_of(chassis, pose);
      const bool nearer_another_stretch =
          std::abs(circuit.locate(drawn).offset_m) < std::abs(offset_m) - off_road_m;
      const auto taken_by = [&](const sim::Car& car) {
        return overlaps(body, sim::body_of(table.catalogue(), car));
      };
      if (!nearer_another_stretch && !terrain.blocks(body) &&
          std::ranges::none_of(table.world.cars, taken_by))
        return pose;
    }
  }
  return std::nullopt;
}

bool is_on_road(const content::Map& map, const sim::Car& car, double distance_m) {
  const content::PathPoint road = map.paths[*map.circuit].at(distance_m);
  const Vec2 centre = road.position + map.terrain.shift_toward(road.position, car.position());
  const double offset_m = cross(road.tangent, car.position() - centre);
  return offset_m < road.left_m + off_road_m && -offset_m < road.right_m + off_road_m;
}

}  // namespace

void clear_blockages(const Table& table, std::span<const ai::Competitor> field,
                     sim::Outcome& outcome) {
  for (const sim::Car& runner : table.world.cars) {
    const int stalled_turns = field[runner.id - 1].stalled_turns;
    if (!runner.active() || stalled_turns < patience_turns || stalled_turns % 2 != 0) continue;
    sim::Car* nearest = nullptr;
    double nearest_m = blocking_range_m;
    for (sim::Car& car : table.world.cars) {
      if (car.drivable()) continue;
      const double apart_m = distance(car.position(), runner.position());
      if (apart_m < nearest_m && is_on_road(table.map(), car, field[car.id - 1].distance_m)) {
        nearest = &car;
        nearest_m = apart_m;
      }
    }
    if (nearest == nullptr) continue;
    const auto pose = lay_by(table, *nearest, field[nearest->id - 1].distance_m);
    if (!pose) continue;
    outcome.events.push_back({.type = sim::EventType::moved,
                              .t = 1,
                              .car = nearest->id,
                              .at = nearest->position(),
                              .to = pose->position,
                              .reason = "towed"});
    std::erase_if(outcome.tracks,
                  [&](const sim::Track& track) { return track.car == nearest->id; });
    nearest->motion = {.pose = *pose};
    return;
  }
}

}  // namespace wreckon::game::race
