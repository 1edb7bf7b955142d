#include "wreckon/game/match.hpp"

#include <functional>
#include <future>
#include <set>

#include "support/catch.hpp"
#include "support/scene.hpp"
#include "wreckon/core/dice.hpp"
#include "wreckon/core/refusal.hpp"

namespace wreckon::game {
namespace {

constexpr std::array one_map_of_each_mode{"oval", "arena", "wilderness", "grid"};

Inputs random_player_inputs(const Match& match, Dice& dice) {
  if (!match.takes_orders(1) || dice.chance(0.5)) return {};
  if (dice.chance(0.2)) {
    const Vec2 near = match.world().find(1)->position() + direction(dice.uniform(-pi, pi)) * 40;
    return {.orders = {{.car = 1, .via = {near}}}};
  }
  return {.orders = {{.car = 1, .move = sim::Move{dice.uniform(-1, 1), dice.uniform(-0.3, 1)}}}};
}

std::string hash_after(const nav::AtlasPtr& atlas, std::uint64_t seed, int turns) {
  Match match = Match::create(atlas, {.turns = turns}, seed);
  test::play_out(match);
  return match.hash();
}

std::string refusal_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const Refusal& refusal) {
    return std::string(refusal.code()) + ": " + refusal.what();
  }
  return "allowed";
}

}  // namespace

TEST_CASE("a match saved and restored at every turn goes on bit for bit, with cold caches too") {
  const std::string map = GENERATE(from_range(one_map_of_each_mode));
  for (std::uint64_t seed = 1; seed <= 2; ++seed) {
    Dice dice(seed);
    Match steady = Match::create(test::atlas_named(map), {.players = 1, .turns = 60}, seed);
    steady.start();
    Match restored = steady;
    while (steady.phase() == Phase::running) {
      restored = Match::restore(dice.chance(0.1) ? test::atlas_named(map) : restored.atlas(),
                                restored.save());
      const Inputs inputs = random_player_inputs(steady, dice);
      std::vector<ai::Explanation> asked_for;
      steady.advance(inputs);
      restored.advance(inputs, &asked_for);
      CAPTURE(map, seed, steady.turn());
      REQUIRE(restored.hash() == steady.hash());
    }
  }
}

TEST_CASE("matches that share a map across threads end as they do alone") {
  const std::string map = GENERATE(from_range(one_map_of_each_mode));
  const nav::AtlasPtr shared = test::atlas_named(map);
  std::vector<std::future<std::string>> together;
  together.reserve(4);
  for (int seed = 0; seed < 4; ++seed) {
    together.push_back(std::async(std::launch::async, hash_after, shared, seed, 30));
  }
  for (int seed = 0; seed < 4; ++seed) {
    CHECK(together[seed].get() == hash_after(test::atlas_named(map), seed, 30));
  }
}

TEST_CASE("a match ends at its turn limit") {
  Match match =
      Match::create(test::atlas_named(GENERATE(from_range(one_map_of_each_mode))), {.turns = 2}, 1);
  test::play_out(match);
  CHECK(match.turn() == 3);
  CHECK(match.result()->reason == "turn_limit");
  CHECK_FALSE(match.takes_orders(1));
}

TEST_CASE("drivers, chassis and teams are dealt round the cars, and entries override them") {
  const Match match = Match::create(test::atlas_from(test::empty_square),
                                    {.cars = 4,
                                     .teams = 2,
                                     .drivers = {"ace", "rookie"},
                                     .chassis = {"heavy"},
                                     .entries = {{.loadout = {.chassis = "light"}, .team = "red"}}},
                                    1);
  const content::Catalogue& catalogue = match.atlas()->catalogue();
  std::vector<std::string> cars;
  for (const sim::Car& car : match.world().cars) {
    cars.push_back(catalogue.drivers[car.driver].name + " " + catalogue.chassis[car.chassis].name +
                   " " + match.team_name(car.team));
  }
  CHECK(cars == std::vector<std::string>{"ace light red", "rookie heavy 2", "ace heavy 1",
                                         "rookie heavy 2"});
}

TEST_CASE("a squad is one team, and no two other cars share a team or its name") {
  const Match match = Match::create(
      test::atlas_from(test::empty_square),
      {.cars = 5, .players = 1, .cars_per_player = 2, .entries = {{}, {}, {.team = "2"}}}, 1);
  const auto& cars = match.world().cars;
  CHECK(match.seats()[0].cars == std::vector<CarId>{1, 2});
  CHECK(cars[0].team == cars[1].team);
  std::set<std::string> names;
  for (const sim::Car& car : cars) names.insert(match.team_name(car.team));
  CHECK(names.size() == 4);
}

TEST_CASE("a setup that cannot be played is refused with its cause") {
  const auto create = [](const Setup& setup, std::string_view map = test::empty_square) {
    return refusal_of([&] { Match::create(test::atlas_from(map), setup, 1); });
  };
  using Catch::Matchers::StartsWith;
  CHECK_THAT(create({.cars = 0}), StartsWith("bad_setup: cars must be from 1"));
  CHECK_THAT(create({.cars = 2, .players = 3}),
             StartsWith("bad_setup: seats and entries take 3 cars"));
  CHECK_THAT(create({.mode = Mode::race}), StartsWith("bad_setup: map \"scene\" cannot host race"));
  CHECK_THAT(create({.drivers = {"acee"}}), StartsWith("bad_loadout"));
  CHECK_THAT(create({.cars = 30}, R"({"format": 1, "bounds": [0, 0, 12, 12]})"),
             StartsWith("bad_setup: map \"scene\" has room for only"));
}

TEST_CASE("a refused loadout or order changes nothing") {
  Match match = Match::create(test::atlas_from(test::empty_square), {.cars = 2, .players = 1}, 1);
  const std::string before = match.hash();
  CHECK(refusal_of([&] { match.equip(0, {.chassis = "tank"}); }) != "allowed");
  CHECK(refusal_of([&] { match.check({.car = 1, .move = sim::Move{1.5, 0}}); }) != "allowed");
  CHECK(refusal_of([&] { match.check({.car = 1, .via = {{1e9, 0}}}); }) != "allowed");
  CHECK(refusal_of([&] { match.check({.car = 9}); }) != "allowed");
  CHECK(match.hash() == before);

  match.equip(0, {.chassis = "heavy"});
  CHECK(match.world().cars[0].chassis == match.atlas()->catalogue().chassis_named("heavy"));
  match.start();
  CHECK(refusal_of([&] { match.equip(0, {}); }) != "allowed");
}

TEST_CASE("a preview shows the track that the turn then gives") {
  Match match = Match::create(test::atlas_from(test::empty_square), {.cars = 2, .players = 1}, 1);
  match.start();
  const PlayerOrders orders{.car = 1, .move = sim::Move{0.4, 1}};
  const Preview preview = match.preview(orders);
  CHECK(match.advance({{orders}}).track_of(1)->poses == preview.track.poses);
}

TEST_CASE("a car that a new obstacle covers is moved to free ground, and the others stay") {
  constexpr auto spawns =
      R"("spawns": [{"x": 0, "y": 0, "heading": 0}, {"x": 80, "y": 80, "heading": 0}])";
  const std::string bare =
      std::string(R"({"format": 1, "bounds": [-100, -100, 100, 100], )") + spawns + "}";
  const auto built_over = test::atlas_from(R"({"format": 1, "bounds": [-100, -100, 100, 100],
    "obstacles": [{"polygon": [[-50, -50], [50, -50], [50, 50], [-50, 50]]}]})");
  Match match = Match::create(test::atlas_from(bare), {.cars = 2, .players = 2}, 1);
  match.start();
  const std::vector<sim::Car> before = match.world().cars;

  const sim::Outcome outcome = match.advance({{{1, sim::Move{}}, {2, sim::Move{}}}, built_over});
  CHECK(match.atlas() == built_over);
  REQUIRE(outcome.events.size() == 1);
  CHECK(outcome.events[0].type == sim::EventType::moved);
  for (const sim::Car& car : match.world().cars) {
    CHECK_FALSE(built_over->map().terrain.blocks(sim::body_of(built_over->catalogue(), car)));
    CHECK((car.motion.pose == before[car.id - 1].motion.pose) == (car.id != outcome.events[0].car));
  }
}

TEST_CASE("a race keeps its map when the new one has no circuit") {
  const nav::AtlasPtr oval = test::atlas_named("oval");
  const nav::AtlasPtr square = test::atlas_from(test::empty_square);
  Match match = Match::create(oval, {}, 1);
  CHECK(match.objection_to(*square).has_value());
  match.advance({.new_atlas = square});
  CHECK(match.atlas() == oval);
}

}  // namespace wreckon::game
