#include "initial_spawn.hpp"

#include "car_building.hpp"
#include "director.hpp"
#include "placement.hpp"
#include "seats.hpp"

namespace wreckon::game::wild {
namespace {

namespace road = ai::road;
using ai::gang::Gang;

/// On an endless map, more cars spread over more repetitions, so that it is never more crowded.
constexpr double road_per_car_m = 250;
constexpr int usual_party = 2;
constexpr int largest_party = 4;
constexpr int fewest_cars_for_a_party = 3;
constexpr double bumper_to_bumper_m = 7;

/// The players' cars and those with entries. Without any, a party of AI drivers takes their part,
/// if the map gives them something to do. With no gangs, every car is a traveller.
int travellers_in(const content::Map& map, const Setup& setup) {
  const int named = cars_in_seats_and_entries(setup);
  if (map.wilderness.gangs.empty()) return setup.cars.value_or(named > 0 ? named : usual_party);
  if (named > 0 || (!map.wilderness.destination && wave_count(map) == 0)) return named;
  const bool few = setup.cars && *setup.cars < fewest_cars_for_a_party;
  return few ? 1 : usual_party;
}

void add_travellers(const MatchContext& context, Population& population) {
  const auto& spawns = context.map().spawns;
  std::vector<Gang> parties;
  for (sim::Car& car : population.travellers_in(context)) {
    const std::size_t i = car.id - 1;
    const TeamId named =
        car_for(context, i < spawns.size() ? spawns[i].entry : content::Entry{}, i).team;
    car.team = named != 0 ? named : team_for(context, {}, content::Role::trader);
    // Nobody keeps formation with a seat's car, whose player may drive it anywhere.
    const auto is_seated = [&](CarId id) { return seat_with(context.seats, id) != nullptr; };
    if (i == 0 || is_seated(car.id) || is_seated(car.id - 1) ||
        car.team != context.world.cars[i - 1].team ||
        parties.back().members.size() == largest_party) {
      parties.emplace_back();
    }
    parties.back().members.push_back({car.id, Part::traveller});
  }
  for (Gang& party : parties) population.add_gang(std::move(party));
}

/// Deals the map's gangs round until the cars run out. Gives the start of each, if it has one.
std::vector<std::optional<Vec2>> add_gangs(const MatchContext& context, Population& population) {
  const std::vector<content::Gang>& plans = context.map().wilderness.gangs;
  std::vector<sim::Car>& cars = context.world.cars;
  std::vector<std::optional<Vec2>> starts;
  for (std::size_t i = population.travellers; i < cars.size();) {
    const content::Gang& plan = plans[starts.size() % plans.size()];
    const bool convoy = plan.role == content::Role::trader;
    Gang gang{.formation = plan.formation};
    for (int rank = 0; rank < plan.cars + plan.escorts && i < cars.size(); ++rank, ++i) {
      const bool escort = rank >= plan.cars;
      const CarId id = cars[i].id;
      cars[i] = car_for(context, escort ? plan.escort_entry : plan.entry, i);
      cars[i].id = id;
      cars[i].team = team_for(context, plan.entry, plan.role);
      gang.members.push_back({id, !convoy ? Part::pirate : escort ? Part::escort : Part::trader});
    }
    population.add_gang(std::move(gang));
    starts.push_back(starts.size() < plans.size() ? plan.start : std::nullopt);
  }
  return starts;
}

/// Adds the poses of a column that faces along `front`, with its first car there.
void line_up(const MatchContext& context, const nav::RoadPlace& front, std::size_t cars,
             double room_m, std::vector<Pose>& poses) {
  const nav::RoadGraph& graph = context.atlas.roads();
  const double gap_m = std::clamp(room_m / cars, bumper_to_bumper_m, ai::gang::column_length_m(2));
  const double depth_m = gap_m * static_cast<double>(cars - 1);
  road::Journey route = road::journey_from(front);
  road::extend_back(graph, route, depth_m);
  // With a dead end behind it, the column stands that much farther on.
  route.along_m = std::max(route.along_m, depth_m);
  road::extend(graph, route, 0, [](std::span<const nav::Leg> exits) { return exits.front(); });
  for (std::size_t rank = 0; rank < cars; ++rank) {
    const content::PathPoint section = road::section_at(graph, route, route.along_m - gap_m * rank);
    poses.push_back({road::lane_position(context.atlas, section, {}), heading_of(section.tangent)});
  }
}

std::vector<Pose> travellers_poses(const MatchContext& context, std::size_t travellers) {
  const nav::RoadGraph& graph = context.atlas.roads();
  std::vector<Pose> poses;
  for (const content::Spawn& spawn : context.map().spawns) {
    if (poses.size() < travellers) poses.push_back(spawn.pose);
  }
  if (poses.size() == travellers) return poses;
  const nav::RoadPlace front =
      poses.empty() ? nav::RoadPlace{{}, graph.length_m({}) / 2}
                    : graph.locate(poses.back().position, direction(poses.back().heading));
  // The place at the front of the column is the last spawn's.
  const std::size_t taken = poses.empty() ? 0 : 1;
  std::vector<Pose> column;
  line_up(context, front, travellers - poses.size() + taken, infinity, column);
  poses.insert(poses.end(), column.begin() + static_cast<std::ptrdiff_t>(taken), column.end());
  return poses;
}

/// The repetitions of a map, from the origin's outward.
std::vector<Vec2> nearest_repetitions(Vec2 tile, std::size_t count) {
  const int reach = static_cast<int>(std::sqrt(count)) / 2 + 1;
  std::vector<Vec2> shifts;
  for (int row = -reach; row <= reach; ++row) {
    for (int column = -reach; column <= reach; ++column)
      shifts.push_back({column * tile.x, row * tile.y});
  }
  std::ranges::stable_sort(shifts, {}, [](Vec2 shift) { return length_squared(shift); });
  shifts.resize(count);
  return shifts;
}

struct StartPlaces {
  std::vector<nav::RoadPlace> places;
  double spacing_m = 0;
};

/// At least `count` places evenly along the roads, shuffled, with any that a traveller sees last.
StartPlaces start_places_for(const MatchContext& context, std::size_t count,
                             std::span<const Pose> travellers) {
  const nav::RoadGraph& graph = context.atlas.roads();
  double tile_m = 0;
  for (const nav::Road& stretch : graph.roads()) tile_m += stretch.line.length_m;
  const auto& tile = context.map().terrain.parts().repeat;
  const double total_m = std::max(tile_m, tile ? road_per_car_m * context.world.cars.size() : 0);
  const auto tiles = static_cast<std::size_t>(std::ceil(total_m / tile_m));

  // There are places to spare, so that those near the travellers can stay empty.
  constexpr double places_per_gang = 1.25;
  constexpr double spare_places = 4;
  StartPlaces starts_on_roads{.spacing_m = total_m / (places_per_gang * count + spare_places)};
  Dice dice(context.seed, 0, 0, "stands");
  double next_m = dice.uniform(0, starts_on_roads.spacing_m);
  double laid_m = 0;
  for (const Vec2 shift : nearest_repetitions(tile.value_or(Vec2{}), tiles)) {
    for (std::uint32_t i = 0; i < graph.roads().size() && laid_m < total_m; ++i) {
      const nav::Leg leg{i, false, shift};
      for (; next_m < laid_m + graph.length_m(leg); next_m += starts_on_roads.spacing_m) {
        const nav::RoadPlace place{leg, next_m - laid_m};
        starts_on_roads.places.push_back(dice.chance(0.5) ? place : graph.reversed(place));
        std::swap(starts_on_roads.places.back(),
                  starts_on_roads.places[dice.below(starts_on_roads.places.size())]);
      }
      laid_m += graph.length_m(leg);
    }
  }
  std::ranges::stable_partition(starts_on_roads.places, [&](const nav::RoadPlace& place) {
    constexpr double margin_m = 80;
    const Vec2 position = graph.at(place).position;
    return std::ranges::all_of(travellers, [&](const Pose& pose) {
      return distance(pose.position, position) > *context.rules.sight_m + margin_m;
    });
  });
  return starts_on_roads;
}

}  // namespace

int usual_cars(const content::Map& map, const Setup& setup) {
  int cars = travellers_in(map, setup);
  for (const content::Gang& gang : map.wilderness.gangs) cars += gang.cars + gang.escorts;
  return std::min(cars, most_cars);
}

Population spawn_population(const MatchContext& context) {
  Population population{.travellers =
                            static_cast<std::size_t>(travellers_in(context.map(), context.setup))};
  add_travellers(context, population);
  const std::vector<std::optional<Vec2>> starts = add_gangs(context, population);

  std::vector<Pose> poses = travellers_poses(context, population.travellers);
  const StartPlaces starts_on_roads = start_places_for(context, starts.size(), poses);
  const auto bands = std::span(population.bands).last(starts.size());
  for (std::size_t i = 0; i < starts.size(); ++i) {
    const nav::RoadPlace front =
        starts[i] ? context.atlas.roads().locate(*starts[i]) : starts_on_roads.places[i];
    line_up(context, front, bands[i].gang.members.size(), starts_on_roads.spacing_m, poses);
  }
  place_cars(context, poses);
  return population;
}

}  // namespace wreckon::game::wild
