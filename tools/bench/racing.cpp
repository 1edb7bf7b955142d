// The racing drivers' figures, on a folder of circuits.
//
//   bench_racing FOLDER [laps|field|cpu|armed|all] [SEEDS] [NAME...]
//
// FOLDER holds tracks/*.csv, and ideal_laps.csv with the columns track and raceline_s last.
#include <fmt/format.h>

#include <filesystem>
#include <fstream>
#include <map>
#include <numeric>

#include "support/cpu_time.hpp"
#include "support/lasting_world.hpp"
#include "support/racing.hpp"
#include "wreckon/content/load.hpp"
#include "wreckon/nav/course.hpp"
#include "wreckon/nav/racing_line.hpp"

namespace {

using namespace wreckon;

struct Circuit {
  std::string name;
  nav::AtlasPtr atlas;
  double ideal_s = 0;
};

std::vector<Circuit> circuits_in(const std::filesystem::path& folder,
                                 std::span<const std::string> only) {
  std::ifstream ideals(folder / "ideal_laps.csv");
  std::string row;
  if (!std::getline(ideals, row)) throw std::runtime_error("no ideal_laps.csv in that folder");
  std::vector<Circuit> circuits;
  while (std::getline(ideals, row)) {
    const std::string name = row.substr(0, row.find(','));
    if (!only.empty() && std::ranges::find(only, name) == only.end()) continue;
    circuits.push_back({name, test::atlas_named(folder / "tracks" / (name + ".csv")),
                        std::stod(row.substr(row.rfind(',') + 1))});
  }
  return circuits;
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2;
}

void lone_laps(std::span<const Circuit> circuits) {
  fmt::print("{:<14} {:>9} {:>7} {:>7} {:>7} {:>7} {:>9}\n", "over ideal", "derive ms", "line",
             "ace", "regular", "rookie", "wall hits");
  std::vector<double> lines;
  std::vector<double> aces;
  for (const Circuit& circuit : circuits) {
    const double derive_ms = test::cpu_us([&] { circuit.atlas->course().warm_up(); }) / 1000;
    const content::Catalogue& catalogue = circuit.atlas->catalogue();
    const nav::Lanes& lanes = circuit.atlas->course().main_lines().lanes(
        catalogue.chassis_named("reference"), catalogue.tyres_named("road"));
    lines.push_back(lanes.fastest.lap_s / circuit.ideal_s);
    fmt::print("{:<14} {:>9.1f} {:>7.3f}", circuit.name, derive_ms, lines.back());
    int wall_hits = 0;
    for (const std::string driver : {"ace", "regular", "rookie"}) {
      const test::RaceReport report =
          test::run_race(circuit.atlas, test::unarmed_race({driver}), 1);
      const std::vector<double>& laps_s = report.match.tally(1).laps_s;
      const double ratio = laps_s.size() > 1 ? laps_s[1] / circuit.ideal_s : infinity;
      if (driver == "ace") aces.push_back(ratio);
      wall_hits += report.wall_hits;
      fmt::print(" {:>7.3f}", ratio);
    }
    fmt::print(" {:>9}\n", wall_hits);
  }
  fmt::print("line: median {:.3f}; ace: median {:.3f}, worst {:.3f}\n\n", median(lines),
             median(aces), std::ranges::max(aces));
}

struct FieldTotals {
  int races = 0, finished = 0, ace_wins = 0, walls = 0, unchosen = 0, chosen = 0, blind = 0;

  void print(std::string_view name) const {
    fmt::print("{:<14} {:>7.1f}% {:>7.0f}% {:>7} {:>8} {:>7} {:>9} {:>6.3f}\n", name,
               100.0 * finished / (8 * races), 100.0 * ace_wins / races, chosen, unchosen, walls,
               blind, static_cast<double>(unchosen) / blind);
  }
};

void fields(std::span<const Circuit> circuits, int seeds) {
  fmt::print("{:<14} {:>8} {:>8} {:>7} {:>8} {:>7} {:>9} {:>6}\n", "8 cars, 3 laps", "finish",
             "ace wins", "chosen", "unchosen", "(walls)", "check off", "ratio");
  std::vector<std::string> ace_last(8, "rookie");
  ace_last.back() = "ace";
  FieldTotals all;
  for (const Circuit& circuit : circuits) {
    const nav::AtlasPtr blind = test::without_the_check(circuit.atlas);
    FieldTotals here;
    for (int seed = 1; seed <= seeds; ++seed) {
      const auto mixed = test::run_race(circuit.atlas, test::mixed_field(), seed);
      const auto unchecked = test::run_race(blind, test::mixed_field(), seed);
      const auto chase = test::run_race(circuit.atlas, test::unarmed_race(ace_last), seed);
      for (FieldTotals* totals : {&here, &all}) {
        ++totals->races;
        totals->finished += mixed.finished;
        totals->ace_wins += chase.match.standing(8).place == 1 ? 1 : 0;
        totals->walls += mixed.wall_hits;
        totals->chosen += mixed.chosen_contacts;
        totals->unchosen += mixed.unchosen_contacts;
        totals->blind += unchecked.unchosen_contacts;
      }
    }
    here.print(circuit.name);
  }
  all.print("all");
  fmt::print("\n");
}

/// A whole turn beside the physics alone of the same turn, in one lasting Box2D world.
void turn_cost(std::span<const Circuit> circuits) {
  fmt::print("{:<14} {:>13} {:>10} {:>6}\n", "8 cars", "whole turn us", "lasting us", "ratio");
  std::vector<double> ratios;
  for (const Circuit& circuit : circuits) {
    game::Match match = game::Match::create(circuit.atlas, test::mixed_field(), 1);
    game::Match timed = match;
    const sim::Setting setting{circuit.atlas->map().terrain, circuit.atlas->catalogue(),
                               match.rules()};
    std::vector<std::pair<sim::World, std::vector<sim::Move>>> turns;
    while (match.phase() == game::Phase::running) {
      auto& [world, moves] = turns.emplace_back(match.world(), match.world().cars.size());
      std::vector<ai::Explanation> said;
      match.advance({}, &said);
      for (const ai::Explanation& driver : said) moves[driver.car - 1] = driver.orders.move;
    }
    const double ours_us = test::cpu_us([&] { test::play_out(timed); });
    test::LastingWorld lasting(setting, turns.front().first);
    double lasting_us = 0;
    for (auto& turn : turns) {
      lasting.follow(turn.first);
      lasting_us += test::cpu_us([&] { lasting.move_cars(turn.first, turn.second); });
    }
    ratios.push_back(ours_us / lasting_us);
    fmt::print("{:<14} {:>13.1f} {:>10.1f} {:>6.2f}\n", circuit.name, ours_us / turns.size(),
               lasting_us / turns.size(), ratios.back());
  }
  fmt::print("median {:.2f}, worst {:.2f}\n\n", median(ratios), std::ranges::max(ratios));
}

void armed_races(std::span<const Circuit> circuits, int seeds) {
  fmt::print("{:<14} {:>8} {:>8} {:>8} {:>8}\n", "armed", "finished", "killed", "crashed", "other");
  game::Setup setup = test::mixed_field();
  setup.armed = true;
  for (const Circuit& circuit : circuits) {
    int finished = 0;
    int killed = 0;
    int wrecked = 0;
    for (int seed = 1; seed <= seeds; ++seed) {
      const test::RaceReport report = test::run_race(circuit.atlas, setup, seed);
      finished += report.finished;
      for (const sim::Car& car : report.match.world().cars) {
        killed += report.match.tally(car.id).kills;
        wrecked += car.status == sim::Status::wrecked ? 1 : 0;
      }
    }
    fmt::print("{:<14} {:>8} {:>8} {:>8} {:>8}\n", circuit.name, finished, killed, wrecked - killed,
               8 * seeds - finished - wrecked);
  }
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  if (arguments.empty()) {
    std::fputs("usage: bench_racing FOLDER [laps|field|cpu|armed|all] [SEEDS] [NAME...]\n", stderr);
    return 2;
  }
  const std::string part = arguments.size() > 1 ? arguments[1] : "all";
  const int seeds = arguments.size() > 2 ? std::stoi(arguments[2]) : 10;
  const auto circuits =
      circuits_in(arguments[0], std::span(arguments).subspan(std::min<std::size_t>(3, argc - 1)));
  if (part == "all" || part == "laps") lone_laps(circuits);
  if (part == "all" || part == "field") fields(circuits, seeds);
  if (part == "all" || part == "cpu") turn_cost(circuits);
  if (part == "all" || part == "armed") armed_races(circuits, seeds);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
