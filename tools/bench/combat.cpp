// How well the drivers fight, and whether the rules are fair.
//
//   bench_combat [FIGURE [MATCHES [MAP...]]]
//
// FIGURE is all, classes, bots, teams, mirror, unarmed, chances, trails, trails-mirror,
// trails-bots, walls or cost. Each figure is measured on the shipped maps and on random ones, or
// else on each MAP, which may be "random".
#include <fmt/format.h>

#include <map>

#include "sparring/bots.hpp"
#include "support/cpu_time.hpp"
#include "support/gauntlet/maps.hpp"
#include "wreckon/ai/chase.hpp"

namespace {

using namespace wreckon;
using game::Mode;
using test::Duellist;

/// A kind of ground to fight on, with a map for each seed.
struct Venue {
  std::string name;
  std::function<nav::AtlasPtr(int)> map_for;
};

struct Trial {
  int matches = 200;
  std::vector<std::string> maps;

  std::vector<Venue> venues(const Mode& mode) const {
    const auto in_turn = [](const std::vector<std::string>& names) {
      std::vector<nav::AtlasPtr> atlases(names.size());
      std::ranges::transform(names, atlases.begin(), test::atlas_named);
      return [atlases](int seed) { return atlases[seed % atlases.size()]; };
    };
    std::vector<Venue> named;
    if (maps.size() == 1 && maps[0] == "random") {
      return {{"random", mode == Mode::trails ? test::random_grid : test::random_arena}};
    }
    named.reserve(maps.size());
    for (const std::string& map : maps)
      named.push_back({map.substr(map.rfind('/') + 1), in_turn({map})});
    if (!named.empty()) return named;
    if (mode == Mode::trails)
      return {{"shipped", in_turn({"grid"})}, {"random", test::random_grid}};
    return {{"shipped", in_turn({"arena", "pit", "forts"})}, {"random", test::random_arena}};
  }
};

struct Record {
  int matches = 0;
  int wins = 0;
  int losses = 0;
  int first_seat_wins = 0;
  int limits = 0;
  int turns = 0;
  double cpu_us = 0;

  void print(std::string_view what, const Venue& venue) const {
    fmt::print(
        "{:<24} {:<14} won {:5.1f}%  lost {:5.1f}%  at limit {:4.1f}%  first seat {:4.1f}% of "
        "decided"
        "  {:4} turns  {:4.0f} µs a side a turn\n",
        what, venue.name, 100.0 * wins / matches, 100.0 * losses / matches,
        100.0 * limits / matches, 100.0 * first_seat_wins / std::max(1, wins + losses),
        turns / matches, cpu_us / turns / 2);
    std::fflush(stdout);
  }
};

using Pairing = std::function<std::pair<Duellist, Duellist>(int round)>;

/// Each round is two matches on one map, with the seats swapped.
Record series(const Trial& trial, const Venue& venue, const Mode& mode, const Pairing& pairing,
              const test::Watcher& watch = {}, int cars_a_side = 1) {
  Record record{.matches = trial.matches};
  for (int match = 0; match < trial.matches; ++match) {
    const auto [ours, theirs] = pairing(match / 2);
    const int our_seat = match % 2;
    const nav::AtlasPtr atlas = venue.map_for(match / 2);
    test::DuelResult duel;
    record.cpu_us += test::cpu_us([&, &us = ours, &them = theirs] {
      duel = test::play_duel(atlas, mode, our_seat == 0 ? us : them, our_seat == 0 ? them : us,
                             match + 1, watch, {cars_a_side});
    });
    record.wins += duel.winner == our_seat;
    record.losses += duel.winner == 1 - our_seat;
    record.first_seat_wins += duel.winner == 0;
    record.limits += duel.reached_limit;
    record.turns += duel.turns;
  }
  return record;
}

void contest(const Trial& trial, const Mode& mode, std::string_view what, const Duellist& ours,
             const Duellist& theirs) {
  for (const Venue& venue : trial.venues(mode)) {
    series(trial, venue, mode, [&](int) { return std::pair(ours, theirs); }).print(what, venue);
  }
}

const std::array<std::string, 4> all_chassis{"light", "reference", "medium", "heavy"};

template <Mode::BuiltIn Played>
void mirror(const Trial& trial) {
  for (const char* driver : {"rookie", "ace"}) {
    contest(trial, Played, fmt::format("{} {} mirror", name_of(Mode(Played)), driver), {driver},
            {driver});
  }
}

void chances(const Trial& trial) {
  struct Decile {
    int shots = 0;
    int hits = 0;
    double stated = 0;
  };
  std::array<Decile, 10> deciles{};
  const test::Watcher count = [&](const game::Match&, const sim::Outcome& outcome) {
    Decile* latest = nullptr;
    for (const sim::Event& event : outcome.events) {
      if (event.type == sim::EventType::hit && !event.object && !event.reason) ++latest->hits;
      if (event.type != sim::EventType::shot) continue;
      latest = &deciles.at(static_cast<std::size_t>(*event.chance * 10));
      ++latest->shots;
      latest->stated += *event.chance;
    }
  };
  const Pairing mixed = [](int round) {
    return std::pair(Duellist{"ace", all_chassis[round % 4]},
                     Duellist{"rookie", all_chassis[round / 4 % 4]});
  };
  for (const Venue& venue : trial.venues(Mode::arena))
    series(trial, venue, Mode::arena, mixed, count);
  for (const Decile& decile : deciles) {
    if (decile.shots == 0) continue;
    const double stated = decile.stated / decile.shots;
    fmt::print("{:6} shots  stated {:4.1f}%  hit {:4.1f}%  standard error {:3.1f}%\n", decile.shots,
               100 * stated, 100.0 * decile.hits / decile.shots,
               100 * std::sqrt(stated * (1 - stated) / decile.shots));
  }
}

double room_ahead(const ai::Situation& seen, double turn, double reach_m) {
  const Vec2 from = seen.self.position();
  const Segment ray{from, from + direction(seen.self.motion.pose.heading + turn) * reach_m};
  double room = seen.setting.terrain.raycast(ray).value_or(1);
  for (const sim::Trail& trail : seen.view.trails) {
    for (std::size_t i = 1; i < trail.points.size(); ++i) {
      room =
          std::min(room, intersect(ray, Segment{trail.points[i - 1], trail.points[i]}).value_or(1));
    }
  }
  return room * reach_m;
}

void unarmed(const Trial& trial) {
  for (const std::string rival : {"ace", "rookie"}) {
    contest(trial, Mode::arena, "unarmed ace v " + rival, {.armed = false},
            {.driver = rival, .armed = false});
  }
}

/// Both drive the same chassis, and each chassis has its turn.
void in_equal_cars(const Trial& trial, const std::string& driver, std::string_view name,
                   const Duellist& rival) {
  const Pairing equal = [&](int round) {
    const std::string& chassis = all_chassis[round % all_chassis.size()];
    return std::pair(Duellist{driver, chassis}, Duellist{rival.driver, chassis, rival.bot});
  };
  for (const Venue& venue : trial.venues(Mode::arena)) {
    series(trial, venue, Mode::arena, equal).print(fmt::format("{} v {}", driver, name), venue);
  }
}

void bots(const Trial& trial) {
  for (const sparring::Partner& partner : sparring::partners()) {
    in_equal_cars(trial, "ace", partner.name, partner.in());
  }
}

void duels(const Trial& trial) {
  in_equal_cars(trial, "ace", "rookie", {"rookie"});
  in_equal_cars(trial, "ace", "regular", {"regular"});
  in_equal_cars(trial, "regular", "rookie", {"rookie"});
  in_equal_cars(trial, "regular", "scorer", sparring::partner_named("scorer").in());
}

/// Four a side, against the same driver with no care for its team.
void teams(const Trial& trial) {
  constexpr int cars_a_side = 4;
  for (const Venue& venue : trial.venues(Mode::arena)) {
    const Venue with_loners{venue.name,
                            [&](int seed) { return test::with_loner(venue.map_for(seed)); }};
    const Pairing equal = [](int round) {
      const std::string& chassis = all_chassis[round % all_chassis.size()];
      return std::pair(Duellist{"ace", chassis}, Duellist{"loner", chassis});
    };
    series(trial, with_loners, Mode::arena, equal, {}, cars_a_side)
        .print("4 aces v 4 loners", venue);
  }
}

/// Steers for the longest clear run, and leaves tight spots to the driver.
std::optional<sim::Move> open_space_seeker(const ai::Situation& seen) {
  const auto room = [&](double turn) {
    return std::min({room_ahead(seen, turn - 0.15, 60), room_ahead(seen, turn, 60),
                     room_ahead(seen, turn + 0.15, 60)});
  };
  constexpr std::array turns{0.0, 0.3, -0.3, 0.6, -0.6};
  const double best = std::ranges::max(turns, {}, room);
  if (room(best) < 25 || room(0) < 14) return std::nullopt;
  return sim::Move{best * 0.7, -0.4};
}

void trails(const Trial& trial) {
  contest(trial, Mode::trails, "trails ace v rookie", {"ace"}, {"rookie"});
}

void trails_bots(const Trial& trial) {
  contest(trial, Mode::trails, "trails ace v seeker", {"ace"},
          {"rookie", "reference", open_space_seeker});
}

/// Four fighters of all kinds, each for itself, among houses, trees and blocks.
void walls(const Trial& trial) {
  using test::gauntlet::Country;
  const std::array<Venue, 3> venues{
      {{"town",
        [](int seed) { return test::atlas_from(test::gauntlet::map_of(Country::town, seed)); }},
       {"forest",
        [](int seed) { return test::atlas_from(test::gauntlet::map_of(Country::forest, seed)); }},
       {"rocks", test::rocky_arena}}};
  for (const Venue& venue : venues) {
    int touches = 0;
    int turns = 0;
    int limits = 0;
    for (int seed = 1; seed <= trial.matches; ++seed) {
      game::Match match = game::Match::create(venue.map_for(seed),
                                              {.mode = Mode::arena,
                                               .cars = 4,
                                               .drivers = {"ace", "regular", "rookie"},
                                               .chassis = {all_chassis.begin(), all_chassis.end()}},
                                              seed);
      test::play_out(match);
      for (const sim::Car& car : match.world().cars) touches += match.tally(car.id).wall_hits;
      turns += match.turn() - 1;
      limits += match.result()->reason == "turn_limit";
    }
    fmt::print("{:<8} {:.2f} wall touches in 100 turns, over {} turns; {} at the limit\n",
               venue.name, 100.0 * touches / turns, turns, limits);
  }
}

void cost(const Trial& /*trial*/) {
  for (const int cars : {8, 20, 200}) {
    const double half_m = 30 * std::sqrt(cars);
    const nav::AtlasPtr atlas =
        test::atlas_from(fmt::format(R"({{"format":1,"bounds":[-{0},-{0},{0},{0}]}})", half_m));
    double cpu_us = 0;
    std::size_t decisions = 0;
    for (int seed = 1; seed <= 400 / cars; ++seed) {
      game::Match match = game::Match::create(atlas, {.cars = cars, .drivers = {"ace"}}, seed);
      while (!match.result()) {
        decisions += std::ranges::count_if(match.world().cars, &sim::Car::active);
        cpu_us += test::cpu_us([&] { match.advance({}); });
      }
    }
    fmt::print("{:3} aces, each for itself: {:.0f} µs a car a turn\n", cars, cpu_us / decisions);
  }
}

}  // namespace

int main(int count, char** arguments) try {
  const std::vector<std::string> words(arguments + 1, arguments + count);
  Trial trial;
  if (words.size() > 1) trial = {std::stoi(words[1]), {words.begin() + 2, words.end()}};
  const std::vector<std::pair<std::string, void (*)(const Trial&)>> figures{
      {"mirror", mirror<Mode::arena>},
      {"classes", duels},
      {"unarmed", unarmed},
      {"chances", chances},
      {"bots", bots},
      {"teams", teams},
      {"trails", trails},
      {"trails-mirror", mirror<Mode::trails>},
      {"trails-bots", trails_bots},
      {"walls", walls},
      {"cost", cost}};
  bool found = false;
  for (const auto& [name, measure] : figures) {
    if (!words.empty() && words[0] != "all" && words[0] != name) continue;
    found = true;
    measure(trial);
  }
  if (!found) throw std::invalid_argument("there is no figure named " + words[0]);
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
