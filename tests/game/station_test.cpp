#include "game/state.hpp"
#include "support/catch.hpp"
#include "support/scene.hpp"

using namespace wreckon;

namespace {

const nav::AtlasPtr& square_with_a_depot() {
  static const nav::AtlasPtr atlas =
      test::atlas_from(R"({"format": 1, "bounds": [-150, -150, 150, 150],
      "paths": {"ring": {"loop": true, "waypoints": [[0, -100], [100, -100], [100, 100], [-100, 100], [-100, -100]]}},
      "spawns": [{"x": 0, "y": -100}, {"x": 0, "y": 100}], "wilderness": {"gangs": []},
      "stations": [{"name": "Depot", "x": 5, "y": -100, "offers": {"repair": 1, "ammunition": 1}}]})");
  return atlas;
}

int services_in(const sim::Outcome& outcome) {
  return static_cast<int>(
      std::ranges::count(outcome.events, sim::EventType::service, &sim::Event::type));
}

}  // namespace

TEST_CASE("a station serves a car once for each stop, up to the mode's own load") {
  const auto mode = GENERATE(game::Mode::race, game::Mode::arena, game::Mode::wilderness);
  game::Match match = game::Match::create(square_with_a_depot(), {.mode = mode, .cars = 2}, 1);
  const sim::Car fresh = match.world().cars[0];
  match.state().world.cars[0].weapons[0].ammo = 0;
  match.state().world.cars[0].health.engine = 0.5;
  int services = 0;
  for (int turn = 0; turn < 8; ++turn)
    services += services_in(
        match.advance({{{.car = 1, .move = sim::Move{}}, {.car = 2, .move = sim::Move{}}}}));
  CHECK(services == 1);
  CHECK(match.world().cars[0].weapons[0].ammo == fresh.weapons[0].ammo);
  CHECK(match.world().cars[0].health.engine == 1);
}

TEST_CASE("a fighter with empty guns goes for ammunition") {
  game::Match match =
      game::Match::create(square_with_a_depot(), {.mode = game::Mode::arena, .damage = false}, 1);
  match.state().world.cars[1].weapons[0].ammo = 0;
  while (match.turn() < 40 && match.world().cars[1].weapons[0].ammo == 0)
    match.advance({{{.car = 1, .move = sim::Move{}}}});
  CHECK(match.world().cars[1].weapons[0].ammo > 0);
}

TEST_CASE("an empty list of gangs leaves the travellers alone on the map") {
  const game::Match match = game::Match::create(square_with_a_depot(), {}, 1);
  CHECK(match.world().cars.size() == 2);
  for (const sim::Car& car : match.world().cars) CHECK(match.standing(car.id).role == "traveller");
}
