#include "support/catch.hpp"
#include "support/scene.hpp"
#include "wreckon/content/load.hpp"
#include "wreckon/game/scripts.hpp"

namespace wreckon {
namespace {

using game::Match;

nav::AtlasPtr with_source(const nav::AtlasPtr& atlas, std::string source) {
  return nav::with_script(atlas, std::make_shared<script::Script>(std::move(source), "own.lua"));
}

Match match_of(std::string source, game::Setup setup = {}) {
  setup.mode = game::Mode::named("own");
  return Match::create(with_source(test::atlas_from(test::empty_square), std::move(source)), setup,
                       1);
}

TEST_CASE("a scripted match goes on bit for bit from any turn, with the script loaded anew") {
  const std::string name = GENERATE("flag", "hill", "deathmatch");
  const nav::AtlasPtr map = test::atlas_named(name);
  const auto load = [&] { return game::with_script_for(map, {}, content::find_map(name)); };
  Match match = Match::create(load(), {.cars = 4, .turns = 60}, 7);
  while (match.phase() == game::Phase::running) {
    Match restored = Match::restore(load(), match.save());
    match.advance({});
    restored.advance({});
    REQUIRE(restored.hash() == match.hash());
  }
  CHECK(match.result()->reason != "script_error");
}

TEST_CASE("matches share one Lua state, and hold none of their own") {
  const nav::AtlasPtr atlas =
      game::with_script_for(test::atlas_named("flag"), {}, content::find_map("flag"));
  std::vector<Match> matches;
  for (int seed = 0; seed < 20; ++seed) {
    matches.push_back(Match::create(atlas, {.cars = 2}, seed));
    matches.back().advance({});
  }
  CHECK(atlas->script()->state_count() == 1);
}

TEST_CASE("a new script keeps the memory and scores, and is tried first") {
  Match match =
      match_of("return { start = function(m) m.memory.n = 5 m:score('1', 1) end }", {.cars = 2});
  const auto version = [&](std::string source) {
    return game::Inputs{.new_atlas = with_source(match.atlas(), std::move(source))};
  };
  CHECK(match.fault_in_trial(version("return { turn = function(m)\nm:score('1', m.memory.k) end }"))
            .value_or("")
            .starts_with("own.lua:2: "));
  const game::Inputs good = version(
      "return { reload = function(m) m.memory.k = m.memory.n * 2 end,"
      "         turn = function(m) m:score('1', m.memory.k) end }");
  CHECK_FALSE(match.fault_in_trial(good));
  match.advance(good);
  match.advance({});
  CHECK(match.progress().scores.value()[0] == 11);
}

TEST_CASE("a car that has resigned never comes back, and its team loses whatever its score") {
  Match match = match_of(
      "return { turn = function(m) m:score('1', 1) for _, car in ipairs(m.cars) do"
      "  if car.out_turns > 0 then m:respawn(car) end end end }",
      {.cars = 3, .players = 3});
  match.start();
  match.advance({.orders = {{.car = 1, .resign = true}}});
  match.advance({});
  CHECK_FALSE(match.takes_orders(1));
  match.advance({.orders = {{.car = 2, .resign = true}}});
  REQUIRE(match.result());
  CHECK(match.result()->winners == std::vector<CarId>{3});
}

TEST_CASE("a zone's centre is inside it, whatever its shape") {
  const auto zone = content::Zone::of_polygon(
      {{0, 0}, {30, 0}, {30, 30}, {20, 30}, {20, 10}, {10, 10}, {10, 30}, {0, 30}});
  CHECK(contains(zone.polygon, zone.centre));
  CHECK(zone.radius_m > 4);
  CHECK_FALSE(zone.holds({15, 20}));
  CHECK(zone.meets({{-5, 29}, {15, 29}}));
}

}  // namespace
}  // namespace wreckon
