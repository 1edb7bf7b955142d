// The wilderness mode's figures. With no argument it runs every trial.
//
//   bench_wilderness [convoy|seam|chase|formation|waves|scale|bytes]...
#include <fmt/format.h>

#include <map>

#include "support/cpu_time.hpp"
#include "support/wilderness_trials.hpp"
#include "wreckon/protocol/broadcaster.hpp"

namespace {

using namespace wreckon;

content::Gang shipped_gang(std::size_t i) {
  return test::atlas_named("wilderness")->map().wilderness.gangs[i];
}

void convoy() {
  constexpr int turns = 10'000;
  const auto atlas = test::wilderness_of({shipped_gang(0)});
  for (const std::uint64_t seed : {1, 2, 3}) {
    const test::Tour tour = test::tour(atlas, turns, seed);
    fmt::print(
        "convoy: {} turns, {:.0f} km, {} repetitions, {} services: {} cars lost, {} wall hits, {} "
        "car "
        "hits, {:.2f} lengths from slots\n",
        turns, tour.driven_m / 1000, tour.repetitions, tour.services, tour.cars_lost,
        tour.wall_hits, tour.car_hits, tour.slot_error_lengths);
  }
}

void seam() {
  constexpr int fights = 20;
  constexpr int turns = 30;
  constexpr double half_m = test::fight_tile_m / 2;
  const Vec2 far_out = Vec2{2000, -2000} * test::fight_tile_m;
  for (const auto& [name, centre] :
       {std::pair("on a seam", Vec2{}), {"on a seam 1,448 km out", far_out}}) {
    int alike = 0;
    double worst_m = 0;
    for (int seed = 1; seed <= fights; ++seed) {
      const auto middle = test::fight_at({}, {-half_m, -half_m}, turns, seed);
      const auto across = test::fight_at(centre, {}, turns, seed);
      double apart_m = 0;
      double armour_apart = 0;
      for (std::size_t i = 0; i < middle.size(); ++i) {
        apart_m = std::max(apart_m, distance(middle[i].position(), across[i].position()));
        for (std::size_t side = 0; side < count_of<sim::Side>; ++side) {
          armour_apart += std::abs(middle[i].armour.values[side] - across[i].armour.values[side]);
        }
      }
      alike += apart_m < 0.01 && armour_apart < 0.01 ? 1 : 0;
      worst_m = std::max(worst_m, apart_m);
    }
    fmt::print(
        "seam: {} of {} fights of {} turns {} end as mid-tile; cars at most {:.2g} m apart\n",
        alike, fights, turns, name, worst_m);
  }
}

void chase() {
  constexpr int maps = 10;
  constexpr int chases_a_map = 10;
  for (const double bend_m : {60.0, 0.0}) {
    std::array<double, 2> mean{};
    std::array<int, 2> sooner{};
    std::array<int, 2> escapes{};
    for (int map = 0; map < maps; ++map) {
      const auto atlas = test::atlas_from(test::bending_roads(map, bend_m));
      for (int i = 0; i < chases_a_map; ++i) {
        const std::uint64_t seed = map * chases_a_map + i;
        const std::array turns{test::turns_to_catch(atlas, test::Chaser::by_graph, seed),
                               test::turns_to_catch(atlas, test::Chaser::by_pointing, seed)};
        for (const std::size_t k : {0, 1}) {
          mean[k] += static_cast<double>(turns[k]) / (maps * chases_a_map);
          sooner[k] += turns[k] < turns[1 - k] ? 1 : 0;
          escapes[k] += turns[k] == test::longest_chase_turns ? 1 : 0;
        }
      }
    }
    fmt::print(
        "chase on {} roads, by graph / by pointing: mean {:.0f} / {:.0f} turns, sooner in {} / {}, "
        "never in {} / {}, of {}\n",
        bend_m > 0 ? "bending" : "straight", mean[0], mean[1], sooner[0], sooner[1], escapes[0],
        escapes[1], maps * chases_a_map);
  }
}

void formation() {
  using content::Formation;
  constexpr int turns = 2000;
  for (const Formation formation : {Formation::column, Formation::wedge, Formation::line}) {
    const content::Gang gang{.role = content::Role::trader, .formation = formation, .cars = 5};
    const test::Tour tour = test::tour(test::wilderness_of({gang}, false), turns, 1);
    fmt::print(
        "{}: {:.2f} car lengths from slots, {:.0f}% of the time spread out, {:.1f} m/s, {} hits\n",
        name_of(formation), tour.slot_error_lengths, 100 * tour.spread_share, tour.driven_m / turns,
        tour.car_hits + tour.wall_hits);
  }
}

void waves() {
  constexpr int matches = 30;
  const game::Setup two_players_alone{.cars = 2, .players = 2};
  const auto no_way_out =
      test::wilderness_with([](content::Map& map) { map.wilderness.destination.reset(); });
  for (const auto& atlas : {test::atlas_named("wilderness"), no_way_out}) {
    std::map<std::string, int> endings;
    int turns = 0;
    for (int seed = 1; seed <= matches; ++seed) {
      auto match =
          game::Match::create(atlas, atlas == no_way_out ? two_players_alone : game::Setup{}, seed);
      if (match.phase() == game::Phase::waiting) match.start();
      test::play_out(match);
      ++endings[match.result()->reason];
      turns += match.turn();
    }
    fmt::print("waves, {}: mean {} turns",
               atlas == no_way_out ? "alone" : "with gangs and a destination", turns / matches);
    for (const auto& [reason, count] : endings) fmt::print(", {} {}", count, reason);
    fmt::print("\n");
  }
}

/// Microseconds a turn for each car in play. Small matches are repeated to even out luck.
double cost_per_car(int cars, bool full_physics) {
  constexpr int turns = 60;
  constexpr int cars_in_all = 2000;
  static const auto atlas =
      test::wilderness_of(test::atlas_named("wilderness")->map().wilderness.gangs);
  double total_us = 0;
  double car_turns = 0;
  for (int seed = 1; seed <= std::max(1, cars_in_all / cars); ++seed) {
    auto match = game::Match::create(
        atlas, {.cars = cars, .turns = turns, .full_physics = full_physics}, seed);
    while (match.phase() == game::Phase::running) {
      car_turns += std::ranges::count_if(match.world().cars, &sim::Car::active);
      total_us += test::cpu_us([&] { match.advance({}); });
    }
  }
  return total_us / car_turns;
}

void scale() {
  for (const bool full_physics : {true, false}) {
    const double small = cost_per_car(200, full_physics);
    const double large = cost_per_car(2000, full_physics);
    fmt::print("scale, {}: {:.1f} us a car and turn at 200 cars, {:.1f} at 2,000: {:.2f}x\n",
               full_physics ? "full physics" : "with dormancy", small, large, large / small);
  }
}

/// What one player is sent, in matches of any size at the same density.
void bytes() {
  constexpr int turns = 60;
  constexpr int matches = 4;
  const auto atlas = test::wilderness_of(test::atlas_named("wilderness")->map().wilderness.gangs);
  for (const int cars : {40, 400, 4000}) {
    double sent = 0;
    double in_sight = 0;
    for (int seed = 1; seed <= matches; ++seed) {
      auto match = game::Match::create(
          atlas, {.cars = cars, .players = 1, .damage = false, .turns = turns}, seed);
      match.start();
      protocol::Broadcaster broadcaster(match, {});
      while (match.phase() == game::Phase::running) {
        const sim::Outcome outcome = match.advance({});
        sent += broadcaster.turn(match, outcome, {.watched = false}).seats[0].size();
        in_sight +=
            sim::Sight(match.world(), match.rules()).from(match.seats()[0].cars).cars.size();
      }
    }
    fmt::print("bytes, {} cars: {:.0f} a turn, with {:.1f} cars in sight: {:.0f} for each\n", cars,
               sent / (turns * matches), in_sight / (turns * matches), sent / in_sight);
  }
}

}  // namespace

int main(int count, char** arguments) {
  const std::vector<std::string_view> wanted(arguments + 1, arguments + count);
  for (const auto& [name, trial] : {std::pair("convoy", &convoy),
                                    {"seam", &seam},
                                    {"chase", &chase},
                                    {"formation", &formation},
                                    {"waves", &waves},
                                    {"scale", &scale},
                                    {"bytes", &bytes}}) {
    if (wanted.empty() || std::ranges::find(wanted, name) != wanted.end()) trial();
  }
}
