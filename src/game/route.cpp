#include "route.hpp"

namespace wreckon::game {

static bool was_attacked(const sim::World& world, const sim::Car& car,
                         std::span<const sim::Event> events) {
  const auto is_enemy = [&](std::optional<CarId> id) {
    const sim::Car* other = id ? world.find(*id) : nullptr;
    return other != nullptr && other->team != car.team && other->drivable();
  };
  return std::ranges::any_of(events, [&](const sim::Event& event) {
    if (event.type == sim::EventType::impact) {
      return (event.car == car.id && is_enemy(event.other)) ||
             (event.other == car.id && is_enemy(event.car));
    }
    return (event.type == sim::EventType::shot || event.type == sim::EventType::hit) &&
           event.other == car.id;
  });
}

static std::vector<Vec2> points_after(const PlayerOrders& orders, const ai::Navigator& navigator,
                                      const RouteStatus& route) {
  if (orders.via.empty()) return navigator.via;
  std::vector<Vec2> points = orders.append && !route.ended ? navigator.via : std::vector<Vec2>{};
  points.insert(points.end(), orders.via.begin(), orders.via.end());
  return points;
}

void take_route(const PlayerOrders& orders, ai::Navigator& navigator, RouteStatus& route) {
  if (orders.move) {
    navigator = {};
    route = {};
    return;
  }
  std::vector<Vec2> points = points_after(orders, navigator, route);
  // A client may repeat its points each turn, or add to them, without losing the way to the first.
  if (points != navigator.via) {
    if (navigator.via.size() < 2 || points.front() != navigator.via.front()) navigator = {};
    navigator.via = std::move(points);
    route.ended = false;
  }
  if (!orders.via.empty() && !orders.append) route.wait.clear();
  if (orders.wait && !navigator.via.empty()) route.wait = *orders.wait;
}

void review_route(const sim::World& world, const sim::Car& car, int dropped,
                  ai::Navigator& navigator, RouteStatus& route, sim::Outcome& outcome) {
  // The points are the player's secret, so the event says only where the car is.
  const auto tell = [&](std::string reason) {
    outcome.events.push_back({.type = sim::EventType::route,
                              .t = 1,
                              .car = car.id,
                              .at = car.position(),
                              .reason = std::move(reason)});
  };
  if (!car.active()) return;
  route.attacked = was_attacked(world, car, outcome.events);
  if (route.attacked && route.waits_for(Wait::attack)) tell("attacked");
  for (int i = 0; i < dropped; ++i) tell("unreachable");
  if (route.ended || navigator.via_end == ai::ViaEnd::not_yet) return;

  tell(navigator.via_end == ai::ViaEnd::arrived ? "arrived" : "unreachable");
  route.ended = true;
  if (route.waits_for(Wait::arrival)) {
    navigator = {};
    route = {};
  }
}

}  // namespace wreckon::game
