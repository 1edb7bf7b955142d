#include "support/catch.hpp"
#include "support/scene.hpp"
#include "wreckon/core/codec.hpp"
#include "wreckon/core/refusal.hpp"
#include "wreckon/game/match.hpp"
#include "wreckon/sim/condition.hpp"

namespace wreckon::game {
namespace {

using Cars = std::vector<CarId>;

content::Condition condition_in(const Match& match, CarId car) {
  return sim::condition_of(match.atlas()->catalogue(), *match.world().find(car));
}

TEST_CASE(
    "a reserved seat may be anywhere on the grid, and open seats take the cars that are left") {
  const auto atlas = test::atlas_named(GENERATE("oval", "arena", "wilderness", "grid"));
  const Setup setup{.players = 3,
                    .entries = {{.player = "ann"}, {}, {}, {.player = "bob"}, {.player = "ann"}}};
  Match match = Match::create(atlas, setup, 1);

  REQUIRE(match.seats().size() == 3);
  CHECK(match.seats()[0].cars == Cars{1, 5});
  CHECK(match.seats()[1].cars == Cars{2});
  CHECK(match.seats()[1].reserved_for.empty());
  CHECK(match.seats()[2].cars == Cars{4});
  CHECK(match.seats()[2].reserved_for == "bob");
  CHECK(match.world().find(5)->team == match.world().find(1)->team);
  CHECK_THROWS_AS(match.equip(2, {.chassis = "heavy"}), Refusal);
}

TEST_CASE("each car's condition at the end is the one that it starts the next match with") {
  const auto atlas = test::atlas_named("arena");
  Match first = Match::create(atlas, {.cars = 4}, 3);
  const std::string as_new = encode(condition_in(first, 1));
  test::play_out(first);
  REQUIRE(encode(condition_in(first, 1)) != as_new);

  Setup setup{.cars = 4};
  for (const sim::Car& car : first.world().cars) {
    setup.entries.push_back({.condition = condition_in(first, car.id)});
  }
  const Match second = Match::create(atlas, setup, 4);
  for (const sim::Car& car : first.world().cars) {
    CHECK(encode(condition_in(second, car.id)) == encode(condition_in(first, car.id)));
    CHECK(second.world().find(car.id)->status == car.status);
  }
}

TEST_CASE("a condition wears a car in every mode, and makes nothing better than new") {
  const auto atlas = test::atlas_named(GENERATE("oval", "arena", "wilderness", "grid"));
  const content::Entry worn{
      .loadout = {.weapons = {{{"light_gun"}, {"light_gun"}}}},
      .condition = {{.armour = {.front = 2, .rear = 1e6},
                     .health = {.tyres = 0.5},
                     .weapons = {{"rocket", 0}, {"light_gun", 1}, {"light_gun", 9999, 0.25}}}}};
  const content::Entry wreck{.condition = {{.health = {.engine = 0}}}};
  Match match = Match::create(atlas, {.entries = {worn, wreck, {worn.loadout}}, .turns = 3}, 1);

  const sim::Car& car = *match.world().find(1);
  const sim::Car& fresh = *match.world().find(3);
  CHECK(car.armour[sim::Side::front] == 2);
  CHECK(car.armour[sim::Side::rear] ==
        atlas->catalogue().chassis[car.chassis].armour[sim::Side::rear]);
  CHECK(car.health.tyres == 0.5);
  if (!fresh.weapons.empty()) {
    CHECK(car.weapons[0].ammo == 1);
    CHECK(car.weapons[1].ammo == fresh.weapons[1].ammo);
    CHECK(car.weapons[1].health == 0.25);
  }
  CHECK_FALSE(match.takes_orders(2));
  test::play_out(match);
  CHECK(match.result()->places.back() == 2);
}

TEST_CASE("a match that is ended from outside ranks the chosen winners first, and wrecks last") {
  const content::Entry wreck{.condition = {{.health = {.driver = 0}}}};
  Match match = Match::create(test::atlas_named("arena"), {.cars = 4, .entries = {wreck}}, 1);
  match.abandon("ended", {3});
  CHECK(match.result()->winners == Cars{3});
  CHECK(match.result()->places == Cars{3, 2, 4, 1});
}

TEST_CASE("a match that is ended from outside ranks a damaged car below a whole one") {
  const content::Entry hurt{.condition = {{.health = {.driver = 0.3}}}};
  Match match = Match::create(test::atlas_named("arena"), {.cars = 3, .entries = {hurt}}, 1);
  match.abandon("ended", {3});
  CHECK(match.result()->places == Cars{3, 2, 1});
}

}  // namespace
}  // namespace wreckon::game
