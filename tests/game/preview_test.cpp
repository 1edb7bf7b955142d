#include "state.hpp"
#include "support/catch.hpp"
#include "support/fights.hpp"
#include "support/gauntlet/maps.hpp"

namespace wreckon::test::preview {

using ai::ContactKind;
using game::Match;

/// When the car first touches something in this turn.
static std::optional<double> first_touch_in(const sim::Outcome& outcome) {
  for (const sim::Event& event : outcome.events) {
    if (event.type == sim::EventType::impact || event.type == sim::EventType::kill || event.object)
      return event.t;
  }
  return std::nullopt;
}

TEST_CASE("a preview says when a move touches a wall, a trail or a mine, and only then") {
  const game::Mode mode = GENERATE(game::Mode::arena, game::Mode::trails);
  const auto atlas = atlas_from(
      gauntlet::map_of(GENERATE(gauntlet::Country::forest, gauntlet::Country::narrow), 1));
  Dice dice(1);
  int touches = 0;
  int wrong = 0;
  int moves = 0;
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    Match match =
        Match::create(atlas, {.mode = mode, .cars = 1, .players = 1, .damage = false}, seed);
    match.start();
    for (int turn = 0; turn < 30 && match.takes_orders(1); ++turn, ++moves) {
      sim::World& world = match.state().world;
      if (mode == game::Mode::arena && turn % 5 == 0) {
        test::lay(match.atlas()->catalogue(), world, "mines",
                  world.cars[0].position() + direction(dice.uniform(-pi, pi)) * 7);
      }
      const game::PlayerOrders orders{
          .car = 1, .move = sim::Move{dice.uniform(-1, 1), dice.uniform(-0.7, 1)}};
      const std::vector<ai::Contact> contacts = match.preview(orders).contacts;
      const auto touch = first_touch_in(match.advance({.orders = {orders}}));
      // A car that leans on a wall, or meets it at under 0.3 m/s, makes no event.
      if (!touch && !contacts.empty() && (contacts[0].closing_speed < 1 || contacts[0].t < 0.15))
        continue;
      touches += touch ? 1 : 0;
      wrong += touch ? contacts.empty() || contacts[0].t > *touch + 0.05 : !contacts.empty();
    }
  }
  CAPTURE(mode, moves, touches);
  CHECK(touches > 40);
  CHECK(wrong <= moves / 200);
}

TEST_CASE("a preview names what would be touched, in order, up to the first solid thing") {
  Match match = Match::create(atlas_from(square_with_a_wall), {.cars = 2, .players = 2}, 1);
  match.start();
  sim::World& world = match.state().world;
  world.cars[0].motion = {{{-10, 0}, 0}, {30, 0}};
  world.cars[1].motion = {{{10, -15}, pi / 2}};
  test::lay(match.atlas()->catalogue(), world, "mines", {0, 1}).id = 7;
  const game::PlayerOrders coast{.car = 1, .move = sim::Move{}};
  auto contacts = match.preview(coast).contacts;
  REQUIRE(contacts.size() == 2);
  CHECK(contacts[0].hazard->id == 7);
  CHECK(contacts[1].kind == ContactKind::wall);
  CHECK(contacts[1].t == Approx(0.9).margin(0.02));
  CHECK(contacts[1].closing_speed == Approx(29.5).margin(0.5));

  world.cars[1].motion.velocity = {0, 22};
  contacts = match.preview(coast).contacts;
  REQUIRE(contacts.size() == 2);
  CHECK(contacts[1].kind == ContactKind::car);
  CHECK(contacts[1].car == 2);

  match.state().rules.sight_m = 9;
  contacts = match.preview(coast).contacts;
  REQUIRE(contacts.size() == 1);
  CHECK(contacts[0].kind == ContactKind::wall);
}

}  // namespace wreckon::test::preview
