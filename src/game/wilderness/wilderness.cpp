#include "wilderness.hpp"

#include <utility>

#include "dormancy.hpp"
#include "initial_spawn.hpp"
#include "station_visits.hpp"
#include "wreckon/ai/pilot.hpp"

namespace wreckon::game {
namespace wild {
namespace {

/// What the mode takes from the map, whenever that changes.
void load_rules(const MatchContext& context, Wilderness& mode) {
  const content::Wilderness& wilderness = context.map().wilderness;
  context.rules.sight_m = wilderness.sight_m;

  mode.destination.reset();
  if (wilderness.destination) mode.destination = wilderness.destination->position;
}

bool came_within(const sim::Car& car, const sim::Track* track, const content::Destination& goal) {
  if (track == nullptr) return distance(car.position(), goal.position) <= goal.radius_m;
  Vec2 from = track->start.position;
  return std::ranges::any_of(track->poses, [&](const Pose& pose) {
    const Segment slice{std::exchange(from, pose.position), pose.position};
    return distance(slice, goal.position) <= goal.radius_m;
  });
}

void record_arrivals(const MatchContext& context, Wilderness& mode, sim::Outcome& outcome) {
  const auto& goal = context.map().wilderness.destination;
  if (!goal) return;
  for (sim::Car& car : mode.population.travellers_in(context)) {
    if (!car.active() || !came_within(car, outcome.track_of(car.id), *goal)) continue;
    car.status = sim::Status::finished;
    mode.arrivals.push_back(car.id);
    outcome.events.push_back({.type = sim::EventType::finish,
                              .t = 1,
                              .car = car.id,
                              .at = car.position(),
                              .number = static_cast<int>(mode.arrivals.size())});
  }
}

}  // namespace
}  // namespace wild

std::optional<std::string> Wilderness::objection_to(const nav::Atlas& atlas) {
  if (atlas.map().paths.empty()) return "it has no paths to serve as roads";
  return std::nullopt;
}

std::optional<std::string> Wilderness::objection_to_change(const nav::Atlas& atlas,
                                                           const Setup& setup) {
  return wild::objection_to_waves(atlas.map(), atlas.catalogue(), setup);
}

Setup Wilderness::complete(const nav::Atlas& atlas, Setup setup) {
  const content::Map& map = atlas.map();
  constexpr int least_turns = 1000;
  constexpr double slow_progress = 4;
  if (!setup.cars) setup.cars = wild::usual_cars(map, setup);
  if (!setup.turns) {
    const auto& goal = map.wilderness.destination;
    const double trip_m = goal ? distance(goal->position, map.extent.centre()) : 0;
    setup.turns =
        std::max({least_turns, wild::longest_waves_turns(map),
                  static_cast<int>(std::min<double>(trip_m / slow_progress, most_turns))});
  }
  return setup;
}

Wilderness Wilderness::open(const MatchContext& context) {
  Wilderness mode;
  wild::load_rules(context, mode);
  mode.population = wild::spawn_population(context);
  wild::load_waves(context, mode.director, mode.population);
  wild::plan_gangs(context, mode.population);
  sim::Outcome unused;
  wild::update_dormancy(context, mode.population, unused);
  wild::wake_the_obstructed(context, mode.population);
  return mode;
}

sim::Move Wilderness::drive(const ai::Situation& seen, ai::Navigator& navigator) {
  wild::Band* band = population.band_of(seen.self.id);
  if (band != nullptr) return ai::gang::drive(seen, navigator, band->gang);
  seen.explain("wait", [] { return "it has arrived"; });
  return ai::halt(seen);
}

void Wilderness::settle(const MatchContext& context, sim::Outcome& outcome) {
  wild::move_dormant_gangs(context, population, outcome);
  wild::record_arrivals(context, *this, outcome);
  wild::drop_fallen(context, population, outcome);
  wild::run_stations(context, population, outcome);
  wild::run_waves(context, director, population, outcome);
  wild::clear_away(context, population, outcome);
  wild::update_dormancy(context, population, outcome);
  wild::plan_gangs(context, population);
  wild::wake_the_obstructed(context, population);
}

void Wilderness::adopt(const MatchContext& context) {
  wild::load_rules(context, *this);
  wild::load_waves(context, director, population);
  sim::Outcome unused;
  wild::drop_fallen(context, population, unused);
  for (wild::Band& band : population.bands) {
    wild::wake(context, band);
    ai::gang::forget_roads(context.atlas, band.gang);
  }
  wild::plan_gangs(context, population);
}

Standing Wilderness::standing(CarId car) const {
  const wild::Resident& resident = population.resident(car);
  const wild::Band* band = population.band_of(car);
  Standing standing{.role = name_of(resident.part)};
  if (const auto arrival = std::ranges::find(arrivals, car); arrival != arrivals.end()) {
    standing.place = static_cast<int>(arrival - arrivals.begin()) + 1;
  }
  if (band != nullptr && band->gang.members.size() > 1 && band->gang.members.front().car == car) {
    standing.leader = true;
  }
  if (resident.cargo_sold > 0) standing.cargo_sold = resident.cargo_sold;
  return standing;
}

Progress Wilderness::progress() const {
  Progress progress{.destination = destination};
  if (director.waves > 0 && population.travellers > 0) {
    progress.wave = director.wave;
    progress.waves = director.waves;
  }
  return progress;
}

std::optional<Result> Wilderness::verdict(const MatchContext& context, bool out_of_turns) const {
  const std::span<const sim::Car> travellers = population.travellers_in(context);
  const bool all_done = !travellers.empty() && std::ranges::none_of(travellers, &sim::Car::active);
  if (!all_done && !director.outlasted() && !out_of_turns) return std::nullopt;

  // Only travellers are ranked, if there are any: the result must not list what the fog hides.
  std::vector<const sim::Car*> others;
  for (const sim::Car& car :
       travellers.empty() ? std::span<const sim::Car>(context.world.cars) : travellers) {
    if (std::ranges::find(arrivals, car.id) == arrivals.end()) others.push_back(&car);
  }
  std::ranges::stable_sort(others, std::greater{}, [&](const sim::Car* car) {
    return std::pair(car->active(), population.resident(car->id).cargo_sold);
  });

  Result result{"turn_limit", arrivals, arrivals};
  if (all_done) {
    result.reason = arrivals.empty() ? "wiped_out" : "arrived";
  } else if (director.outlasted()) {
    result.reason = "outlasted";
  }
  for (const sim::Car* car : others) {
    result.places.push_back(car->id);
    if (car->active() && director.outlasted()) result.winners.push_back(car->id);
  }
  return result;
}

}  // namespace wreckon::game
