#include <set>

#include "sparring/bots.hpp"
#include "state.hpp"
#include "support/catch.hpp"
#include "support/fights.hpp"

namespace wreckon::test::arena {

using game::Match;
using game::Mode;

static void wreck(Match& match, std::initializer_list<CarId> cars) {
  for (const CarId car : cars) match.state().world.find(car)->status = sim::Status::wrecked;
  match.advance({});
}

TEST_CASE("the last team standing wins, its fallen included") {
  Match match =
      Match::create(atlas_from(empty_square), {.cars = 4, .teams = 2, .damage = false}, 1);
  wreck(match, {1});
  wreck(match, {2});
  CHECK(match.standing(1).place == 4);
  CHECK_FALSE(match.standing(3).place);
  REQUIRE_FALSE(match.result());
  wreck(match, {4});
  REQUIRE(match.result());
  CHECK(match.result()->reason == "last_standing");
  CHECK(match.result()->winners == std::vector<CarId>{1, 3});
  CHECK(match.result()->places == std::vector<CarId>{3, 4, 2, 1});
}

TEST_CASE("the last cars going out together is a draw") {
  Match match = Match::create(atlas_from(empty_square), {.cars = 2}, 1);
  wreck(match, {1, 2});
  CHECK(match.result()->reason == "draw");
  CHECK(match.result()->winners.empty());
}

TEST_CASE("at the turn limit the car in better condition wins, and equals draw") {
  Match even =
      Match::create(atlas_from(empty_square), {.cars = 2, .damage = false, .turns = 30}, 1);
  Match uneven = even;
  uneven.state().world.find(1)->armour[sim::Side::rear] -= 1;
  play_out(even);
  play_out(uneven);
  CHECK(even.turn() == 31);
  CHECK(even.result()->reason == "turn_limit");
  CHECK(even.result()->winners.empty());
  CHECK(uneven.result()->winners == std::vector<CarId>{2});
}

TEST_CASE("a car alone may practise until the limit") {
  Match match = Match::create(atlas_named("arena"), {.cars = 1, .turns = 40}, 1);
  play_out(match);
  CHECK(match.turn() == 41);
  CHECK(match.tally(1).wall_hits == 0);
}

TEST_CASE("on a map with no spawns, cars start evenly round a ring with team-mates together") {
  const Match match = Match::create(atlas_from(empty_square), {.cars = 6, .teams = 3}, 5);
  const auto& cars = match.world().cars;
  for (std::size_t i = 0; i < cars.size(); ++i) {
    CHECK(length(cars[i].position()) == Approx(76));
    CHECK(dot(direction(cars[i].motion.pose.heading), unit(cars[i].position())) == Approx(-1));
    CHECK(distance(cars[i].position(), cars[(i + 3) % 6].position()) == Approx(76));
  }
}

TEST_CASE("two hundred cars fit on a small square, and the fight ends") {
  Match match = Match::create(atlas_from(empty_square), {.cars = 200, .teams = 2}, 1);
  play_out(match);
  CHECK(match.result()->places.size() == 200);
  CHECK(std::ranges::count_if(match.world().cars, &sim::Car::active) < 100);
}

TEST_CASE("a crowd starts spread over the map") {
  const auto plain = atlas_from(R"({"format": 1, "bounds": [-600, -600, 600, 600]})");
  const Match match = Match::create(plain, {.cars = 400}, 1);
  double least_m = infinity;
  for (const sim::Car& car : match.world().cars) {
    for (const sim::Car& other : std::span(match.world().cars).first(car.id - 1)) {
      least_m = std::min(least_m, distance(car.position(), other.position()));
    }
  }
  CHECK(least_m > 15);
}

TEST_CASE("cars that all want one spot are placed clear of one another") {
  std::string spawns = R"({"x": 0, "y": 0})";
  for (int i = 1; i < 60; ++i) spawns += R"(, {"x": 0, "y": 0})";
  const auto atlas =
      atlas_from(R"({"format": 1, "bounds": [-99, -99, 99, 99], "spawns": [)" + spawns + "]}");
  const Match match = Match::create(atlas, {.chassis = {"heavy", "light"}}, 1);
  int overlapping = 0;
  for (const sim::Car& car : match.world().cars) {
    for (const sim::Car& other : std::span(match.world().cars).first(car.id - 1)) {
      overlapping +=
          overlaps(sim::body_of(atlas->catalogue(), car), sim::body_of(atlas->catalogue(), other));
    }
  }
  CHECK(match.world().cars.size() == 60);
  CHECK(overlapping == 0);
}

TEST_CASE("unarmed drivers take a run-up, and most of their duels end in a wreck") {
  int at_the_limit = 0;
  for (std::uint64_t seed = 1; seed <= 8; ++seed) {
    Match match = Match::create(atlas_from(empty_square), {.cars = 2, .armed = false}, seed);
    play_out(match);
    at_the_limit += match.result()->reason == "turn_limit";
  }
  CHECK(at_the_limit <= 2);
}

TEST_CASE("a duel on a walled circuit is fought to the end") {
  const auto circuit = atlas_from(R"({"format": 1, "paths": {"main": {"loop": true, "walls": true,
      "width": 18, "waypoints": [[0, 0], [300, 0], [300, 200], [0, 200]]}}})");
  for (std::uint64_t seed = 1; seed <= 3; ++seed) {
    CHECK_FALSE(play_duel(circuit, Mode::arena, {"ace"}, {"rookie"}, seed).reached_limit);
  }
}

TEST_CASE("the team arena deals its own teams and chassis") {
  Match match = Match::create(atlas_named("forts"), {}, 1);
  std::set<content::Index> chassis;
  for (const sim::Car& car : match.world().cars) {
    CHECK(match.team_name(car.team) == (car.id % 2 == 1 ? "red" : "blue"));
    chassis.insert(car.chassis);
  }
  CHECK(chassis.size() == 4);
  play_out(match);
  CHECK(match.result()->winners.size() == 4);
}

/// Duels on random arenas, with the seats swapped. Gives the wins of `driver`, and of the first
/// seat.
static std::pair<int, int> wins_of(const std::string& driver, const std::string& rival, int duels) {
  std::pair<int, int> wins;
  for (int seed = 0; seed < duels; ++seed) {
    const int seat = seed % 2;
    const DuelResult duel =
        play_duel(random_arena(seed / 2), Mode::arena, {seat == 0 ? driver : rival},
                  {seat == 0 ? rival : driver}, seed);
    wins.first += duel.winner == seat;
    wins.second += duel.winner == 0;
  }
  return wins;
}

TEST_CASE("an ace beats a rookie in 85% of duels") {
  CHECK(wins_of("ace", "rookie", 120).first >= 102);
}

// These samples are small, so their bars only guard against a clear loss of strength.
TEST_CASE("an ace beats a regular in most duels") {
  CHECK(wins_of("ace", "regular", 120).first >= 84);
}

TEST_CASE("a regular beats a rookie in most duels") {
  constexpr int duels = 240;
  int wins = 0;
  for (int seed = 0; seed < duels; ++seed) {
    const int seat = seed % 2;
    const nav::AtlasPtr atlas = random_arena(seed / 2);
    const std::string& chassis = atlas->catalogue().chassis[seed / 2 % 4].name;
    std::array<Duellist, 2> cars{{{"rookie", chassis}, {"rookie", chassis}}};
    cars[seat].driver = "regular";
    wins += play_duel(atlas, Mode::arena, cars[0], cars[1], seed).winner == seat;
  }
  CHECK(100 * wins >= 80 * duels);
}

TEST_CASE("an ace beats the sparring bots that it was not fitted against") {
  int wins = 0;
  int duels = 0;
  for (std::uint64_t seed = 0; seed < 24; ++seed) {
    const nav::AtlasPtr atlas = random_arena(seed);
    const Duellist ace{"ace", atlas->catalogue().chassis[seed % 4].name};
    for (const sparring::Partner& partner : sparring::partners()) {
      if (!partner.held_back) continue;
      wins += play_duel(atlas, Mode::arena, ace, partner.in(ace), seed).winner == 0;
      ++duels;
    }
  }
  CHECK(100 * wins >= 72 * duels);
}

TEST_CASE("in medium cars, four aces who work as a team beat four who do not") {
  constexpr int matches = 60;
  int wins = 0;
  for (int seed = 0; seed < matches; ++seed) {
    const int seat = seed % 2;
    std::array<Duellist, 2> teams{{{"loner", "medium"}, {"loner", "medium"}}};
    teams[seat].driver = "ace";
    const nav::AtlasPtr atlas = with_loner(random_arena(seed / 2));
    wins += play_duel(atlas, Mode::arena, teams[0], teams[1], seed, {}, {4}).winner == seat;
  }
  CHECK(100 * wins >= 60 * matches);
}

TEST_CASE("neither seat has the better of a duel") {
  const int first_seat_wins = wins_of("regular", "regular", 200).second;
  CHECK(first_seat_wins >= 80);
  CHECK(first_seat_wins <= 120);
}

TEST_CASE("a saved fight goes on bit for bit") {
  const auto atlas = atlas_named(GENERATE("pit", "grid"));
  Match match = Match::create(atlas, {.drivers = {"ace", "rookie"}, .turns = 25}, 3);
  while (!match.result()) {
    Match restored = Match::restore(atlas, match.save());
    std::vector<ai::Explanation> explanations;
    restored.advance({}, &explanations);
    match.advance({});
    REQUIRE(restored.hash() == match.hash());
    for (const ai::Explanation& explanation : explanations) CHECK_FALSE(explanation.why.empty());
  }
}

}  // namespace wreckon::test::arena
