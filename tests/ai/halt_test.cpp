#include "support/catch.hpp"
#include "support/scene.hpp"
#include "wreckon/ai/pilot.hpp"

namespace wreckon::ai {

TEST_CASE("a halting car comes to rest, and does not reverse out of a creep") {
  const double speed = GENERATE(0.0, 0.07, 0.12, 6.0);
  test::Scene scene;
  const CarId id = scene.add({}, speed);
  for (int turn = 0; turn < 3; ++turn) {
    scene.play({{halt(scene.seen_by(id))}});
    CHECK(scene.car(id).position().x >= 0);
  }
  CHECK(scene.car(id).speed() == 0);
}

TEST_CASE("a halting car steers past a wall that it cannot stop short of") {
  test::Scene scene(R"({"format": 1, "bounds": [-200, -200, 200, 200],
                        "obstacles": [{"rectangle": [42, -20, 60, 1]}]})");
  const CarId id = scene.add({}, 28);
  for (int turn = 0; turn < 8; ++turn)
    CHECK(scene.play({{halt(scene.seen_by(id))}}).events.empty());
  CHECK(scene.car(id).speed() == 0);
}

}  // namespace wreckon::ai
