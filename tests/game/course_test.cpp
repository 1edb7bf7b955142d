#include <fmt/format.h>

#include <set>

#include "game/state.hpp"
#include "support/catch.hpp"
#include "support/networks.hpp"
#include "support/racing.hpp"
#include "wreckon/nav/course.hpp"

using namespace wreckon;

namespace {

nav::AtlasPtr course_named(const std::string& name) {
  return test::atlas_named("tests/game/courses/" + name + ".json");
}

/// A walled oblong with a way round the middle of its back straight, and these further keys.
nav::AtlasPtr oblong_with_a_detour(const std::string& more = "") {
  return test::atlas_from(R"({"format": 1, "paths": {
      "main": {"loop": true, "walls": true, "width": 12, "waypoints": [[0, 0], [200, 0], [200, 120], [-200, 120], [-200, 0]]},
      "detour": {"walls": true, "width": 12, "waypoints": [[100, 120], [60, 170], [-60, 170], [-100, 120]]}})" +
                          more + "}");
}

game::Setup field_of(int cars, int laps) {
  game::Setup setup = test::mixed_field();
  setup.cars = cars;
  setup.laps = laps;
  return setup;
}

struct Watched {
  std::vector<sim::Event> events;
  std::set<CarId> visitors;  ///< of the watched area

  int count_of(sim::EventType type) const {
    return static_cast<int>(std::ranges::count(events, type, &sim::Event::type));
  }
};

Watched watch(game::Match& match, const Aabb& area = {}, const game::Inputs& inputs = {}) {
  Watched watched;
  while (match.phase() == game::Phase::running) {
    const sim::Outcome outcome = match.advance(inputs);
    watched.events.insert(watched.events.end(), outcome.events.begin(), outcome.events.end());
    for (const sim::Track& track : outcome.tracks) {
      const auto is_inside = [&](const Pose& pose) { return contains(area, pose.position); };
      if (match.world().find(track.car)->active() && std::ranges::any_of(track.poses, is_inside))
        watched.visitors.insert(track.car);
    }
  }
  return watched;
}

constexpr Aabb on_the_detour{{-20, 150}, {20, 190}};

}  // namespace

TEST_CASE("every car goes round by the detour where the circuit is blocked") {
  CHECK(test::run_race(course_named("detour"), field_of(8, 1), 1).finished == 8);
}

TEST_CASE("a way round that goes back along the circuit is found") {
  const auto atlas = test::atlas_from(R"({"format": 1, "paths": {
      "main": {"loop": true, "walls": true, "width": 14, "waypoints": [[0, 0], [300, 0], [300, 120], [-300, 120], [-300, 0]]},
      "first": {"walls": true, "width": 12, "waypoints": [[200, 120], [160, 200], [-100, 200], [-100, 120]]},
      "second": {"walls": true, "width": 12, "waypoints": [[0, 120], [0, 60], [-200, 60], [-230, 120]]}},
      "obstacles": [{"rectangle": [98, 110, 102, 130]}, {"rectangle": [-162, 110, -158, 130]}]})");
  CHECK(test::run_race(atlas, field_of(4, 2), 1).finished == 4);
}

TEST_CASE("a grid that no lap comes back to is no reason to turn round") {
  const auto atlas = test::atlas_from(R"({"format": 1, "paths": {
      "main": {"loop": true, "walls": true, "width": 14, "waypoints": [[0, 0], [200, 0], [200, 120], [-200, 120], [-200, 0]]},
      "pit": {"walls": true, "width": 10, "waypoints": [[-170, 0], [-120, -25], [80, -25], [130, 0]]}},
      "obstacles": [{"rectangle": [-92, -8, -88, 8]}]})");
  game::Match match = game::Match::create(atlas, field_of(4, 2), 1);
  const Watched watched = watch(match);
  CHECK(watched.count_of(sim::EventType::finish) == 4);
  CHECK(watched.count_of(sim::EventType::wrong_way) == 0);
}

TEST_CASE("drivers leave a longer road alone, until a save or wrecks block the shorter") {
  game::Match match = game::Match::create(oblong_with_a_detour(),
                                          test::unarmed_race({"ace", "ace", "ace", "ace"}), 1);
  game::Match clear = match;
  CHECK(watch(clear, on_the_detour).visitors.empty());

  SECTION("a save, with cars already past the fork") {
    while (match.world().cars[0].position().y < 110 || match.world().cars[0].position().x > 120)
      match.advance({});
    match.advance({.new_atlas = oblong_with_a_detour(
                       R"(, "obstacles": [{"rectangle": [-72, 110, -68, 130]}])")});
    const Watched watched = watch(match, on_the_detour);
    CHECK(watched.visitors.size() == 4);
    CHECK(watched.count_of(sim::EventType::finish) == 4);
  }
  SECTION("wrecks") {
    for (const int i : {0, 1}) {
      sim::Car& wreck = match.state().world.cars[i];
      wreck.motion.pose = {{0, 117.0 + 6 * i}, pi / 2};
      wreck.status = sim::Status::wrecked;
    }
    match.advance({.new_atlas = oblong_with_a_detour()});
    const Watched watched = watch(match, on_the_detour);
    CHECK(watched.visitors.size() == 2);
    CHECK(watched.count_of(sim::EventType::moved) == 0);
  }
}

TEST_CASE("drivers retire when every way is blocked") {
  game::Match match = game::Match::create(
      oblong_with_a_detour(R"(, "obstacles": [{"rectangle": [-2, 110, 2, 190]}])"), field_of(8, 1),
      1);
  const Watched watched = watch(match);
  CHECK(watched.count_of(sim::EventType::retire) == 8);
  CHECK(watched.count_of(sim::EventType::kill) == 0);
  CHECK(match.turn() < 90);
}

TEST_CASE("a field splits at an island") {
  game::Match match = game::Match::create(course_named("island"), field_of(8, 1), 1);
  const Watched watched = watch(match, {{98, 0}, {102, 10}});
  CHECK(watched.count_of(sim::EventType::finish) == 8);
  CHECK((!watched.visitors.empty() && watched.visitors.size() < 8));
}

TEST_CASE("a driver takes the branch that suits its tyres") {
  const auto takes_the_yard = [](const char* tyres) {
    game::Setup setup = test::unarmed_race({"ace"});
    setup.entries = {{.loadout = {.tyres = tyres}}};
    game::Match match = game::Match::create(test::atlas_named("port"), setup, 1);
    return !watch(match, {{0, 150}, {40, 180}}).visitors.empty();
  };
  CHECK(takes_the_yard("offroad"));
  CHECK_FALSE(takes_the_yard("road"));
}

TEST_CASE("a grid half a lap from the line drives one distance") {
  game::Match match = game::Match::create(course_named("far-grid"), field_of(7, 2), 1);
  for (const sim::Car& car : match.world().cars) CHECK(match.standing(car.id).gap_m < 60);
  std::vector<double> times_s;
  for (const sim::Event& event : watch(match).events) {
    if (event.type == sim::EventType::finish) times_s.push_back(*event.seconds);
  }
  REQUIRE(times_s.size() == 7);
  CHECK(times_s.back() - times_s.front() < 20);
}

TEST_CASE("a car that parks on the only lane is towed, and the rest finish") {
  const double throttle = GENERATE(0.0, 0.02);
  game::Match match = game::Match::create(course_named("one-lane"), field_of(4, 1), 1);
  const Watched watched = watch(match, {}, {{{.car = 1, .move = sim::Move{.throttle = throttle}}}});
  CHECK(watched.count_of(sim::EventType::finish) == 3);
  CHECK(watched.count_of(sim::EventType::moved) == 1);
  CHECK(match.result()->places.back() == 1);
}

TEST_CASE("a stage is one run from its first waypoint to its last, whatever lies beyond") {
  const std::string beyond = GENERATE("", R"(, "obstacles": [{"rectangle": [600, 80, 610, 120]}])",
                                      R"(, "ground": "ice")");
  const auto atlas =
      test::atlas_from(R"({"format": 1, "paths": {"main": {"walls": true, "width": 12,
      "waypoints": [[0, 0], [250, 0], [350, 100], [600, 100]]}})" +
                       beyond + "}");
  game::Match match = game::Match::create(atlas, field_of(12, 3), 1);
  CHECK(match.progress().laps == 1);
  const Watched watched = watch(match);
  CHECK(watched.count_of(sim::EventType::finish) == 12);
  CHECK(watched.count_of(sim::EventType::kill) == 0);
  CHECK(match.turn() < 100);
  CHECK(match.objection_to(*test::atlas_named("oval")));
}

TEST_CASE("cutting a corner never pays, however little of it is cut") {
  const auto atlas = test::atlas_from(
      R"({"format": 1, "paths": {"main": {"width": 10, "waypoints": [[0, 0], [300, 0], [300, 300]]}}})");
  // The same ground, with a road that really does take the corner so tightly.
  const double cut_m = GENERATE(4, 6, 8);
  const auto cut = test::atlas_from(fmt::format(
      R"({{"format": 1, "paths": {{"main": {{"width": 10, "waypoints": [[0, 0], [{}, 0], [300, {}], [300, 300]]}}}}}})",
      300 - 4 * cut_m, 4 * cut_m));
  const game::Setup setup = test::unarmed_race({"ace"});
  game::Match guide = game::Match::create(cut, setup, 1);
  game::Match cheat = game::Match::create(atlas, setup, 1);
  while (guide.phase() == game::Phase::running && cheat.phase() == game::Phase::running) {
    std::vector<ai::Explanation> said;
    guide.advance({}, &said);
    cheat.advance({{{.car = 1, .move = said.front().orders.move}}});
  }
  test::play_out(cheat);
  const double honest_s = test::run_race(atlas, setup, 1).match.tally(1).laps_s.at(0);
  CHECK(guide.tally(1).laps_s.at(0) < honest_s);
  CHECK(cheat.tally(1).laps_s.at(0) > honest_s);
}

TEST_CASE("a damaged racer stops for repairs only if enough of the race is left") {
  const auto [health, laps, stops] =
      GENERATE(table<double, int, int>({{0.3, 4, 1}, {0.95, 4, 0}, {0.3, 1, 0}}));
  game::Match match = game::Match::create(test::atlas_named("port"), field_of(3, laps), 1);
  for (int turn = 0; turn < 15; ++turn) match.advance({});
  for (sim::Car& car : match.state().world.cars) car.health.engine = car.health.tyres = health;
  const Watched watched = watch(match);
  CHECK(watched.count_of(sim::EventType::service) == 3 * stops);
  CHECK(watched.count_of(sim::EventType::finish) == 3);
}

TEST_CASE("a race with branches goes on from a save as it would have") {
  game::Match match = game::Match::create(test::atlas_named("port"), field_of(6, 1), 1);
  while (match.phase() == game::Phase::running) {
    game::Match restored = game::Match::restore(match.atlas(), match.save());
    match.advance({});
    restored.advance({});
    REQUIRE(restored.hash() == match.hash());
  }
}

TEST_CASE("a race goes on to its finish whatever network is saved under it") {
  for (std::uint64_t seed = 1; seed <= 8; ++seed) {
    CAPTURE(seed);
    game::Match match = game::Match::create(test::atlas_from(test::random_network(seed).text),
                                            field_of(3, 2), seed);
    while (match.turn() < 12) match.advance({});
    const test::Network next = test::random_network(seed + 100);
    match.advance({.new_atlas = test::atlas_from(next.text)});
    test::play_out(match);
    for (const sim::Car& car : match.world().cars)
      CHECK((car.status == sim::Status::finished ||
             (!next.has_a_way && car.status == sim::Status::retired)));
  }
}

TEST_CASE("on any network, every car finishes if a way exists, and retires if none does") {
  for (std::uint64_t seed = 1001; seed <= 1020; ++seed) {
    CAPTURE(seed);
    const test::Network network = test::random_network(seed);
    game::Setup setup = field_of(4, 1);
    setup.chassis = {"reference", "light", "medium", "heavy"};
    game::Match match = game::Match::create(test::atlas_from(network.text), setup, seed);
    CHECK(watch(match).count_of(network.has_a_way ? sim::EventType::finish
                                                  : sim::EventType::retire) == 4);
  }
}
