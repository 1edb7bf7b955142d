#include "wilderness_trials.hpp"

#include <fmt/format.h>

#include <set>

#include "wreckon/ai/gang.hpp"

namespace wreckon::test {

nav::AtlasPtr wilderness_with(const std::function<void(content::Map&)>& edit) {
  static const nav::AtlasPtr shipped = atlas_named("wilderness");
  auto map = std::make_shared<content::Map>(shipped->map());
  edit(*map);
  return std::make_shared<const nav::Atlas>(
      map, std::shared_ptr<const content::Catalogue>(shipped, &shipped->catalogue()));
}

nav::AtlasPtr wilderness_of(std::vector<content::Gang> gangs, bool stations) {
  return wilderness_with([&](content::Map& map) {
    map.wilderness = {.gangs = gangs, .waves = content::Waves{.count = 0}};
    if (!stations) map.stations.clear();
  });
}

game::Wilderness& wilderness_in(game::Match& match) {
  return std::get<game::Wilderness>(match.state().mode);
}

Tour tour(const nav::AtlasPtr& atlas, int turns, std::uint64_t seed) {
  auto match = game::Match::create(atlas, {.turns = turns, .full_physics = true}, seed);
  const auto& bands = wilderness_in(match).population.bands;
  const Vec2 tile = *atlas->map().terrain.parts().repeat;
  Tour result{.cars_lost = *match.setup().cars};
  std::set<std::pair<double, double>> repetitions;
  int slots = 0;
  int spread = 0;
  while (match.phase() == game::Phase::running && !bands.empty()) {
    for (const sim::Event& event : match.advance({}).events) {
      result.services += event.type == sim::EventType::service ? 1 : 0;
      if (event.type == sim::EventType::impact)
        ++(event.other ? result.car_hits : result.wall_hits);
    }
    if (bands.empty()) break;
    const ai::gang::Gang& gang = bands.front().gang;
    const sim::Car& leader = *match.world().find(gang.members.front().car);
    result.driven_m += leader.speed();
    repetitions.emplace(std::floor(leader.position().x / tile.x),
                        std::floor(leader.position().y / tile.y));
    if (gang.activity != ai::gang::Activity::travel) continue;
    for (std::size_t rank = 1; rank < gang.members.size(); ++rank, ++slots) {
      const sim::Car& car = *match.world().find(gang.members[rank].car);
      const Pose slot = ai::gang::slot_pose(*atlas, gang, rank, gang.route.along_m);
      result.slot_error_lengths += distance(slot.position, car.position()) /
                                   atlas->catalogue().chassis[car.chassis].length_m;
      spread += gang.abreast > 1 ? 1 : 0;
    }
  }
  result.cars_lost -=
      static_cast<int>(std::ranges::count_if(match.world().cars, &sim::Car::active));
  result.repetitions = static_cast<int>(repetitions.size());
  result.slot_error_lengths /= std::max(slots, 1);
  result.spread_share = static_cast<double>(spread) / std::max(slots, 1);
  return result;
}

std::string bending_roads(std::uint64_t seed, double bend_m) {
  constexpr int cells = 3;
  constexpr double cell_m = 300;
  constexpr int steps = 16;
  Dice dice(seed);
  const double swing_m = dice.chance(0.5) ? bend_m : -bend_m;
  std::string paths;
  for (int i = 0; i < 2 * cells * cells; ++i) {
    const int column = i / 2 % cells;
    const int row = i / 2 / cells;
    const Vec2 along = i % 2 == 0 ? Vec2{1, 0} : Vec2{0, 1};
    // The first column and all the rows are whole, so no junction is cut off.
    const bool stops_short = bend_m > 0 && i % 2 == 1 && column > 0 && dice.chance(0.4);
    std::string points;
    for (int step = 0; step <= (stops_short ? steps * 3 / 4 : steps); ++step) {
      const double t = static_cast<double>(step) / steps;
      const Vec2 point = Vec2{column * cell_m, row * cell_m} +
                         rotate({t * cell_m, swing_m * std::sin(2 * pi * t)}, along);
      points += fmt::format("{}[{:.2f}, {:.2f}]", step > 0 ? "," : "", point.x, point.y);
    }
    paths += fmt::format(R"({}"{}": {{"smooth": true, "waypoints": [{}]}})", i > 0 ? "," : "", i,
                         points);
  }
  return fmt::format(R"({{"format": 1, "ground": "mud", "repeat": [{0}, {0}], "paths": {{{1}}}}})",
                     cells * cell_m, paths);
}

int turns_to_catch(const nav::AtlasPtr& atlas, Chaser chaser, std::uint64_t seed) {
  namespace road = ai::road;
  constexpr double apart_m = 500;
  constexpr double caught_m = 30;
  constexpr double chasing_speed = 30;
  constexpr double fleeing_speed = 9;
  const nav::RoadGraph& graph = atlas->roads();
  Scene scene(atlas);
  scene.seed = seed;
  Dice dice(seed);
  const Vec2 first{dice.uniform(0, apart_m), dice.uniform(0, apart_m)};
  const Vec2 bearing = direction(dice.uniform(-pi, pi));
  for (const Vec2 near : {first, first + bearing * apart_m}) {
    const content::PathPoint start = graph.at(graph.locate(near, bearing));
    scene.add({start.position, heading_of(start.tangent)});
  }

  std::array<road::Journey, 2> journeys;
  std::array<ai::Navigator, 2> navigators;
  while (scene.turn < longest_chase_turns) {
    const sim::Car& hunter = scene.car(1);
    const Vec2 prey = scene.car(2).position();
    if (distance(hunter.position(), prey) < caught_m) break;

    const auto pointing = [&](std::span<const nav::Leg> exits) {
      return std::ranges::max(exits, {}, [&](const nav::Leg& exit) {
        constexpr double glance_m = 30;
        const Vec2 junction = graph.at({exit}).position;
        return dot(unit(graph.at({exit, glance_m}).position - junction), unit(prey - junction));
      });
    };
    road::keep_track(graph, journeys[0], hunter);
    if (chaser == Chaser::by_pointing) {
      road::extend(graph, journeys[0], road::horizon_m(hunter.speed()), pointing);
    } else {
      road::plan_ahead(graph, journeys[0], hunter, {road::Aim::Kind::toward, graph.locate(prey)},
                       dice);
    }
    const sim::Move chase = road::drive(scene.seen_by(1), navigators[0], journeys[0],
                                        journeys[0].along_m, chasing_speed);
    const road::Aim away{road::Aim::Kind::away, graph.locate(hunter.position())};
    const sim::Move flight =
        road::travel(scene.seen_by(2), navigators[1], journeys[1], away, fleeing_speed);
    scene.play({{chase}, {flight}});
  }
  return scene.turn;
}

std::vector<sim::Car> fight_at(Vec2 centre, Vec2 tile_origin, int turns, std::uint64_t seed) {
  // The world has its buildings round every multiple of the tile, wherever the file puts them.
  const auto in_tile = [&](double at, double origin) {
    return at - std::floor((at - origin) / fight_tile_m) * fight_tile_m;
  };
  std::string buildings;
  for (const Vec2 corner : {Vec2{-36, 14}, {10, 20}, {-8, -34}, {44, -28}}) {
    const Vec2 low{in_tile(corner.x, tile_origin.x), in_tile(corner.y, tile_origin.y)};
    buildings += fmt::format(R"({}{{"rectangle": [{}, {}, {}, {}]}})", buildings.empty() ? "" : ",",
                             low.x, low.y, low.x + 16, low.y + 16);
  }
  const auto atlas = atlas_from(fmt::format(
      R"({{"format": 1, "repeat": [{0}, {0}], "obstacles": [{1}],
          "paths": {{"road": {{"waypoints": [[{2}, {4}], [{3}, {4}]]}}}},
          "wilderness": {{"waves": {{"count": 0}}, "gangs": [
            {{"role": "trader", "cars": 1, "escorts": 2}}, {{"role": "pirate", "cars": 3}}]}}}})",
      fight_tile_m, buildings, tile_origin.x, tile_origin.x + fight_tile_m,
      in_tile(0, tile_origin.y)));

  auto match = game::Match::create(atlas, {.turns = turns, .full_physics = true}, seed);
  game::State& state = match.state();
  for (sim::Car& car : state.world.cars) {
    const bool pirate = car.id > 3;
    const double out_m = 40 + 14.0 * ((car.id - 1) % 3);
    car.motion = {
        .pose = {centre + Vec2{pirate ? out_m : -out_m, pirate ? 2.5 : -2.5}, pirate ? pi : 0}};
  }
  // The gangs have already planned a turn, from wherever this map's roads had them start.
  for (game::wild::Band& band : wilderness_in(match).population.bands) {
    band.gang = {.members = band.gang.members, .formation = band.gang.formation};
    std::ranges::sort(band.gang.members, {}, &ai::gang::Member::car);
  }
  wilderness_in(match).adopt(state.context(*atlas));
  play_out(match);

  std::vector<sim::Car> cars = match.world().cars;
  for (sim::Car& car : cars) car.motion.pose.position -= centre;
  return cars;
}

}  // namespace wreckon::test
