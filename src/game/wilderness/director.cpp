#include "director.hpp"

#include "car_building.hpp"
#include "entrance.hpp"
#include "placement.hpp"
#include "wreckon/core/refusal.hpp"
#include "wreckon/sim/damage.hpp"

namespace wreckon::game::wild {
namespace {

constexpr int most_gangs_in_a_wave = 5;
constexpr int largest_wave_gang = 32;
/// At a peak of 1, a wave is called off once it has cost the travellers this share of their
/// condition.
constexpr double call_off_share = 0.4;
/// Or this share of the weakest side among them, since one side is all that it takes to be wrecked.
constexpr double call_off_share_of_a_side = 0.7;
/// A wave waits this much longer for travellers who are badly hurt, or are fighting other pirates.
constexpr int longest_respite_turns = 60;
constexpr double badly_hurt_side = 0.5;
/// A gang is fighting the travellers if the enemy nearest to it is this near one of them.
constexpr double attacking_m = 30;
/// Of the waves that a map gets if it has none.
constexpr double usual_peak = 0.75;
constexpr int longest_ebb_turns = 60;
/// A gang that the director sent runs only when it is down to this share of its strength.
constexpr double bold_share = 0.5;

/// The default waves are of the catalogue's lightest cars and worst drivers.
content::Waves waves_of(const MatchContext& context, const Population& population) {
  if (context.map().wilderness.waves) return *context.map().wilderness.waves;
  const content::Catalogue& catalogue = context.catalogue();
  content::Waves waves{.first_size = static_cast<int>(population.travellers + 1) / 2,
                       .peak = usual_peak};
  waves.entry.loadout.chassis =
      std::ranges::min_element(catalogue.chassis, {}, &content::Chassis::mass_kg)->name;
  waves.entry.driver =
      std::ranges::min_element(catalogue.drivers, {}, &content::Driver::skill)->name;
  return waves;
}

/// What a car can still take on its weakest side, as a share of what a new one could.
double weakest_side_of(const content::Catalogue& catalogue, const sim::Car& car) {
  const sim::Car whole{.chassis = car.chassis, .armour = catalogue.chassis[car.chassis].armour};
  double least = 1;
  for (const auto side : {sim::Side::front, sim::Side::left, sim::Side::rear, sim::Side::right}) {
    least = std::min(least, sim::points_to_wreck(catalogue, car, side) /
                                sim::points_to_wreck(catalogue, whole, side));
  }
  return least;
}

struct Pressure {
  std::vector<const sim::Car*> travellers;  ///< still in play
  double strength = 0;
  double condition = 0;     ///< the mean, with the fallen at 0
  double weakest_side = 1;  ///< of any that is in play
  double against = 0;       ///< the strength of the gangs sent, and of others that attack them
  bool attacked = false;    ///< by a gang that was not sent
};

Pressure pressure_on_travellers(const MatchContext& context, const Population& population) {
  Pressure pressure;
  for (const sim::Car& car : population.travellers_in(context)) {
    if (!car.drivable()) continue;
    pressure.condition += sim::condition(context.catalogue(), car) / population.travellers;
    if (!car.active()) continue;
    pressure.travellers.push_back(&car);
    pressure.weakest_side =
        std::min(pressure.weakest_side, weakest_side_of(context.catalogue(), car));
    pressure.strength += ai::gang::strength_of(context.catalogue(), car);
  }
  for (const Band& band : population.bands) {
    const bool attacks =
        !band.sent && band.part() == Part::pirate && band.gang.activity == Activity::fight &&
        distance_to_travellers(context, population, band.gang.contact) < attacking_m;
    pressure.attacked |= attacks;
    if (!attacks && (!band.sent || band.withdrawing)) continue;
    for (const sim::Car* car : cars_of(context, band)) {
      pressure.against += ai::gang::strength_of(context.catalogue(), *car);
    }
  }
  return pressure;
}

void send_gang(const MatchContext& context, Population& population, sim::Car pirate,
               std::size_t cars, const sim::Car& prey, sim::Outcome& outcome) {
  ai::gang::Gang gang{.formation = content::Formation::wedge, .since_turn = context.turn};
  for (const Pose& wanted : entrance_for(context, population, prey, pirate, cars, gang)) {
    const auto pose = free_pose_near(context, pirate, wanted);
    if (!pose ||
        distance_to_travellers(context, population, pose->position) <= *context.rules.sight_m) {
      continue;
    }
    pirate.motion = {.pose = *pose};
    const CarId id = context.world.add(pirate).id;
    gang.members.push_back({id, Part::pirate});
    outcome.events.push_back(
        {.type = sim::EventType::spawn, .t = 1, .car = id, .at = pose->position});
  }
  if (gang.members.empty()) return;
  gang.bold_above =
      bold_share * gang.members.size() * ai::gang::strength_of(context.catalogue(), pirate);
  population.add_gang(std::move(gang)).sent = true;
}

/// Sends the next gang, cut down to what the travellers can bear. Returns whether any was left.
bool send_next_gang(const MatchContext& context, const Director& director, Population& population,
                    const Pressure& pressure, sim::Outcome& outcome) {
  const content::Waves waves = waves_of(context, population);
  const sim::Car& pirate = director.pirate;

  const double harm = std::max(0.0, director.condition_before - pressure.condition);
  const double bearable = (waves.peak - harm) * pressure.strength - pressure.against;
  const double room = std::round(bearable / ai::gang::strength_of(context.catalogue(), pirate));
  const double planned = waves.first_size + waves.growth * (director.wave - 1 + director.gangs_due);
  const double least = director.gangs_due == 0 ? waves.first_size : 0;
  const double cars = std::min<double>(std::max(std::min(planned, room), least), largest_wave_gang);
  if (cars < 1 || director.gangs_due == most_gangs_in_a_wave) return false;

  const auto& travellers = pressure.travellers;
  const sim::Car& prey = *travellers[(director.wave + director.gangs_due) % travellers.size()];
  send_gang(context, population, pirate, static_cast<std::size_t>(cars), prey, outcome);
  return true;
}

/// The gangs sent always know where the nearest traveller is, whether to find it or to leave it.
void show_gangs_the_travellers(const MatchContext& context, Population& population) {
  for (Band& band : population.bands) {
    if (!band.sent) continue;
    ai::gang::Gang& gang = band.gang;
    const Vec2 here = context.world.find(gang.members.front().car)->position();
    const sim::Car& nearest =
        *std::ranges::min_element(population.travellers_in(context), {}, [&](const sim::Car& car) {
          return std::pair(!car.active(), distance(car.position(), here));
        });
    if (band.withdrawing) {
      gang.contact = nearest.position();
      gang.flee_until_turn = context.turn + 1;
    } else if (gang.activity == Activity::travel || gang.activity == Activity::visit) {
      gang.errand = ai::gang::hunt_for(context.atlas.roads(), nearest.position());
    }
  }
}

bool beaten_off(const Population& population) {
  return std::ranges::none_of(population.bands, [](const Band& band) {
    return band.sent && band.gang.activity != Activity::flee;
  });
}

}  // namespace

int wave_count(const content::Map& map) {
  const content::Wilderness& wilderness = map.wilderness;
  if (wilderness.waves) return wilderness.waves->count;
  return wilderness.destination ? 0 : content::Waves{}.count;
}

int longest_waves_turns(const content::Map& map) {
  const content::Waves waves = map.wilderness.waves.value_or(content::Waves{});
  const double each = waves.rest_turns + 1.0 + longest_respite_turns +
                      most_gangs_in_a_wave * waves.every_turns + longest_ebb_turns;
  return static_cast<int>(std::min<double>(wave_count(map) * each, most_turns));
}

std::optional<std::string> objection_to_waves(const content::Map& map,
                                              const content::Catalogue& catalogue,
                                              const Setup& setup) {
  if (!map.wilderness.waves) return std::nullopt;
  try {
    teamless_car(catalogue, setup, entry_for(setup, map.wilderness.waves->entry, *setup.cars));
    return std::nullopt;
  } catch (const Refusal& refusal) {
    return std::string("the car of its waves cannot be built: ") + refusal.what();
  }
}

void load_waves(const MatchContext& context, Director& director, const Population& population) {
  director.waves = wave_count(context.map());
  const content::Entry entry = waves_of(context, population).entry;
  director.pirate = car_for(context, entry, *context.setup.cars);
  director.pirate.team = team_for(context, entry, content::Role::pirate);
}

void run_waves(const MatchContext& context, Director& director, Population& population,
               sim::Outcome& outcome) {
  const Pressure pressure = pressure_on_travellers(context, population);
  if (pressure.travellers.empty()) return;
  const content::Waves waves = waves_of(context, population);
  const auto enter = [&](Tide tide) {
    director.tide = tide;
    director.since_turn = context.turn;
  };
  const auto announce = [&](const char* news) {
    outcome.events.push_back(
        {.type = sim::EventType::wave, .t = 1, .number = director.wave, .reason = news});
  };
  const int waited = context.turn - director.since_turn;
  const bool needs_respite = pressure.attacked || pressure.weakest_side < badly_hurt_side;

  if (director.tide == Tide::resting && director.wave < director.waves &&
      waited >= waves.rest_turns + (needs_respite ? longest_respite_turns : 0)) {
    ++director.wave;
    director.gangs_due = 0;
    director.condition_before = pressure.condition;
    director.weakest_side_before = pressure.weakest_side;
    enter(Tide::rising);
    announce("began");
  }
  const bool hurt_enough =
      pressure.condition < director.condition_before * (1 - call_off_share * waves.peak) ||
      pressure.weakest_side <
          director.weakest_side_before * (1 - call_off_share_of_a_side * waves.peak);
  const bool spent =
      director.tide == Tide::ebbing && (waited >= longest_ebb_turns || beaten_off(population));
  if (director.tide != Tide::resting && (hurt_enough || spent)) {
    for (Band& band : population.bands) band.withdrawing = band.sent;
    enter(Tide::resting);
    announce("ended");
  } else if (director.tide == Tide::rising &&
             (director.gangs_due == 0 || waited >= waves.every_turns)) {
    enter(send_next_gang(context, director, population, pressure, outcome) ? Tide::rising
                                                                           : Tide::ebbing);
    ++director.gangs_due;
  }
  show_gangs_the_travellers(context, population);
}

}  // namespace wreckon::game::wild
