#include "support/arenas.hpp"
#include "support/catch.hpp"
#include "wreckon/content/load.hpp"

namespace wreckon::test::trails_mode {

using game::Match;
using game::Mode;

const Bot straight_on = [](const ai::Situation&) { return sim::Move{0, -1}; };

TEST_CASE("players who go out in the same turn draw") {
  const DuelResult duel =
      play_duel(atlas_named("grid"), Mode::trails, {.bot = straight_on}, {.bot = straight_on}, 1);
  CHECK_FALSE(duel.winner);
  CHECK(duel.turns == 8);
}

TEST_CASE("an ace does not let a player who drives straight at it force a draw") {
  for (std::uint64_t seed = 1; seed <= 3; ++seed) {
    CHECK(
        play_duel(atlas_named("grid"), Mode::trails, {"ace"}, {.bot = straight_on}, seed).winner ==
        0);
  }
}

TEST_CASE("a text map is played as trails, unarmed, and its corridors can be driven") {
  const auto map =
      content::read_map("7 5\n#######\n#1    #\n# ### #\n#    2#\n#######\n", "loop.txt");
  const auto atlas = std::make_shared<const nav::Atlas>(map, content::load_catalogue());
  const std::string chassis = GENERATE("reference", "heavy");
  Match match = Match::create(atlas, {.cars = 1, .drivers = {"ace"}, .chassis = {chassis}}, 1);
  CHECK(match.setup().mode == Mode::trails);
  CHECK(match.world().cars[0].weapons.empty());
  play_out(match);
  // Once round is 144 m along the middle, which takes 20 turns at the least speed.
  CHECK(match.turn() > 18);
}

TEST_CASE("trails can be played by several cars on a native map") {
  Match match = Match::create(atlas_named("pit"),
                              {.mode = Mode::trails, .cars = 4, .drivers = {"rookie"}}, 2);
  play_out(match);
  CHECK(match.result()->reason != "turn_limit");
  CHECK(match.world().trails.size() == 4);
}

TEST_CASE("an ace outlasts a rookie in 85% of trails duels") {
  int wins = 0;
  for (int seed = 1; seed <= 80; ++seed) {
    wins += play_duel(random_grid(seed), Mode::trails, {"ace"}, {"rookie"}, seed).winner == 0;
  }
  CHECK(wins >= 68);
}

}  // namespace wreckon::test::trails_mode
