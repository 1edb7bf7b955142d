#include <fmt/format.h>

#include "state.hpp"
#include "support/catch.hpp"
#include "support/fights.hpp"
#include "support/gauntlet/trial.hpp"

namespace wreckon::test::traffic {

using game::Match;
using game::Mode;
using sim::EventType;

namespace {

const std::vector<std::string> all_drivers{"rookie", "regular", "ace"};

constexpr const char* narrow_road = R"({"format": 1, "mode": "arena", "paths": {"main":
  {"width": 6.8, "walls": true, "waypoints": [[-300, 0], [300, 0]]}}})";

Match started(const std::string& map, const game::Setup& setup, std::uint64_t seed) {
  Match match = Match::create(atlas_named(map), setup, seed);
  match.start();
  return match;
}

double hardest_impact(const sim::Outcome& outcome) {
  double speed = 0;
  for (const sim::Event& impact : events_of(outcome, EventType::impact))
    speed = std::max(speed, *impact.speed);
  return speed;
}

std::string ring(double radius_m) {
  std::string points;
  for (int i = 0; i < 16; ++i) {
    const Vec2 at = direction(2 * pi * i / 16) * radius_m;
    points += fmt::format("{}[{}, {}]", i > 0 ? "," : "", at.x, at.y);
  }
  return R"({"format": 1, "ground": "grass", "paths": {"main": {"loop": true, "walls": false, "waypoints": [)" +
         points + "]}}}";
}

}  // namespace

TEST_CASE("a player's route along the highway passes the convoys on it") {
  const std::uint64_t seed = GENERATE(range(1, 7));
  Match match = started("wilderness", {.players = 1}, seed);
  match.advance({.orders = {{.car = 1, .via = {{400, 300}, {640, 340}, {860, 260}}}}});
  while (match.via(1).size() > 1 && match.takes_orders(1)) {
    REQUIRE(match.turn() < 90);
    for (const sim::Event& impact : events_of(match.advance({}), EventType::impact)) {
      const bool among_friends = impact.other && match.world().find(*impact.car)->team ==
                                                     match.world().find(*impact.other)->team;
      CAPTURE(seed, match.turn(), *impact.speed, *impact.car, impact.other.value_or(0));
      CHECK_FALSE((among_friends && (impact.car == 1 || impact.other == 1)));
    }
  }
  CHECK(match.takes_orders(1));
}

TEST_CASE("a car on a route passes a pack of racers that comes the other way") {
  const std::uint64_t seed = GENERATE(range(1, 21));
  Match match = started("tests/game/maps/oncoming.json",
                        {.cars = 5, .players = 1, .drivers = all_drivers, .armed = false}, seed);
  match.advance({.orders = {{.car = 1, .via = {{-80, 0}}}}});
  while (match.turn() < 45) CHECK(hardest_impact(match.advance({})) < 3);
  CHECK(distance(match.world().cars[0].position(), {-80, 0}) < 4);
}

TEST_CASE("a car on a route goes round its own mine") {
  const std::string chassis = GENERATE("reference", "light", "heavy");
  const double aside_m = GENERATE(0.0, 1.0);
  Match match = Match::create(
      atlas_from(empty_square),
      {.cars = 1,
       .players = 1,
       .entries = {{.loadout = {.chassis = chassis, .weapons = {{{"mines", sim::Mount::rear}}}}}}},
      1);
  match.start();
  match.state().world.cars[0].motion = {};
  match.advance({.orders = {{.car = 1, .move = sim::Move{}, .fire = {{0}}}}});
  match.advance({.orders = {{.car = 1, .via = {{-8, aside_m}}}}});
  while (match.turn() < 30) match.advance({});
  CHECK(match.world().objects.size() == 1);
  CHECK(distance(match.world().cars[0].position(), {-8, aside_m}) < 2.5);
}

TEST_CASE("racers that start beside the road, facing away from it, all finish") {
  const std::uint64_t seed = GENERATE(range(1, 5));
  Match match = started("tests/game/maps/paddock.json",
                        {.cars = 6,
                         .drivers = {"ace", "regular", "rookie"},
                         .chassis = {"reference", "light", "heavy", "medium"},
                         .armed = false,
                         .laps = 2},
                        seed);
  play_out(match);
  for (const sim::Car& car : match.world().cars) CHECK(car.status == sim::Status::finished);
}

TEST_CASE("racers find a road that has been moved from under them") {
  const double radius_m = GENERATE(90.0, 35.0, 400.0);
  Match match =
      Match::create(atlas_from(ring(60)),
                    {.mode = Mode::race, .drivers = all_drivers, .armed = false, .turns = 600}, 1);
  while (match.turn() < 12) match.advance({});
  match.advance({.new_atlas = atlas_from(ring(radius_m))});
  play_out(match);
  for (const sim::Car& car : match.world().cars) CHECK(car.status == sim::Status::finished);
}

TEST_CASE("a parked car with room beside it costs seconds") {
  double lost_s = 0;
  for (std::uint64_t seed = 1; seed <= 6; ++seed) {
    const game::Setup setup{
        .cars = 5, .players = 1, .drivers = all_drivers, .armed = false, .laps = 1};
    Match free = started("tests/game/maps/parked-one.json", setup, seed);
    Match parked = free;
    while (free.turn() < 90 && !free.result()) free.advance({});
    while (parked.turn() < 90 && !parked.result())
      parked.advance({.orders = {{.car = 1, .move = sim::Move{}}}});
    for (CarId car = 2; car <= 5; ++car) {
      REQUIRE(parked.tally(car).laps_s.size() == 1);
      lost_s += parked.tally(car).laps_s[0] - free.tally(car).laps_s.at(0);
    }
  }
  CHECK(lost_s / 24 < 5);
}

TEST_CASE("of two cars that meet in a gap for one, one gives way") {
  const double half_length_m = GENERATE(2.0, 15.0, 60.0);
  const double start_m = GENERATE(8.0, 90.0);
  const double lead_m = GENERATE(0.0, 20.0);
  const auto atlas =
      atlas_from(fmt::format(R"({{"format": 1, "bounds": [-200, -40, 200, 40], "obstacles": [
      {{"rectangle": [-{0}, 1.9, {0}, 40]}}, {{"rectangle": [-{0}, -40, {0}, -1.9]}}]}})",
                             half_length_m));
  Match match = Match::create(atlas, {.cars = 2, .players = 2, .teams = 1, .armed = false}, 1);
  match.start();
  match.state().world.cars[0].motion = {{{-start_m - lead_m, 0}, 0}};
  match.state().world.cars[1].motion = {{{start_m, 0}, pi}};
  match.advance({.orders = {{.car = 1, .via = {{150, 0}}}, {.car = 2, .via = {{-150, 0}}}}});
  CAPTURE(half_length_m, start_m, lead_m);
  double hardest = 0;
  while (match.turn() < 100) hardest = std::max(hardest, hardest_impact(match.advance({})));
  CHECK(hardest < 6);
  CHECK(match.world().cars[0].position().x > 145);
  CHECK(match.world().cars[1].position().x < -145);
}

TEST_CASE("two columns that meet at a parked car on a narrow road take turns") {
  const double parked_y = GENERATE(-1.9, -0.8, 1.5);
  const double lead_m = GENERATE(0.0, 45.0);
  Match match = Match::create(atlas_from(narrow_road),
                              {.cars = 7,
                               .players = 7,
                               .teams = 1,
                               .chassis = {"reference", "heavy", "light"},
                               .armed = false,
                               .turns = 300},
                              1);
  match.start();
  std::vector<game::PlayerOrders> orders{{.car = 1, .move = sim::Move{}}};
  match.state().world.cars[0].motion = {{{0, parked_y}, 0}};
  for (CarId car = 2; car <= 7; ++car) {
    const double way = car % 2 == 0 ? 1 : -1;
    const double behind_m = 7.0 * car + (way > 0 ? lead_m : 0);
    match.state().world.cars[car - 1].motion = {
        {Vec2{-40 - behind_m, -1.7} * way, way > 0 ? 0 : pi}};
    orders.push_back({.car = car, .via = {Vec2{280 - 10.0 * car, -1.7} * way}});
  }
  CAPTURE(parked_y, lead_m);
  double hardest = hardest_impact(match.advance({.orders = orders}));
  while (match.turn() < 120) {
    hardest = std::max(
        hardest, hardest_impact(match.advance({.orders = {{.car = 1, .move = sim::Move{}}}})));
  }
  CHECK(hardest < 6);
  for (CarId car = 2; car <= 7; ++car)
    CHECK(match.world().cars[car - 1].position().x * (car % 2 == 0 ? 1 : -1) > 150);
}

TEST_CASE("a long car that stands across a narrow road turns to face along it") {
  const double way = GENERATE(1.0, -1.0);
  Match match = Match::create(atlas_from(narrow_road),
                              {.cars = 1, .players = 1, .chassis = {"heavy"}, .armed = false}, 1);
  match.start();
  match.state().world.cars[0].motion = {{{}, pi / 2 + 0.1}};
  match.advance({.orders = {{.car = 1, .via = {{200 * way, 0}}}}});
  while (match.turn() < 45) CHECK(hardest_impact(match.advance({})) < 3);
  CHECK(distance(match.world().cars[0].position(), {200 * way, 0}) < 3);
}

// A pile of wrecks can shut a survivor in for good, so now and then a match does reach the limit.
TEST_CASE("the last fighters on a crowded map fight it out") {
  int at_the_limit = 0;
  for (std::uint64_t seed = 60; seed < 70; ++seed) {
    Match match = started("tests/game/maps/standstill.json",
                          {.cars = 12,
                           .drivers = {"ace", "regular", "rookie"},
                           .chassis = {"light", "heavy", "reference", "medium"}},
                          seed);
    play_out(match);
    at_the_limit += match.result()->reason == "turn_limit" ? 1 : 0;
  }
  CHECK(at_the_limit <= 1);
}

TEST_CASE("a driver that would lose at the turn limit attacks, and one that would win need not") {
  const std::uint64_t seed = GENERATE(range(1, 5));
  const content::Mounting gun{"light_gun", sim::Mount::front};
  Match match = started("arena",
                        {.cars = 2,
                         .players = 1,
                         .drivers = {"ace"},
                         .entries = {{.loadout = {.weapons = {{gun, gun, gun}}}}}},
                        seed);
  // The player shuffles on the spot to face the ace, and takes every shot.
  while (!match.result()) {
    const sim::Car& player = match.world().cars[0];
    const Vec2 facing = direction(player.motion.pose.heading);
    const double bearing =
        heading_of(unrotate(match.world().cars[1].position() - player.position(), facing));
    const double gear = match.turn() % 2 == 0 ? 1 : -1;
    game::PlayerOrders orders{
        .car = 1, .move = sim::Move{std::clamp(3 * bearing * gear, -1.0, 1.0), 0.5 * gear}};
    for (const sim::ShotChance& possible : match.preview(orders).shots)
      orders.fire.push_back(possible.shot);
    match.advance({.orders = {orders}});
  }
  CHECK(
      (match.result()->reason != "turn_limit" || match.result()->winners == std::vector<CarId>{2}));
}

TEST_CASE("dormant cars are never inside each other or inside buildings") {
  const auto atlas = atlas_from(R"({"format": 1, "mode": "wilderness", "ground": "grass",
      "paths": {"lane": {"width": 6, "waypoints": [[0, 0], [500, 0], [500, 300]]}},
      "obstacles": [{"rectangle": [200, -6, 220, -0.5]}],
      "wilderness": {"waves": {"count": 0}, "gangs": [{"role": "trader", "cars": 3, "start": [100, 0]}, {"role": "trader", "cars": 2, "start": [500, 200]}]}})");
  Match match =
      Match::create(GENERATE(false, true) ? atlas_named("wilderness") : atlas, {.turns = 400}, 1);
  int dormant_turns = 0;
  int overlapping = 0;
  while (!match.result()) {
    match.advance({});
    const content::Catalogue& catalogue = match.atlas()->catalogue();
    for (const sim::Car& car : match.world().cars) {
      if (!car.dormant) continue;
      ++dormant_turns;
      const Box body = sim::body_of(catalogue, car);
      overlapping += match.atlas()->map().terrain.blocks(body);
      overlapping += std::ranges::any_of(match.world().cars, [&](const sim::Car& other) {
        return other.id != car.id && overlaps(body, sim::body_of(catalogue, other));
      });
    }
  }
  CHECK(dormant_turns > 500);
  CHECK(overlapping == 0);
}

TEST_CASE("every kind of driver gets through every kind of trouble") {
  // Each pair of subject and trouble once, in a country that changes as it goes.
  const std::uint64_t pairs = count_of<gauntlet::Subject> * count_of<gauntlet::Trouble>;
  const std::uint64_t pair = GENERATE_COPY(range<std::uint64_t>(0, pairs));
  const gauntlet::Trial trial{pair + pairs * (pair % 7)};
  const gauntlet::Findings found = gauntlet::run(trial);
  CAPTURE(trial.name(), found.avoidable_crashes, found.deadlocks, found.non_finishers);
  CHECK(found.avoidable_crashes.empty());
  CHECK(found.deadlocks.empty());
  CHECK(found.non_finishers.empty());
}

TEST_CASE("the gauntlet finds fault with drivers that do not look ahead") {
  const gauntlet::Trial trial{.seed = 15, .looking = false};
  CHECK_FALSE(gauntlet::run(trial).avoidable_crashes.empty());
}

}  // namespace wreckon::test::traffic
