#include "car_events.hpp"

namespace wreckon::game {

void retire_car(sim::Car& car, std::string reason, sim::Outcome& outcome) {
  car.status = sim::Status::retired;
  outcome.events.push_back({.type = sim::EventType::retire,
                            .t = 1,
                            .car = car.id,
                            .at = car.position(),
                            .reason = std::move(reason)});
}

void move_car(sim::Car& car, const Pose& pose, std::optional<std::string> reason,
              sim::Outcome& outcome) {
  outcome.events.push_back({.type = sim::EventType::moved,
                            .t = 1,
                            .car = car.id,
                            .at = car.position(),
                            .to = pose.position,
                            .reason = std::move(reason)});
  // Its track now ends somewhere that it is not.
  std::erase_if(outcome.tracks, [&](const sim::Track& track) { return track.car == car.id; });
  car.motion = {.pose = pose};
}

}  // namespace wreckon::game
