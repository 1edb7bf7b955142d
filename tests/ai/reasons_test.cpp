#include <set>

#include "support/catch.hpp"
#include "support/racing.hpp"

namespace wreckon::test::reasons {

/// All that a lone ace says on a lap while it brakes.
static std::string said_while_braking(const std::string& middle_waypoint,
                                      const std::string& extra = "") {
  const auto atlas = atlas_from(R"({"format": 1, "ground": "grass", )" + extra +
                                R"("paths": {"main": {"loop": true,
      "waypoints": [[0, 0], )" + middle_waypoint +
                                R"(, [900, 0], [900, 100], [-100, 100], [-100, 0]]}}})");
  game::Match match = game::Match::create(atlas, unarmed_race({"ace"}), 1);
  std::string said;
  while (match.world().cars[0].position().y < 50) {
    const double before = match.world().cars[0].speed();
    std::vector<ai::Explanation> explanations;
    match.advance({}, &explanations);
    if (match.world().cars[0].speed() < before - 1) said += explanations.at(0).why + "\n";
  }
  return said;
}

TEST_CASE("a driver names what it brakes for") {
  using Catch::Contains;
  const std::string plain = said_while_braking("[400, 0]");
  CHECK_THAT(plain, Contains("the bend") && !Contains("waypoint") && !Contains("ice"));
  CHECK_THAT(said_while_braking(R"({"x": 400, "y": 0, "speed": 6})"),
             Contains("the waypoint's speed"));
  CHECK_THAT(
      said_while_braking("[400, 0]",
                         R"("surfaces": [{"surface": "ice", "rectangle": [860, -20, 920, 40]}], )"),
      Contains("on ice"));
  CHECK_THAT(
      said_while_braking("[400, 0]",
                         R"("surfaces": [{"surface": "mud", "rectangle": [400, -20, 500, 40]}], )"),
      Contains("mud"));
}

}  // namespace wreckon::test::reasons
