#include "animation.hpp"

namespace wreckon::protocol {
namespace wire {

struct Event {
  sim::EventType type = sim::EventType::shot;
  Hundredths t;
  std::optional<Id> car;
  std::optional<Id> other;
  std::optional<Point> at;
  std::optional<Point> to;
  std::optional<std::string_view> weapon;
  std::optional<Id> object;
  std::optional<Id> hazard;  ///< the same id, if a weapon left the object
  std::optional<content::Side> side;
  std::optional<Thousandths> chance;
  std::optional<Tenths> damage;
  std::optional<Tenths> other_damage;
  std::optional<Tenths> speed;
  std::optional<Thousandths> seconds;
  std::optional<int> number;
  std::optional<std::string_view> reason;
  std::optional<Hundredths> radius;
  std::optional<std::string_view> name;
  std::optional<Verbatim> data;
};
BOOST_DESCRIBE_STRUCT(Event, (),
                      (type, t, car, other, at, to, weapon, object, hazard, side, chance, damage,
                       other_damage, speed, seconds, number, reason, radius, name, data))

static_assert(boost::pfr::tuple_size_v<Event> == boost::pfr::tuple_size_v<sim::Event> + 1,
              "clients get every member of an event, and `hazard`");

}  // namespace wire

namespace {

wire::Event event_of(const sim::Event& event, const content::Catalogue& catalogue) {
  wire::Event shown{.type = event.type,
                    .t = event.t,
                    .car = event.car,
                    .other = event.other,
                    .object = event.object,
                    .hazard = event.weapon ? event.object : std::nullopt,
                    .side = event.side,
                    .chance = event.chance,
                    .damage = event.damage,
                    .other_damage = event.other_damage,
                    .speed = event.speed,
                    .seconds = event.seconds,
                    .number = event.number,
                    .reason = event.reason,
                    .radius = event.radius};
  shown.name = event.name;
  if (event.data) shown.data = wire::Verbatim{*event.data};
  if (event.at) shown.at = wire::point(*event.at);
  if (event.to) shown.to = wire::point(*event.to);
  if (event.weapon) shown.weapon = catalogue.weapons[*event.weapon].name;
  return shown;
}

bool had_car_at(const wire::Scene& scene, wire::Id id, const wire::Placing& placing) {
  const wire::Car* car = scene.cars.find(id);
  return car != nullptr && car->placing() == placing;
}

/// Null also for a car that was lifted from the end of its track and put down elsewhere.
const sim::Track* track_leading_to(const wire::Car& car, wire::Id id, const sim::Outcome& outcome) {
  const sim::Track* track = outcome.track_of(id.number);
  const bool leads =
      track != nullptr && wire::point(track->poses.back().position) == wire::Point{car.x, car.y};
  return leads ? track : nullptr;
}

}  // namespace

Steps steps_of(const sim::Track& track) {
  Steps steps;
  auto* step = steps.data();
  wire::Placing from = wire::placing(track.start);
  for (const Pose& pose : track.poses) {
    const wire::Placing to = wire::placing(pose);
    *step++ = to.x.units - from.x.units;
    *step++ = to.y.units - from.y.units;
    *step++ = to.heading.units - from.heading.units;
    from = to;
  }
  return steps;
}

void write_animation(JsonWriter& out, const wire::Scene& before, const wire::Scene& after,
                     const sim::Outcome& outcome, const content::Catalogue& catalogue) {
  wire::Keyed<wire::Placing> starts;
  out.key("tracks");
  out.open('{');
  for (const auto& [id, car] : after.cars.items) {
    const sim::Track* track = track_leading_to(car, id, outcome);
    if (track != nullptr) out.member(id, steps_of(*track));
    const wire::Placing start = track != nullptr ? wire::placing(track->start) : car.placing();
    if (!had_car_at(before, id, start)) starts.add(id, start);
  }
  out.close('}');
  if (!starts.items.empty()) out.member("starts", starts);

  out.key("events");
  out.open('[');
  for (const sim::Event& event : outcome.events) out.value(event_of(event, catalogue));
  out.close(']');
}

}  // namespace wreckon::protocol
