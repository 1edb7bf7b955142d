#include <numeric>
#include <set>

#include "game/state.hpp"
#include "support/catch.hpp"
#include "support/racing.hpp"
#include "wreckon/ai/pilot.hpp"
#include "wreckon/core/refusal.hpp"
#include "wreckon/nav/course.hpp"
#include "wreckon/nav/racing_line.hpp"

using namespace wreckon;

namespace {

nav::AtlasPtr loop_through(const std::string& waypoints,
                           const std::string& road = R"("walls": true, "width": 14)",
                           const std::string& more = "") {
  return test::atlas_from(R"({"format": 1, "paths": {"main": {"loop": true, )" + road +
                          R"(, "waypoints": [)" + waypoints + "]}}" + more + "}");
}

const char* const oblong = "[0, 0], [150, 0], [150, 100], [-150, 100], [-150, 0]";

/// Drives car 1 through `points`, as a player might, and gives the laps that it has then done.
int laps_after_visiting(game::Match& match, const std::vector<Vec2>& points) {
  for (const Vec2 point : points) {
    for (int turn = 0; turn < 90 && distance(match.world().cars[0].position(), point) > 9; ++turn) {
      const sim::Sight sight(match.world(), match.rules());
      const ai::Situation seen = ai::situation_of(*match.atlas(), match.rules(), sight.everything(),
                                                  match.world().cars[0], 1, match.turn());
      match.advance({{{.car = 1, .move = ai::drive_toward(seen, point, 8)}}});
    }
    REQUIRE(distance(match.world().cars[0].position(), point) <= 9);
  }
  return *match.standing(1).laps_done;
}

game::Match practice_on(const nav::AtlasPtr& atlas) {
  game::Setup setup = test::unarmed_race({"ace"});
  setup.laps = 9;
  return game::Match::create(atlas, setup, 1);
}

double perfect_lap_s(const game::Match& match) {
  const sim::Car& car = match.world().cars[0];
  return match.atlas()->course().main_lines().lanes(car.chassis, car.tyres).fastest.lap_s;
}

}  // namespace

TEST_CASE("a race needs a circuit") {
  CHECK_THROWS_AS(game::Match::create(test::atlas_from(test::empty_square), test::mixed_field(), 1),
                  Refusal);
}

TEST_CASE("cars take the map's spawns, and the rest line up behind the line") {
  const auto atlas =
      loop_through(oblong, R"("walls": true, "width": 14)", R"(, "spawns": [{"x": 10, "y": 2}])");
  const game::Match match = game::Match::create(atlas, test::mixed_field(), 1);
  CHECK(match.world().cars[0].position() == Vec2{10, 2});
  for (const sim::Car& car : match.world().cars) {
    CHECK((car.id == 1 || car.position().x < 0));
    CHECK(match.standing(car.id).place == static_cast<int>(car.id));
  }
}

TEST_CASE("lap times are interpolated, and add up to the finishing times, which give the places") {
  game::Match match = game::Match::create(test::atlas_named("oval"), test::mixed_field(), 1);
  std::vector<CarId> order;
  while (match.phase() == game::Phase::running) {
    const int turn = match.turn();
    for (const sim::Event& event : match.advance({}).events) {
      if (event.type != sim::EventType::finish) continue;
      order.push_back(*event.car);
      const std::vector<double>& laps_s = match.tally(*event.car).laps_s;
      CHECK(laps_s.size() == 3);
      CHECK(std::accumulate(laps_s.begin(), laps_s.end(), 0.0) == Approx(turn - 1 + event.t));
      CHECK((event.t > 0 && event.t < 1));
      CHECK(event.number == static_cast<int>(order.size()));
      CHECK(match.world().find(*event.car)->status == sim::Status::finished);
    }
  }
  CHECK(match.result()->reason == "finished");
  CHECK(match.result()->places == order);
  CHECK(match.result()->winners == std::vector{order.front()});
}

TEST_CASE("driving backwards over the line earns no lap") {
  game::Match match = practice_on(loop_through(oblong, R"("width": 14)"));
  CHECK(laps_after_visiting(match, {{40, 0}, {-40, 0}, {40, 0}, {-40, 0}, {40, 0}}) == 0);
  CHECK(laps_after_visiting(match, {{-150, 0}, {-150, 100}, {150, 100}, {150, 0}, {-40, 0}}) == 0);
  const std::vector<Vec2> lap{{150, 0}, {150, 100}, {-150, 100}, {-150, 0}, {40, 0}};
  CHECK(laps_after_visiting(match, lap) == 1);
}

TEST_CASE("a short cut across the infield earns no lap, but running wide costs none") {
  const auto atlas = loop_through(oblong, R"("width": 14)");
  game::Match cheat = practice_on(atlas);
  CHECK(laps_after_visiting(cheat, {{40, 0}, {40, 100}, {-40, 100}, {-40, 0}, {40, 0}}) == 0);
  game::Match wide = practice_on(atlas);
  CHECK(laps_after_visiting(
            wide,
            {{100, -40}, {190, -30}, {190, 130}, {0, 100}, {-150, 100}, {-150, 0}, {40, 0}}) == 1);
}

TEST_CASE("turning off at a crossing earns no lap") {
  game::Match match = practice_on(
      loop_through("[-100, 0], [150, 0], [150, 150], [0, 150], [0, -150], [-150, -150], [-150, 0]",
                   R"("width": 14)"));
  const std::vector<Vec2> one_lobe{{0, 0}, {0, -150}, {-150, -150}, {-150, 0}, {-60, 0}};
  CHECK(laps_after_visiting(match, one_lobe) == 0);
}

TEST_CASE("on a figure of eight, every lap of every car is a whole one") {
  game::Setup setup = test::mixed_field();
  setup.chassis = {"reference", "heavy", "light", "medium"};
  const test::RaceReport report = test::run_race(test::atlas_named("knot"), setup, GENERATE(1, 2));
  CHECK(report.finished == 8);
  for (const sim::Car& car : report.match.world().cars) {
    const double perfect_s =
        report.match.atlas()->course().main_lines().lanes(car.chassis, car.tyres).fastest.lap_s;
    for (const double lap_s : report.match.tally(car.id).laps_s)
      CHECK((lap_s > perfect_s && lap_s < 1.7 * perfect_s));
  }
}

TEST_CASE("an ace laps near the limit, ahead of a regular, who is ahead of a rookie") {
  const nav::AtlasPtr atlas = test::atlas_named(GENERATE("oval", "knot"));
  std::vector<double> laps_s;
  for (const char* driver : {"ace", "regular", "rookie"}) {
    const test::RaceReport report = test::run_race(atlas, test::unarmed_race({driver}), 1);
    CHECK(report.wall_hits == 0);
    laps_s.push_back(report.match.tally(1).laps_s.at(1) / perfect_lap_s(report.match));
  }
  CHECK(laps_s[0] < 1.05);
  CHECK(laps_s[1] > laps_s[0] + 0.02);
  CHECK(laps_s[2] > laps_s[1] + 0.02);
}

TEST_CASE("a car brakes in time for a hairpin at the end of a long straight") {
  const auto atlas = loop_through("[0, 0], [600, 0], [600, 16], [-100, 16], [-100, 0]",
                                  R"("walls": true, "width": 10)");
  game::Setup setup = test::unarmed_race({"ace"});
  setup.chassis = {GENERATE("reference", "light", "medium", "heavy")};
  const test::RaceReport report = test::run_race(atlas, setup, 1);
  CHECK(report.finished == 1);
  CHECK(report.wall_hits == 0);
}

TEST_CASE("any rough loop gives a quick, clean lap in any chassis, and a race that all finish") {
  const std::vector<std::string> chassis{"reference", "light", "medium", "heavy"};
  for (std::uint64_t seed = 100; seed < 116; ++seed) {
    CAPTURE(seed);
    const nav::AtlasPtr atlas = test::atlas_from(test::rough_loop(seed));
    game::Setup setup = test::unarmed_race({"ace"});
    setup.chassis = {chassis[seed % chassis.size()]};
    const test::RaceReport lone = test::run_race(atlas, setup, seed);
    CHECK(lone.wall_hits == 0);
    CHECK(lone.match.tally(1).laps_s.at(1) < 1.15 * perfect_lap_s(lone.match));

    setup = test::mixed_field();
    setup.chassis = chassis;
    setup.laps = 1;
    CHECK(test::run_race(atlas, setup, seed).finished == 8);
  }
}

TEST_CASE("odd circuits still give a race that ends with laps done") {
  const auto [waypoints, road, more] = GENERATE(table<const char*, const char*, const char*>({
      {"[0, 0], [20, 0], [20, 20], [0, 20]", R"("width": 10)", ""},
      {"[0, 0], [90, 0], [45, 70]", R"("width": 60, "walls": true)", ""},
      {"[4500000, 5500000], [4500200, 5500000], [4500100, 5500150]",
       R"("width": 12, "walls": true)", ""},
      {"[50, 50], [250, 50], [250, 150], [50, 150]", R"("width": 12)", R"(, "repeat": [300, 200])"},
      {"[0, 0], [200, 0], [200, 100], [0, 100]", R"("width": 12)",
       R"(, "obstacles": [{"rectangle": [90, -9, 100, 9]}])"},
  }));
  CAPTURE(waypoints, road, more);
  const auto setup = test::unarmed_race({"ace", "rookie", "regular"});
  CHECK(test::run_race(loop_through(waypoints, road, more), setup, 1).finished == 3);
}

TEST_CASE("an ace overtakes a field of rookies") {
  std::vector<std::string> drivers(8, "rookie");
  drivers.back() = "ace";
  game::Setup setup = test::unarmed_race(drivers);
  setup.laps = 6;
  const nav::AtlasPtr atlas = test::atlas_named("knot");
  int wins = 0;
  for (int seed = 1; seed <= 3; ++seed)
    wins += test::run_race(atlas, setup, seed).match.standing(8).place == 1 ? 1 : 0;
  CHECK(wins >= 2);
}

TEST_CASE("the two-second check prevents nine contacts in ten") {
  const nav::AtlasPtr atlas = test::atlas_named("oval");
  const nav::AtlasPtr blind = test::without_the_check(atlas);
  int with = 0;
  int without = 0;
  for (int seed = 1; seed <= 5; ++seed) {
    with += test::run_race(atlas, test::mixed_field(), seed).unchosen_contacts;
    without += test::run_race(blind, test::mixed_field(), seed).unchosen_contacts;
  }
  CHECK(without > 20);
  CHECK(10 * with <= without);
}

TEST_CASE("drivers overtake, defend and race side by side") {
  game::Match match = game::Match::create(test::atlas_named("knot"), test::mixed_field(), 1);
  std::set<std::string> decisions;
  for (int turn = 0; turn < 120; ++turn) {
    std::vector<ai::Explanation> said;
    match.advance({}, &said);
    for (const ai::Explanation& explanation : said) decisions.insert(explanation.decision);
  }
  for (const char* decision : {"follow", "overtake", "defend", "side by side"})
    CHECK(decisions.contains(decision));
}

TEST_CASE("a bold driver leans on or rams its rivals, but never a team-mate") {
  const bool one_team = GENERATE(false, true);
  const nav::AtlasPtr atlas = test::atlas_named("knot");
  game::Setup setup = test::unarmed_race(std::vector<std::string>(8, "ace"));
  setup.laps = 2;
  setup.chassis = {"light", "heavy"};
  if (one_team) setup.teams = 1;
  int chosen = 0;
  for (int seed = 1; seed <= 16 && chosen == 0; ++seed)
    chosen += test::run_race(atlas, setup, seed).chosen_contacts;
  CHECK((chosen == 0) == one_team);
}

TEST_CASE("aggression rises down the field, and falls with wounds") {
  const content::Driver driver{.aggression = 0.5};
  sim::Car car;
  CHECK(ai::aggression_of(driver, car, 1, 8) < 0.5);
  CHECK(ai::aggression_of(driver, car, 8, 8) > 0.5);
  car.health.driver = 0.2;
  CHECK(ai::aggression_of(driver, car, 8, 8) < 0.5);
}

TEST_CASE("cars keep their laps when the circuit changes") {
  const std::string changed = GENERATE(
      "[0, 0], [220, 0], [220, 100], [-150, 100], [-150, 0]",     // longer
      "[0, 30], [100, 30], [100, 130], [-150, 130], [-150, 30]",  // moved from under the cars
      "[150, 50], [150, 100], [-150, 100], [-150, 0], [150, 0]",  // a new start line
      "[0, 0], [-150, 0], [-150, 100], [150, 100], [150, 0]");    // the other way round
  const int reload_turn = GENERATE(1, 37, 52);
  CAPTURE(changed, reload_turn);
  game::Match match = game::Match::create(loop_through(oblong),
                                          test::unarmed_race({"ace", "regular", "rookie"}), 1);
  while (match.turn() < reload_turn) match.advance({});
  game::Match unchanged = match;
  unchanged.advance({});
  match.advance({.new_atlas = loop_through(changed)});
  for (CarId car = 1; car <= 3; ++car)
    CHECK(match.standing(car).laps_done == unchanged.standing(car).laps_done);
  test::play_out(match);
  for (CarId car = 1; car <= 3; ++car) {
    CHECK(match.tally(car).laps_s.size() == 3);
    for (const double lap_s : match.tally(car).laps_s)
      CHECK((lap_s > 0.5 * perfect_lap_s(match) && lap_s < 2.5 * perfect_lap_s(match)));
  }
}

TEST_CASE("a wreck that blocks the road is towed away, and one that does not stays") {
  const double width_m = GENERATE(6.0, 16.0);
  game::Match match = game::Match::create(
      loop_through(oblong, R"("walls": true, "width": )" + std::to_string(width_m)),
      test::unarmed_race({"ace", "ace"}), 1);
  sim::Car& wreck = match.state().world.cars[0];
  wreck.motion.pose = {{4, 0}, pi / 2};
  wreck.status = sim::Status::wrecked;
  match.state().world.cars[1].motion.pose.position.x = -14;
  test::play_out(match);
  CHECK(match.result()->places == std::vector<CarId>{2, 1});
  CHECK(match.tally(2).laps_s.size() == 3);
  CHECK((std::abs(match.world().cars[0].position().y) > width_m / 2) == (width_m < 10));
}

TEST_CASE("a car that never moves holds up the end only for a while") {
  game::Match match =
      game::Match::create(test::atlas_named("oval"), test::unarmed_race({"ace", "ace"}), 1);
  while (match.phase() == game::Phase::running) match.advance({{{.car = 1, .move = sim::Move{}}}});
  CHECK(match.result()->reason == "finished");
  CHECK(match.result()->places == std::vector<CarId>{2, 1});
  CHECK(match.tally(1).car_hits == 0);
  CHECK(match.turn() < 420);
}

TEST_CASE("at the turn limit, the car that is furthest round wins") {
  game::Setup setup = test::unarmed_race({"rookie", "ace"});
  setup.turns = 60;
  const test::RaceReport report = test::run_race(test::atlas_named("knot"), setup, 1);
  CHECK(report.match.result()->reason == "turn_limit");
  CHECK(report.match.result()->winners == std::vector<CarId>{2});
}

TEST_CASE("an armed race starts with cold weapons, and is still a race") {
  game::Setup setup = test::mixed_field();
  setup.armed = true;
  game::Match match = game::Match::create(test::atlas_named("knot"), setup, 1);
  std::optional<int> first_shot_turn;
  int finished = 0;
  while (match.phase() == game::Phase::running) {
    for (const sim::Event& event : match.advance({}).events) {
      if (event.weapon && !first_shot_turn) first_shot_turn = match.turn();
      finished += event.type == sim::EventType::finish ? 1 : 0;
    }
  }
  CHECK(first_shot_turn > 15);
  CHECK(finished >= 4);
}

TEST_CASE("a field of sixty gets through a hairpin without a pile-up") {
  game::Setup setup = test::mixed_field();
  setup.cars = 60;
  setup.laps = 1;
  const auto hairpin = loop_through("[0, 0], [700, 0], [700, 30], [-500, 30], [-500, 0]");
  const test::RaceReport report = test::run_race(hairpin, setup, 1);
  CHECK(report.finished == 60);
  CHECK(report.unchosen_contacts < 40);
}

TEST_CASE("two crowds take turns at a crossing") {
  game::Setup setup = test::mixed_field();
  setup.cars = 80;
  setup.laps = 1;
  setup.turns = 400;
  setup.damage = false;
  CHECK(test::run_race(test::atlas_named("knot"), setup, 3).finished >= 78);
}

TEST_CASE("a car in a queue waits its turn, and is not blamed for it") {
  game::Match match = game::Match::create(loop_through(oblong, R"("walls": true, "width": 4)"),
                                          test::unarmed_race({"ace", "ace", "ace"}), 1);
  const int standing_turns = GENERATE(14, 30);
  while (match.turn() < standing_turns) {
    std::vector<ai::Explanation> said;
    match.advance({{{.car = 1, .move = sim::Move{}}}}, &said);
    if (match.turn() < 15) CHECK(said.front().decision != "recover");
  }
  while (match.turn() < 45) match.advance({});
  CHECK(match.world().cars[0].active() == (standing_turns == 14));
  CHECK((match.world().cars[1].active() && match.world().cars[2].active()));
}
