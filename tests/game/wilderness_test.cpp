#include <fmt/format.h>
#include <fmt/ranges.h>

#include "support/catch.hpp"
#include "support/wilderness_trials.hpp"
#include "wreckon/core/refusal.hpp"

namespace wreckon::game::wild {
namespace {

/// An endless straight road along y = 0. `more` is further members of the map, each with a comma.
nav::AtlasPtr highway(std::string_view wilderness, std::string_view more = "",
                      double width_m = 14) {
  return test::atlas_from(fmt::format(
      R"({{"format": 1, "repeat": [2000, 2000], {} "wilderness": {{{}}},
          "paths": {{"road": {{"width": {}, "waypoints": [[0, 0], [2000, 0]]}}}}}})",
      more, wilderness, width_m));
}

nav::AtlasPtr highway_with_gangs(std::string_view gangs, std::string_view more = "",
                                 double width_m = 14) {
  return highway(fmt::format(R"("waves": {{"count": 0}}, "gangs": [{}])", gangs), more, width_m);
}

const ai::gang::Gang& gang_of(Match& match, CarId car) {
  return test::wilderness_in(match).population.band_of(car)->gang;
}

sim::Car& car_in(Match& match, CarId car) { return *match.state().world.find(car); }

/// Plays until `done(outcome)`, and returns whether that came within `turns`.
template <class Done>
bool play_until(Match& match, int turns, Done done, const Inputs& inputs = {}) {
  for (int i = 0; i < turns && match.phase() == Phase::running; ++i) {
    if (done(match.advance(inputs))) return true;
  }
  return false;
}

void play_for(Match& match, int turns, const Inputs& inputs = {}) {
  play_until(match, turns, [](const sim::Outcome&) { return false; }, inputs);
}

auto happens(sim::EventType type) {
  return [type](const sim::Outcome& outcome) {
    return std::ranges::count(outcome.events, type, &sim::Event::type) > 0;
  };
}

Match with_one_player(const nav::AtlasPtr& atlas, int cars = 1) {
  Match match = Match::create(atlas, {.cars = cars, .players = 1}, 1);
  match.start();
  return match;
}

const Inputs first_car_stands{.orders = {{.car = 1, .move = sim::Move{}}}};

}  // namespace

TEST_CASE("a convoy trades across many repetitions and loses no car") {
  const auto convoy = test::atlas_named("wilderness")->map().wilderness.gangs.front();
  const test::Tour tour = test::tour(test::wilderness_of({convoy}), 800, 1);
  CHECK(tour.cars_lost == 0);
  CHECK(tour.repetitions >= 4);
  CHECK(tour.services >= 15);
}

TEST_CASE("followers hold their slots") {
  using content::Formation;
  const auto formation = GENERATE(Formation::column, Formation::wedge, Formation::line);
  const content::Gang gang{.role = content::Role::trader, .formation = formation, .cars = 5};
  const test::Tour tour = test::tour(test::wilderness_of({gang}, false), 300, 1);
  CHECK(tour.slot_error_lengths < 2);
  CHECK((tour.spread_share > 0) == (formation != Formation::column));
}

TEST_CASE("a formation is as wide as the road allows") {
  const auto width_m = GENERATE(5.0, 8.0, 20.0);
  auto match = Match::create(
      highway_with_gangs(R"({"role": "trader", "formation": "line", "cars": 4})", "", width_m),
      {.full_physics = true}, 1);
  play_for(match, 30);
  Aabb span;
  for (const sim::Car& car : match.world().cars) span = merge(span, around(car.position()));
  CHECK(std::max(span.high.y, -span.low.y) < width_m / 2 - 0.9);
  const double rows = width_m == 5 ? 4 : width_m == 8 ? 2 : 1;
  CHECK(span.size().x ==
        Approx(ai::gang::column_length_m(static_cast<std::size_t>(rows))).margin(4));
}

TEST_CASE("a fight across a seam goes as it does in the middle of a tile") {
  // In these, a gang has to choose between two equal heirs, to close on its prey, and to lay an
  // ambush.
  const int seed = GENERATE(5, 7, 14);
  const auto middle = test::fight_at({}, Vec2{-1, -1} * test::fight_tile_m / 2, 30, seed);
  const auto across = test::fight_at(Vec2{2000, -2000} * test::fight_tile_m, {}, 30, seed);
  const auto armour_left = [](const sim::Car& car) { return car.armour[sim::Side::front]; };
  REQUIRE(std::ranges::min(middle, {}, armour_left).armour[sim::Side::front] < 60);
  for (std::size_t i = 0; i < middle.size(); ++i) {
    CHECK(distance(middle[i].position(), across[i].position()) < 0.01);
    CHECK(armour_left(middle[i]) == Approx(armour_left(across[i])).margin(0.01));
  }
}

TEST_CASE("a convoy whose leader falls is led by another trader") {
  auto match = Match::create(highway_with_gangs(R"({"role": "trader", "cars": 2, "escorts": 2,
      "weapons": [], "escort": {"chassis": "heavy"}})"),
                             {.full_physics = true}, 1);
  play_for(match, 5);
  REQUIRE(match.standing(1).leader);
  car_in(match, 1).status = sim::Status::wrecked;
  CHECK(play_until(match, 1, happens(sim::EventType::leader)));
  CHECK(match.standing(2).leader);
  CHECK(!match.standing(1).leader);

  SECTION("and the wreck is cleared in time") {
    play_for(match, 60);
    CHECK(match.world().find(1) == nullptr);
    CHECK(car_in(match, 2).speed() > 15);
  }
}

TEST_CASE("pirates flee from the strong") {
  auto match = Match::create(highway_with_gangs(R"(
      {"role": "pirate", "cars": 1, "start": [170, 0]},
      {"role": "trader", "cars": 1, "escorts": 4, "start": [0, 0]})"),
                             {}, 1);
  CHECK(gang_of(match, 1).activity == Activity::flee);
  play_for(match, 25);
  CHECK(distance(car_in(match, 1).position(), car_in(match, 2).position()) > 200);
}

TEST_CASE("pirates break formation to kill the weak, and form up again") {
  auto match = Match::create(highway_with_gangs(R"(
      {"role": "pirate", "cars": 3, "start": [0, 0]},
      {"role": "trader", "cars": 1, "chassis": "heavy", "weapons": [], "start": [60, 0]})"),
                             {.full_physics = true}, 1);
  car_in(match, 4).armour = {};
  car_in(match, 4).health.engine = 0.2;
  CHECK(gang_of(match, 1).activity == Activity::fight);
  REQUIRE(play_until(match, 90, [&](const sim::Outcome&) { return !car_in(match, 4).active(); }));
  CHECK(car_in(match, 4).status == sim::Status::wrecked);

  CHECK(play_until(match, 150, [&](const sim::Outcome&) {
    const ai::gang::Gang& gang = test::wilderness_in(match).population.bands.front().gang;
    if (gang.activity != Activity::travel && gang.activity != Activity::lurk) return false;
    const std::size_t last = gang.members.size() - 1;
    const Pose slot = ai::gang::slot_pose(*match.atlas(), gang, last, gang.route.along_m);
    return last > 0 &&
           distance(slot.position, car_in(match, gang.members[last].car).position()) < 3;
  }));
}

TEST_CASE("pirates lie in wait off the road by a choke point, until prey is close") {
  const bool full_physics = GENERATE(true, false);
  const auto atlas = highway_with_gangs(
      R"({"role": "pirate", "cars": 2, "start": [300, 0]})",
      R"("obstacles": [{"rectangle": [700, 9, 720, 60]}, {"rectangle": [700, -60, 720, -9]}],
         "spawns": [{"x": 0, "y": 900}],)");
  Match match = Match::create(atlas, {.cars = 3, .players = 1, .full_physics = full_physics}, 2);
  match.start();
  const auto lurking = [&](const sim::Outcome&) {
    return gang_of(match, 2).activity == Activity::lurk;
  };
  REQUIRE(play_until(match, 400, lurking, first_car_stands));
  play_for(match, 15, first_car_stands);
  for (const CarId id : {2, 3}) {
    const Vec2 position = car_in(match, id).position();
    CHECK(std::abs(std::remainder(position.x - 710, 2000)) < 70);
    CHECK(std::abs(position.y) > 7);
    CHECK(car_in(match, id).speed() < 0.1);
  }

  const Vec2 ambush = car_in(match, 2).position();
  car_in(match, 1).motion.pose.position = ambush + Vec2{0, 160};
  CHECK(lurking(match.advance(first_car_stands)));
  car_in(match, 1).motion.pose.position = ambush + Vec2{0, 70};
  match.advance(first_car_stands);
  CHECK(gang_of(match, 2).activity == Activity::fight);
}

TEST_CASE("a station serves a player who stands there for as long as it asks") {
  Match match =
      with_one_player(highway(R"("waves": {"count": 0})", R"("spawns": [{"x": 4100, "y": 0}],
      "stations": [{"name": "Depot", "x": 100, "y": 5, "turns": 3,
                    "offers": {"repair": 0.5, "ammunition": 1, "trade": 2}}],)"));
  car_in(match, 1).armour[sim::Side::front] = 0;
  car_in(match, 1).weapons[0].ammo = 0;
  CHECK(!play_until(match, 2, happens(sim::EventType::service), first_car_stands));
  CHECK(play_until(match, 1, happens(sim::EventType::service), first_car_stands));
  CHECK(car_in(match, 1).armour[sim::Side::front] == 30);
  CHECK(car_in(match, 1).weapons[0].ammo == 60);
  CHECK(match.standing(1).cargo_sold == 2);
  CHECK(!play_until(match, 10, happens(sim::EventType::service), first_car_stands));
}

TEST_CASE("a driver weighs offers against its needs and the distance") {
  const auto atlas =
      highway(R"("waves": {"count": 0})", R"("spawns": [{"x": 0, "y": -2}], "stations": [
      {"name": "Guns", "x": 200, "y": 0, "offers": {"ammunition": 1}},
      {"name": "Patch", "x": 300, "y": 0, "offers": {"repair": 0.1}},
      {"name": "Garage", "x": 500, "y": -30, "offers": {"repair": 1}},
      {"name": "Far garage", "x": 900, "y": 0, "offers": {"repair": 1}}],)");
  const auto first_call = [&](double armour, int ammo) {
    Match match = with_one_player(atlas);
    car_in(match, 1).armour[sim::Side::front] = armour;
    car_in(match, 1).weapons[0].ammo = ammo;
    std::string name;
    play_until(match, 60, [&](const sim::Outcome& outcome) {
      for (const sim::Event& event : outcome.events) name = event.reason.value_or(name);
      return !name.empty();
    });
    return name;
  };
  CHECK(first_call(0, 60) == "Garage");
  CHECK(first_call(60, 0) == "Guns");
  CHECK(first_call(55, 55).empty());
}

TEST_CASE("convoys that meet at a small station are all served, and all leave") {
  auto match = Match::create(
      highway_with_gangs(
          R"(
      {"role": "trader", "cars": 6, "start": [400, 0]}, {"role": "trader", "cars": 6, "start": [310, 0]})",
          R"("stations": [{"x": 600, "y": -12, "radius": 6, "turns": 10, "offers": {"trade": 1}}],)"),
      {.full_physics = true}, 3);
  const auto all_sold = [&](const sim::Outcome&) {
    return std::ranges::all_of(match.world().cars, [&](const sim::Car& car) {
      return match.standing(car.id).cargo_sold > 0;
    });
  };
  REQUIRE(play_until(match, 200, all_sold));
  play_for(match, 45);
  for (const sim::Car& car : match.world().cars) {
    CHECK(car.active());
    CHECK(!car.queueing);
    CHECK(std::abs(std::remainder(car.position().x - 600, 2000)) > 100);
  }
}

TEST_CASE("waves appear just out of sight, stop short of overwhelming, and can be outlasted") {
  const auto atlas = highway(R"("sight": 150, "waves": {"count": 2, "first_size": 1, "growth": 1,
      "every_turns": 5, "rest_turns": 10, "peak": 4})");
  Match match = Match::create(atlas, {.cars = 1, .players = 1, .damage = false}, 1);
  match.start();
  std::vector<int> gang_sizes;
  std::vector<std::pair<std::string, int>> news;
  play_until(
      match, 400,
      [&](const sim::Outcome& outcome) {
        int spawned = 0;
        for (const sim::Event& event : outcome.events) {
          if (event.type == sim::EventType::wave) news.emplace_back(*event.reason, match.turn());
          if (event.type != sim::EventType::spawn) continue;
          const double away_m = distance(*event.at, car_in(match, 1).position());
          CHECK(away_m > 150);
          CHECK(away_m < 230);
          ++spawned;
        }
        if (spawned > 0 && match.progress().wave == 1) gang_sizes.push_back(spawned);
        return false;
      },
      first_car_stands);

  CHECK(gang_sizes == std::vector{1, 2, 1});
  REQUIRE(news.size() == 4);
  CHECK(news[2].second - news[1].second == 10);
  REQUIRE(match.result());
  CHECK(match.result()->reason == "outlasted");
  CHECK(match.result()->winners == std::vector<CarId>{1});
}

TEST_CASE("a wave is called off when the travellers are reeling") {
  Match match = with_one_player(highway(R"("waves": {"rest_turns": 3})"));
  REQUIRE(play_until(match, 3, happens(sim::EventType::spawn), first_car_stands));
  CHECK(!play_until(match, 1, happens(sim::EventType::wave), first_car_stands));
  car_in(match, 1).armour = {};
  car_in(match, 1).health = {0.5, 0.5, 0.5};
  CHECK(play_until(match, 1, happens(sim::EventType::wave), first_car_stands));
  CHECK(gang_of(match, 2).activity == Activity::flee);
}

TEST_CASE("a wave is called off when one side is nearly through, and the next one waits") {
  Match match = with_one_player(highway(R"("waves": {"rest_turns": 3})"));
  REQUIRE(play_until(match, 3, happens(sim::EventType::spawn), first_car_stands));
  car_in(match, 1).armour[sim::Side::rear] = 0;
  car_in(match, 1).health.driver = 0.5;
  CHECK(play_until(match, 1, happens(sim::EventType::wave), first_car_stands));
  CHECK(!play_until(match, 30, happens(sim::EventType::wave), first_car_stands));
  CHECK(play_until(match, 40, happens(sim::EventType::wave), first_car_stands));
}

TEST_CASE("a traveller cannot sit out the waves far from any road") {
  Match match = with_one_player(
      highway(R"("waves": {"rest_turns": 0})", R"("spawns": [{"x": 0, "y": 1000}],)"));
  CHECK(play_until(match, 60, happens(sim::EventType::hit), first_car_stands));
}

TEST_CASE("a traveller wins by reaching the destination, which does not repeat") {
  const auto y = GENERATE(0, 120);
  Match match = with_one_player(highway(fmt::format(R"("destination": {{"x": 2300, "y": {}}})", y),
                                        R"("spawns": [{"x": 0, "y": -2}],)"));
  test::play_out(match);
  CHECK(match.result()->reason == "arrived");
  CHECK(match.result()->winners == std::vector<CarId>{1});
  CHECK(car_in(match, 1).position().x > 2200);
}

TEST_CASE(
    "a gang is never dormant within sight of a traveller or an enemy, and wakes on free ground") {
  auto match = Match::create(test::atlas_named("wilderness"), {.cars = 80, .damage = false}, 4);
  const content::Catalogue& catalogue = match.atlas()->catalogue();
  int wakings = 0;
  for (int turn = 0; turn < 100; ++turn) {
    const sim::World before = match.world();
    const sim::Outcome outcome = match.advance({});
    REQUIRE(std::ranges::is_sorted(outcome.tracks, {}, &sim::Track::car));
    for (const sim::Car& was : before.cars) {
      const sim::Car* car = match.world().find(was.id);
      if (!was.dormant || car == nullptr) continue;
      REQUIRE(distance(was.position(), car->position()) < 60);
      const auto sees_it = [&](const sim::Car& other) {
        return (other.id <= 2 || (other.active() && other.team != car->team)) &&
               before.find(other.id) != nullptr &&
               distance(other.position(), car->position()) <= 200;
      };
      REQUIRE(std::ranges::none_of(match.world().cars, sees_it));
      if (car->dormant) continue;
      ++wakings;
      const Box body = sim::body_of(catalogue, *car);
      REQUIRE(!match.atlas()->map().terrain.blocks(body));
      REQUIRE(std::ranges::count_if(match.world().cars, [&](const sim::Car& other) {
                return !other.dormant && overlaps(body, sim::body_of(catalogue, other));
              }) == 1);
    }
  }
  CHECK(wakings > 5);
}

TEST_CASE("a wilderness match that is saved and restored at any turn goes on bit for bit") {
  auto match = Match::create(test::atlas_named("wilderness"), {.cars = 30}, 5);
  Match twin = match;
  const auto fresh_atlas = test::atlas_named("wilderness");
  while (match.turn() < 100 && match.phase() == Phase::running) {
    match.advance({});
    twin = Match::restore(fresh_atlas, twin.save());
    twin.advance({});
  }
  CHECK(twin.hash() == match.hash());
}

TEST_CASE("gangs find their way on a changed map") {
  auto match = Match::create(test::atlas_named("wilderness"), {.cars = 30, .damage = false}, 6);
  play_for(match, 40);
  match.advance({.new_atlas = test::atlas_from(test::bending_roads(1, 60))});
  play_for(match, 60);
  const nav::RoadGraph& graph = match.atlas()->roads();
  CHECK(std::ranges::count_if(match.world().cars, [&](const sim::Car& car) {
          return distance(graph.at(graph.locate(car.position())).position, car.position()) < 15;
        }) >= 22);
  CHECK(match.objection_to(*test::atlas_from(test::empty_square)));
}

TEST_CASE("waves that cannot be built refuse a new match, and a running one keeps its map") {
  const auto bad = highway(R"("waves": {"rest_turns": 2, "chassis": "hovercraft"})");
  CHECK_THROWS_AS(with_one_player(bad), Refusal);
  Match match = with_one_player(highway(R"("waves": {"rest_turns": 2})"));
  CHECK(match.objection_to(*bad).value_or("").find("hovercraft") != std::string::npos);
  match.advance({.new_atlas = bad});
  CHECK(match.atlas() != bad);
  CHECK(play_until(match, 3, happens(sim::EventType::spawn)));
}

TEST_CASE("any map with a road gives a match that ends") {
  const auto map = GENERATE(
      as<std::string>{}, R"("paths": {"a": {"waypoints": [[0, 0], [3, 0]]}})",
      R"("paths": {"a": {"walls": true, "waypoints": [[0, 0], [600, 0]]}})",
      R"("paths": {"a": {"loop": true, "walls": true, "waypoints": [[0, 0], [400, 0], [400, 300]]}})",
      R"("repeat": [100, 100], "paths": {"a": {"waypoints": [[20, 20], [80, 80]]}})");
  const int cars = GENERATE(1, 9);
  INFO(map << " with " << cars);
  auto match = Match::create(test::atlas_from(R"({"format": 1, )" + map + "}"),
                             {.mode = Mode::wilderness, .cars = cars}, 1);
  test::play_out(match);
  CHECK(match.result()->reason != "turn_limit");
}

TEST_CASE("on any tangle of roads, every car stays somewhere and moves by a turn's drive") {
  const auto seed = GENERATE(range(0U, 12U));
  INFO("seed " << seed);
  Dice dice(seed);
  const double size_m = seed % 4 == 0 ? 6 : 700;
  const auto point = [&] {
    const double x = dice.uniform(0, size_m);
    return fmt::format("[{:.1f}, {:.1f}]", x, dice.uniform(0, size_m));
  };
  std::string paths;
  for (std::size_t i = 0, count = 1 + dice.below(6); i < count; ++i) {
    const std::array points{point(), point(), point()};
    paths += fmt::format(R"({}"{}": {{"loop": {}, "waypoints": [{}]}})", i > 0 ? "," : "", i,
                         dice.chance(0.3), fmt::join(points, ","));
  }
  const auto atlas = test::atlas_from(fmt::format(
      R"({{"format": 1, {} "paths": {{{}}}, "stations": [{{"x": 90, "y": 90, "offers": {{"trade": 1}}}}]}})",
      seed % 2 == 1 ? R"("repeat": [600, 500],)" : "", paths));
  auto match = Match::create(atlas, {.mode = Mode::wilderness, .cars = 12, .turns = 60}, seed);
  while (match.phase() == Phase::running) {
    for (const sim::Track& track : match.advance({}).tracks) {
      REQUIRE(distance(track.start.position, track.poses.back().position) < 60);
      REQUIRE(distance(track.poses.back().position, car_in(match, track.car).position()) < 1e-6);
    }
  }
}

TEST_CASE("a map without roads cannot host a wilderness") {
  CHECK_THROWS_AS(
      Match::create(test::atlas_from(test::empty_square), {.mode = Mode::wilderness}, 1), Refusal);
}

}  // namespace wreckon::game::wild
