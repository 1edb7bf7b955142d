#include "race.hpp"

#include <numeric>

#include "grid.hpp"
#include "marshals.hpp"

namespace wreckon::game {
namespace race {

/// Tells each of the `runners` how many cars it is following, whatever lap they are on.
static void count_trains(std::span<ai::Competitor> field, std::vector<std::size_t> runners,
                         double lap_m) {
  constexpr double long_gap_m = 100;
  if (runners.empty()) return;
  std::ranges::stable_sort(runners, std::greater{},
                           [&](std::size_t i) { return field[i].distance_m; });
  const int most = static_cast<int>(runners.size()) - 1;
  int train = 0;
  // Twice round, since a train may lie across the line.
  for (int round = 0; round < 2; ++round) {
    double ahead_m = field[runners.back()].distance_m + lap_m;
    for (const std::size_t i : runners) {
      const double gap_m = ahead_m - field[i].distance_m;
      field[i].train = train = gap_m < long_gap_m ? std::min(train + 1, most) : 0;
      ahead_m = field[i].distance_m;
    }
  }
}

}  // namespace race

std::optional<std::string> Race::objection_to(const content::Map& map) {
  if (map.circuit) return std::nullopt;
  return R"(it has no circuit (a path with "loop": true))";
}

Setup Race::complete(const content::Map& map, Setup setup) {
  constexpr int usual_cars = 8;
  // The limit lets a car finish that averages this, after some trouble at the start.
  constexpr double slowest_speed = 5;
  constexpr double spare_turns = 120;
  const double distance_m = (setup.laps + 1) * map.paths[*map.circuit].length_m;
  setup.cars = setup.cars.value_or(usual_cars);
  setup.turns = setup.turns.value_or(
      static_cast<int>(std::min<double>(spare_turns + distance_m / slowest_speed, most_turns)));
  return setup;
}

void Race::ready_weapons(const content::Catalogue& catalogue, sim::Car& car) {
  // Cars run nose to tail for minutes, so an arena's load would leave nobody to finish.
  constexpr double ammo_share = 0.25;
  constexpr int cold_turns = 15;
  for (sim::MountedWeapon& mounted : car.weapons) {
    mounted.ammo = static_cast<int>(std::ceil(ammo_share * catalogue.weapons[mounted.weapon].ammo));
    mounted.reload_turns = cold_turns;
  }
}

Race Race::open(const Table& table) {
  Race opened{.laps = table.setup.laps};
  for (const double from_line : race::form_grid(table)) opened.cards.push_back({{from_line}});
  for (sim::Car& car : table.world.cars) ready_weapons(table.catalogue(), car);
  opened.field.resize(opened.cards.size());
  opened.adopt(table);
  return opened;
}

sim::Move Race::drive(const ai::Situation& seen, ai::Navigator& navigator) const {
  return ai::drive_race(seen, field, navigator);
}

void Race::settle(const Table& table, sim::Outcome& outcome) {
  const double turn_began_s = table.turn - 1;
  constexpr double headway_m = 2;
  const double headway_laps = headway_m / table.map().paths[*table.map().circuit].length_m;
  std::vector<sim::Event> finishes;
  for (sim::Car& car : table.world.cars) {
    RaceCard& card = cards[car.id - 1];
    const sim::Track* track = outcome.track_of(car.id);
    if (track != nullptr) race::follow(table.map(), *track, card.odometer);
    if (card.odometer.laps > card.furthest_laps + headway_laps) {
      card.furthest_laps = card.odometer.laps;
      field[car.id - 1].stalled_turns = 0;
    } else if (car.drivable()) {
      ++field[car.id - 1].stalled_turns;
    }
    if (has_finished(card) || card.out_at_laps) continue;

    if (track != nullptr && card.odometer.laps >= card.laps_done + 1) {
      sim::Event event{.type = sim::EventType::lap,
                       .t = race::time_at_line(table.map(), *track),
                       .car = car.id,
                       .number = ++card.laps_done};
      event.seconds = turn_began_s + event.t - card.last_lap_ended_s;
      card.last_lap_ended_s = turn_began_s + event.t;
      outcome.events.push_back(event);
      if (has_finished(card)) {
        finishes.push_back({.type = sim::EventType::finish,
                            .t = event.t,
                            .car = car.id,
                            .seconds = card.last_lap_ended_s});
        if (car.active()) car.status = sim::Status::finished;
        continue;
      }
    }
    if (!car.active()) card.out_at_laps = card.odometer.laps;
  }
  rank(table.map());
  for (sim::Event& finish : finishes) {
    finish.number = field[*finish.car - 1].place;
    outcome.events.push_back(finish);
  }
  race::clear_blockages(table, field, outcome);
}

void Race::adopt(const Table& table) {
  for (const sim::Car& car : table.world.cars) {
    RaceCard& card = cards[car.id - 1];
    card.odometer = race::find_car(table.map(), car.motion.pose, card.odometer.laps);
    card.furthest_laps = card.odometer.laps;
  }
  rank(table.map());
}

/// Finishers by time, then runners by distance, then those that are out by how far they got.
void Race::rank(const content::Map& map) {
  std::vector<std::size_t> order(cards.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t i) {
    const RaceCard& card = cards[i];
    if (has_finished(card)) return std::tuple(0, card.last_lap_ended_s, i);
    return std::tuple(card.out_at_laps ? 2 : 1, -card.out_at_laps.value_or(card.odometer.laps), i);
  });
  int place = 0;
  for (const std::size_t i : order) {
    field[i].distance_m = race::distance_in_lap_m(cards[i].odometer, map.paths[*map.circuit]);
    field[i].place = ++place;
  }
  std::erase_if(order, [&](std::size_t i) { return cards[i].out_at_laps.has_value(); });
  race::count_trains(field, std::move(order), map.paths[*map.circuit].length_m);
}

Standing Race::standing(CarId car) const {
  return {.place = field[car - 1].place, .laps_done = cards[car - 1].laps_done};
}

Progress Race::progress() const { return {.laps = laps}; }

std::optional<Result> Race::verdict(const Table& table, bool out_of_turns) const {
  const bool running = std::ranges::any_of(table.world.cars, &sim::Car::active);
  const RaceCard& leader =
      cards[std::ranges::find(field, 1, &ai::Competitor::place) - field.begin()];
  // Once there is a winner, the others have as long again to finish.
  constexpr double least_grace_s = 300;
  const bool flagged =
      has_finished(leader) &&
      table.turn > leader.last_lap_ended_s + std::max(leader.last_lap_ended_s, least_grace_s);
  if (running && !out_of_turns && !flagged) return std::nullopt;
  Result result{.places = std::vector<CarId>(field.size())};
  for (const sim::Car& car : table.world.cars) result.places[field[car.id - 1].place - 1] = car.id;
  const bool all_out = leader.out_at_laps.has_value();
  result.reason = running && !flagged ? "turn_limit" : all_out ? "draw" : "finished";
  if (!all_out) result.winners = {result.places.front()};
  return result;
}

}  // namespace wreckon::game
