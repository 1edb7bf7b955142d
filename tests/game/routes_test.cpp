#include "state.hpp"
#include "support/catch.hpp"
#include "support/fights.hpp"
#include "wreckon/core/refusal.hpp"

namespace wreckon::test::routes {

using game::Match;
using game::Wait;
using Reasons = std::vector<std::string>;

namespace {

/// Two players on a square with a wall, the second far out of the way.
Match two_players() {
  Match match =
      Match::create(atlas_from(square_with_a_wall), {.cars = 2, .players = 2, .damage = false}, 1);
  match.start();
  match.state().world.cars[0].motion = {{{-60, 0}, 0}};
  match.state().world.cars[1].motion = {{{-60, 90}, pi / 2}};
  return match;
}

/// Plays `turns`, the first with `orders` for car 1. Gives the reasons of the route's events.
Reasons play(Match& match, int turns, std::optional<game::PlayerOrders> orders = {},
             const std::vector<sim::Shot>& at_it = {}) {
  Reasons reasons;
  for (; turns > 0; --turns) {
    game::Inputs inputs{.orders = {{.car = 2, .move = sim::Move{}, .fire = at_it}}};
    if (orders) {
      match.check(*orders);
      inputs.orders.push_back(*std::exchange(orders, std::nullopt));
    }
    for (const sim::Event& event : events_of(match.advance(inputs), sim::EventType::route))
      reasons.push_back(*event.reason);
    match = Match::restore(match.atlas(), match.save());
  }
  return reasons;
}

}  // namespace

TEST_CASE("a route says once that it has ended, and turns still do not wait") {
  Match match = two_players();
  CHECK(play(match, 30, {{.car = 1, .via = {{-20, 20}, {-20, -30}}}}) == Reasons{"arrived"});
  CHECK(match.via(1).size() == 1);
  CHECK_FALSE(match.awaits(1));
}

TEST_CASE("a route says when it drops a point") {
  Match match = two_players();
  const Vec2 bad = GENERATE(Vec2{20, 0}, Vec2{300, 0}, Vec2{-60, 90});
  CAPTURE(bad.x, bad.y);
  SECTION("on the way") {
    CHECK(play(match, 70, {{.car = 1, .via = {bad, {-20, -30}}}}) ==
          Reasons{"unreachable", "arrived"});
  }
  SECTION("at the end") {
    CHECK(play(match, 50, {{.car = 1, .via = {bad}, .wait = {{Wait::arrival}}}}).at(0) ==
          "unreachable");
    CHECK(match.awaits(1));
  }
}

TEST_CASE("a route that asks for it hands the car back on arrival") {
  Match match = two_players();
  play(match, 1, {{.car = 1, .via = {{-20, 20}}, .wait = {{Wait::arrival}}}});
  while (!match.awaits(1)) {
    REQUIRE(match.turn() < 20);
    const Reasons reasons = play(match, 1);
    CHECK(reasons == (match.awaits(1) ? Reasons{"arrived"} : Reasons{}));
  }
  CHECK(match.via(1).empty());
  CHECK(distance(match.world().cars[0].position(), {-20, 20}) < 2);
  CHECK(match.world().cars[0].speed() < 0.5);
}

TEST_CASE("points can be added to a route, on the way and at its end") {
  Match match = two_players();
  play(match, 2, {{.car = 1, .via = {{-20, 20}}, .wait = {{Wait::attack}}}});
  play(match, 1, {{.car = 1, .via = {{-20, -30}}, .append = true}});
  CHECK(match.via(1).size() == 2);
  CHECK(match.waits(1).size() == 1);
  CHECK(play(match, 30) == Reasons{"arrived"});
  CHECK(play(match, 30, {{.car = 1, .via = {{-70, -30}}, .append = true}}) == Reasons{"arrived"});
  CHECK(distance(match.world().cars[0].position(), {-70, -30}) < 2);
  CHECK_THROWS_AS(
      match.check({.car = 1, .via = std::vector<Vec2>(game::most_via_points), .append = true}),
      Refusal);
}

TEST_CASE("a route that asks for it waits after an attack, and is kept") {
  const bool asks = GENERATE(false, true);
  Match match = two_players();
  match.state().world.cars[1].motion = {{{-60, 30}, -pi / 2}};
  game::PlayerOrders orders{.car = 1, .via = {{60, -60}}};
  if (asks) orders.wait = {{Wait::attack}};
  CHECK(play(match, 1, orders, {{0, 1}}) == (asks ? Reasons{"attacked"} : Reasons{}));
  CHECK(match.awaits(1) == asks);
  play(match, 1, {{.car = 1}});
  CHECK_FALSE(match.awaits(1));
  CHECK(match.via(1).size() == 1);
}

TEST_CASE("a player fires, and the server steers") {
  Match match = two_players();
  play(match, 3, {{.car = 1, .via = {{60, -60}}, .wait = {{Wait::always}}}});
  CHECK(match.awaits(1));
  Match unarmed = match;
  play(match, 1, {{.car = 1, .fire = {{1}}}});
  play(unarmed, 1, {{.car = 1}});
  CHECK(match.world().objects.size() == 1);
  CHECK(match.world().cars[0].position() == unarmed.world().cars[0].position());
}

TEST_CASE("a wait needs a route") {
  const Match match = two_players();
  CHECK_THROWS_AS(match.check({.car = 1, .wait = {{Wait::attack}}}), Refusal);
  CHECK_THROWS_AS(match.check({.car = 1, .move = sim::Move{}, .append = true}), Refusal);
}

TEST_CASE("in trails, a car on a route keeps off the trails, and rides on after its last point") {
  Match match = Match::create(atlas_from(empty_square),
                              {.mode = game::Mode::trails, .cars = 1, .players = 1}, 1);
  match.start();
  match.state().world.cars[0].motion = {{{-60, 0}, 0}, {7, 0}};
  // The last leg would cross the first.
  match.advance({.orders = {{.car = 1, .via = {{30, 0}, {30, 40}, {0, 40}, {0, -40}}}}});
  while (match.turn() < 70 && !match.result()) match.advance({});
  CHECK(match.takes_orders(1));
}

}  // namespace wreckon::test::routes
