#include "state.hpp"

#include <algorithm>

#include "wreckon/sim/objects.hpp"

namespace wreckon::protocol::wire {
namespace {

Id seat_id(std::size_t seat) { return static_cast<std::uint32_t>(seat + 1); }

template <class Ids>
Ids those_in(const sim::World& world, std::span<const CarId> cars) {
  Ids present;
  for (const CarId car : cars) {
    if (world.find(car) != nullptr) present.emplace_back(car);
  }
  return present;
}

Car car_of(const game::Match& match, const sim::SeenCar& car) {
  using enum content::Side;
  const content::Catalogue& catalogue = match.atlas()->catalogue();
  const game::Standing standing = match.standing(car.id);
  Car shown{.x = car.position().x,
            .y = car.position().y,
            .heading = car.motion.pose.heading,
            .vx = car.motion.velocity.x,
            .vy = car.motion.velocity.y,
            .status = car.status,
            .team = match.team_name(car.team),
            .chassis = catalogue.chassis[car.chassis].name,
            .tyres = catalogue.tyres[car.tyres].name,
            .driver = catalogue.drivers[car.driver].name,
            .armour = {car.armour[front], car.armour[left], car.armour[rear], car.armour[right]},
            .health = {car.health.engine, car.health.tyres, car.health.driver},
            .place = standing.place,
            .laps_done = standing.laps_done,
            .next_checkpoint = standing.next_checkpoint,
            .gap_m = standing.gap_m,
            .role = standing.role,
            .leader = standing.leader,
            .cargo_sold = standing.cargo_sold};
  if (car.burning_turns > 0) shown.burning = car.burning_turns;
  for (std::size_t i = 0; i < car.weapons.size(); ++i) {
    shown.weapons.push_back({catalogue.weapons[car.weapons[i].weapon].name, car.weapons[i].mount});
  }
  return shown;
}

Object object_of(const game::Match& match, const sim::Object& object) {
  const auto if_present = [&](std::optional<CarId> car) {
    return car && match.world().find(*car) != nullptr ? std::optional<Id>(*car) : std::nullopt;
  };
  Object shown{.kind = object.kind,
               .x = object.position.x,
               .y = object.position.y,
               .radius = object.radius_m,
               .effects = content::effect_names(object.effects),
               .owner = if_present(object.owner),
               .carrier = if_present(object.carrier)};
  if (object.weapon) shown.weapon = match.atlas()->catalogue().weapons[*object.weapon].name;
  if (object.team) shown.team = match.team_name(*object.team);
  return shown;
}

void add_objects(const game::Match& match, Scene& scene) {
  scene.objects.items.reserve(match.world().objects.size());
  for (const sim::Object& object : match.world().objects) {
    Object shown = object_of(match, object);
    if (shown.weapon && sim::is_hazard(object)) {
      scene.hazards.add(object.id, {content::nearest_kind(object.effects), *shown.weapon, shown.x,
                                    shown.y, shown.radius, shown.owner});
    }
    scene.objects.add(object.id, std::move(shown));
  }
}

Keyed<Keyed<Point>> trails_of(std::span<const sim::Trail> trails) {
  Keyed<Keyed<Point>> shown;
  for (const sim::Trail& trail : trails) {
    Keyed<Point> numbered;
    numbered.items.reserve(trail.points.size());
    for (std::uint32_t i = 0; i < trail.points.size(); ++i) numbered.add(i, point(trail.points[i]));
    shown.add(trail.car, std::move(numbered));
  }
  std::ranges::sort(shown.items, {}, [](const auto& trail) { return trail.first; });
  return shown;
}

Keyed<Seat> seats_of(const game::Match& match, std::span<const Occupant> occupants) {
  const std::span<const game::Seat> seats = match.seats();
  const sim::World& world = match.world();
  Keyed<Seat> shown;
  shown.items.reserve(seats.size());
  for (std::size_t i = 0; i < seats.size(); ++i) {
    Seat seat{.cars = those_in<Few<Id>>(world, seats[i].cars), .ai = seats[i].given_to_ai};
    if (i < occupants.size() && !occupants[i].player.empty()) {
      seat.player = occupants[i].player;
      seat.name = occupants[i].name;
      seat.connected = occupants[i].connected;
      seat.left = if_true(occupants[i].left);
      seat.resigned = if_true(occupants[i].resigned);
      seat.reserved = if_true(occupants[i].reserved);
    }
    if (match.phase() == game::Phase::waiting) {
      seat.team = match.team_name(world.find(seats[i].cars.front())->team);
      seat.loadout_rules = match.loadout_rules(i);
    }
    shown.add(seat_id(i), std::move(seat));
  }
  return shown;
}

Keyed<Thousandths, Name> scores_of(const game::Match& match, std::span<const double> scores) {
  Keyed<Thousandths, Name> shown;
  for (const TeamId team : match.teams())
    shown.add({match.team_name(team)}, team <= scores.size() ? scores[team - 1] : 0);
  std::ranges::sort(shown.items, {}, [](const auto& score) -> const Name& { return score.first; });
  return shown;
}

Progress progress_of(const game::Progress& progress) {
  Progress shown{.laps = progress.laps, .wave = progress.wave, .waves = progress.waves};
  if (progress.destination) shown.destination = point(*progress.destination);
  return shown;
}

}  // namespace

Scene scene_of(const game::Match& match, std::span<const Occupant> occupants, bool seed_is_public) {
  const nav::Atlas& atlas = *match.atlas();
  const sim::World& world = match.world();
  const game::Progress progress = match.progress();
  Scene scene{.phase = match.phase(),
              .mode = match.setup().mode,
              .map = {atlas.map().name, atlas.map().version},
              .rules = {.turns = match.setup().turns,
                        .damage = match.rules().damage,
                        .budget = match.setup().budget.value_or(atlas.catalogue().budget),
                        .sight_m = match.rules().sight_m},
              .progress = progress_of(progress),
              .seats = seats_of(match, occupants),
              .trails = trails_of(world.trails)};
  scene.objective = match.objective();
  if (!progress.text.empty()) scene.text = progress.text;
  if (progress.scores) scene.scores = scores_of(match, *progress.scores);
  if (seed_is_public) scene.rules.seed = match.seed();
  scene.cars.items.reserve(world.cars.size());
  for (const sim::Car& car : world.cars) scene.cars.add(car.id, car_of(match, car));
  add_objects(match, scene);
  if (const auto& result = match.result()) {
    scene.result = {result->reason, those_in<std::vector<Id>>(world, result->winners),
                    those_in<std::vector<Id>>(world, result->places), result->error};
  }
  return scene;
}

You you_of(const game::Match& match, std::size_t seat) {
  You you{.seat = seat_id(seat)};
  for (const CarId id : match.seats()[seat].cars) {
    you.cars.emplace_back(id);
    const sim::Car* car = match.world().find(id);
    if (car == nullptr) continue;
    Keyed<Weapon> weapons;
    weapons.items.reserve(car->weapons.size());
    for (std::uint32_t i = 0; i < car->weapons.size(); ++i) {
      const sim::MountedWeapon& mounted = car->weapons[i];
      weapons.add(i, {mounted.ammo, mounted.reload_turns, mounted.health});
    }
    you.weapons.add(id, std::move(weapons));
    if (const auto via = match.via(id); !via.empty()) you.via.add(id, points(via));
    if (const auto waits = match.waits(id); !waits.empty()) {
      you.routes.add(id, {{waits.begin(), waits.end()}, match.awaits(id)});
    }
  }
  return you;
}

}  // namespace wreckon::protocol::wire
