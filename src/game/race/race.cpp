#include "race.hpp"

#include <numeric>

#include "grid.hpp"
#include "wreckon/nav/course.hpp"

namespace wreckon::game {
namespace race {

// Cars run nose to tail for minutes, so an arena's load would leave nobody to finish.
constexpr double ammo_share = 0.25;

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

static void note_headway(const nav::CourseGraph& graph, const sim::Car& car, RaceCard& card,
                         ai::Competitor& competitor) {
  constexpr double headway_m = 2;
  const nav::Link& link = graph.links[competitor.on_course.link];
  const double headway_laps = headway_m * link.span_m / link.piece.length_m / graph.length_m;
  // A car that is going back starts afresh from wherever it gets to.
  const bool going_back = card.odometer.missed || card.odometer.wrong_way;
  if (card.odometer.laps > card.furthest_laps + headway_laps ||
      (going_back && card.odometer.laps < card.furthest_laps - headway_laps)) {
    card.furthest_laps = card.odometer.laps;
    competitor.stalled_turns = 0;
  } else if (car.drivable()) {
    ++competitor.stalled_turns;
  }
}

}  // namespace race

std::optional<std::string> Race::objection_to(const nav::Atlas& atlas) {
  if (atlas.map().circuit) return std::nullopt;
  return "it has no path to race on";
}

std::optional<std::string> Race::objection_to_change(const nav::Atlas& atlas,
                                                     const Setup& /*setup*/) const {
  const content::Map& map = atlas.map();
  if (map.paths[*map.circuit].loop != stage) return std::nullopt;
  return stage ? "its stage has become a loop" : R"(it has no circuit (a path with "loop": true))";
}

Setup Race::complete(const nav::Atlas& atlas, Setup setup) {
  const content::Map& map = atlas.map();
  constexpr int usual_cars = 8;
  // The limit lets a car finish that averages this, after some trouble at the start.
  constexpr double slowest_speed = 5;
  constexpr double spare_turns = 120;
  if (!map.paths[*map.circuit].loop) setup.laps = 1;
  // Checkpoints and blockages may send the cars over any of the other roads.
  const bool roundabout = !map.checkpoints.empty() || !map.obstacles.empty();
  double lap_m = 0;
  for (const content::Path& path : map.paths) {
    if (&path == &map.paths[*map.circuit] || (roundabout && !path.closed)) lap_m += path.length_m;
  }
  const double distance_m = (setup.laps + 1) * lap_m;
  setup.cars = setup.cars.value_or(usual_cars);
  setup.turns = setup.turns.value_or(
      static_cast<int>(std::min<double>(spare_turns + distance_m / slowest_speed, most_turns)));
  return setup;
}

void Race::ready_weapons(const content::Catalogue& catalogue, sim::Car& car) {
  constexpr int cold_turns = 15;
  for (sim::MountedWeapon& mounted : car.weapons) {
    const double allowed = std::ceil(race::ammo_share * catalogue.weapons[mounted.weapon].ammo);
    mounted.ammo = std::min(mounted.ammo, static_cast<int>(allowed));
    mounted.reload_turns = cold_turns;
  }
}

Race Race::open(const MatchContext& context) {
  Race opened{.laps = context.setup.laps, .stage = !context.atlas.course().graph().loop};
  for (const double from_line : race::form_grid(context)) opened.cards.push_back({{from_line}});
  for (sim::Car& car : context.world.cars) ready_weapons(context.catalogue(), car);
  opened.field.resize(opened.cards.size());
  opened.adopt(context);
  return opened;
}

sim::Move Race::drive(const ai::Situation& seen, ai::Navigator& navigator) {
  return ai::drive_race(seen, field, navigator);
}

void Race::settle(const MatchContext& context, sim::Outcome& outcome) {
  visits.settle(context, outcome, race::ammo_share);
  std::vector<sim::Event> finishes;
  for (sim::Car& car : context.world.cars) {
    RaceCard& card = cards[car.id - 1];
    time_car(context, car, outcome);
    race::note_headway(context.atlas.course().graph(), car, card, field[car.id - 1]);
    race::note_standstill(car, standstills[car.id - 1]);
    if (visits.is_waiting(context, car)) standstills[car.id - 1].holding_up_turns = 0;
    // Its place is sure only once no other car can beat its time.
    if (!card.finish_due || card.last_lap_ended_s > context.turn) continue;
    card.finish_due = false;
    finishes.push_back({.type = sim::EventType::finish,
                        .t = std::max(0.0, card.last_lap_ended_s - (context.turn - 1)),
                        .car = car.id,
                        .seconds = card.last_lap_ended_s});
    if (car.active()) car.status = sim::Status::finished;
  }
  race::find_blockers(context, standstills, field);
  race::clear_blockages(context, standstills, field, outcome);
  for (const sim::Car& car : context.world.cars) {
    RaceCard& card = cards[car.id - 1];
    if (!car.active() && !has_finished(card) && !card.out_at_laps)
      card.out_at_laps = race::laps_that_count(context.atlas.course(), card.odometer);
  }
  rank(context);
  for (sim::Event& finish : finishes) {
    finish.number = field[*finish.car - 1].place;
    outcome.events.push_back(finish);
  }
}

void Race::time_car(const MatchContext& context, const sim::Car& car, sim::Outcome& outcome) {
  RaceCard& card = cards[car.id - 1];
  const sim::Track* track = outcome.track_of(car.id);
  race::LapProgress progress_made;
  if (track != nullptr)
    progress_made = race::follow(context, car, *track, card.odometer, field[car.id - 1]);
  if (has_finished(card) || card.out_at_laps) return;
  for (sim::Event& event : progress_made.events) {
    card.penalties_s += event.seconds.value_or(0);
    outcome.events.push_back(std::move(event));
  }
  // A changed map may have put the line behind the car.
  if (card.odometer.checkpoints < (card.laps_done + 1) * checkpoints) return;
  const double crossed_s = context.turn - 1 + progress_made.line_t.value_or(1);
  const double ended_s = crossed_s + card.penalties_s;
  outcome.events.push_back(
      {.type = sim::EventType::lap,
       .t = crossed_s - (context.turn - 1),  // rounded as its finish is, which must come after
       .car = car.id,
       .seconds = ended_s - std::exchange(card.last_lap_ended_s, ended_s),
       .number = ++card.laps_done});
  card.finish_due = has_finished(card);
}

void Race::adopt(const MatchContext& context) { find_cars(context, false); }

void Race::resume(const MatchContext& context) {
  if (course != context.atlas.course().fingerprint()) find_cars(context, true);
}

void Race::find_cars(const MatchContext& context, bool same_map) {
  const nav::Course& now = context.atlas.course();
  course = now.fingerprint();
  checkpoints = static_cast<int>(now.checkpoints().size());
  standstills.assign(cards.size(), {});
  for (const sim::Car& car : context.world.cars) {
    RaceCard& card = cards[car.id - 1];
    ai::Competitor& competitor = field[car.id - 1];
    // A car that has cut across is not let off by it.
    const double limit_laps = card.odometer.missed ? card.counted_laps
                              : same_map           ? card.odometer.laps + 1 / now.graph().length_m
                                                   : infinity;
    race::find_car(context, car, limit_laps, card.odometer, competitor);
    card.furthest_laps = card.odometer.laps;
    competitor.blocks.clear();
    competitor.plan = {};
  }
  rank(context);
}

/// Finishers by time, then runners by distance, then those that are out by how far they got.
void Race::rank(const MatchContext& context) {
  const nav::Course& track = context.atlas.course();
  const double lap_m = track.graph().length_m;
  for (std::size_t i = 0; i < cards.size(); ++i) {
    RaceCard& card = cards[i];
    card.counted_laps =
        has_finished(card) ? laps
                           : card.out_at_laps.value_or(race::laps_that_count(track, card.odometer));
    field[i].to_go_m = has_finished(card) ? 0 : std::max(laps - card.odometer.laps, 0.0) * lap_m;
    field[i].missed = card.odometer.missed && !has_finished(card)
                          ? std::optional(race::next_checkpoint(card.odometer, checkpoints))
                          : std::nullopt;
  }
  std::vector<std::size_t> order(cards.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t i) {
    if (has_finished(cards[i])) return std::tuple(0, cards[i].last_lap_ended_s, i);
    return std::tuple(cards[i].out_at_laps ? 2 : 1, -cards[i].counted_laps, i);
  });
  int place = 0;
  for (const std::size_t i : order) {
    field[i].place = ++place;
    cards[i].gap_m = static_cast<int>(std::lround(
        std::max(cards[order.front()].counted_laps - cards[i].counted_laps, 0.0) * lap_m));
  }
  std::erase_if(order, [&](std::size_t i) { return cards[i].out_at_laps || field[i].parked; });
  race::count_trains(field, std::move(order), stage ? infinity : lap_m);
}

Standing Race::standing(CarId car) const {
  const RaceCard& card = cards[car - 1];
  Standing standing{.place = field[car - 1].place, .laps_done = card.laps_done};
  if (has_finished(card) || card.out_at_laps) return standing;
  standing.next_checkpoint = race::next_checkpoint(card.odometer, checkpoints);
  standing.gap_m = card.gap_m;
  return standing;
}

Progress Race::progress() const { return {.laps = laps}; }

std::optional<Result> Race::verdict(const MatchContext& context, bool out_of_turns) const {
  const bool running = std::ranges::any_of(context.world.cars, &sim::Car::active) ||
                       std::ranges::any_of(cards, &RaceCard::finish_due);
  const RaceCard& leader =
      cards[std::ranges::find(field, 1, &ai::Competitor::place) - field.begin()];
  // Once there is a winner, the others have as long again to finish.
  constexpr double least_grace_s = 300;
  const bool grace_is_over =
      has_finished(leader) &&
      context.turn > leader.last_lap_ended_s + std::max(leader.last_lap_ended_s, least_grace_s);
  if (running && !out_of_turns && !grace_is_over) return std::nullopt;
  Result result{.places = std::vector<CarId>(field.size())};
  for (const sim::Car& car : context.world.cars)
    result.places[field[car.id - 1].place - 1] = car.id;
  const bool all_out = leader.out_at_laps.has_value();
  result.reason = running && !grace_is_over ? "turn_limit" : all_out ? "draw" : "finished";
  if (!all_out) result.winners = {result.places.front()};
  return result;
}

}  // namespace wreckon::game
