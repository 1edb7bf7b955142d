#include "report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>
#include <numeric>

namespace wreckon::cli::simulate {
namespace {

/// Each car with its place, best first. Cars that the mode does not rank come last.
std::vector<std::pair<int, const Participant*>> ranking_of(const PlayedMatch& played) {
  std::map<CarId, int> places;
  for (const CarId car : played.match.result()->places) places.emplace(car, places.size() + 1);
  std::vector<std::pair<int, const Participant*>> ranking;
  for (const auto& [id, car] : played.participants) {
    ranking.emplace_back(places.emplace(id, places.size() + 1).first->second, &car);
  }
  std::ranges::sort(ranking);
  return ranking;
}

std::string_view status_of(const game::Match& match, const Participant& car) {
  const bool left = car.status == sim::Status::active && match.world().find(car.id) == nullptr;
  return left ? "withdrawn" : name_of(car.status);
}

game::WeaponTally all_weapons(const game::Tally& tally) {
  game::WeaponTally total;
  for (const game::WeaponTally& weapon : tally.weapons) {
    total.shots += weapon.shots;
    total.hits += weapon.hits;
    total.damage += weapon.damage;
  }
  return total;
}

double hundredths(double value) { return std::round(value * 100) / 100; }

nlohmann::ordered_json shooting_json(const game::WeaponTally& tally) {
  return {{"shots", tally.shots}, {"hits", tally.hits}, {"damage", hundredths(tally.damage)}};
}

nlohmann::ordered_json car_json(const game::Match& match, const Participant& car, int place) {
  const content::Catalogue& catalogue = match.atlas()->catalogue();
  const game::Tally& tally = car.tally;
  std::vector<double> laps(tally.laps_s.size());
  std::ranges::transform(tally.laps_s, laps.begin(), hundredths);
  nlohmann::ordered_json json{{"driver", catalogue.drivers[car.driver].name},
                              {"chassis", catalogue.chassis[car.chassis].name},
                              {"team", match.team_name(car.team)},
                              {"place", place},
                              {"status", status_of(match, car)},
                              {"laps", laps},
                              {"wall_hits", tally.wall_hits},
                              {"car_hits", tally.car_hits},
                              {"destroyed", car.status == sim::Status::wrecked},
                              {"kills", tally.kills}};
  json.update(shooting_json(all_weapons(tally)));
  auto& weapons = json["weapons"] = nlohmann::ordered_json::object();
  for (const game::WeaponTally& weapon : tally.weapons) {
    weapons[catalogue.weapons[weapon.weapon].name] = shooting_json(weapon);
  }
  return json;
}

/// By team, best first. Empty in a mode that keeps none.
std::vector<std::pair<std::string, double>> scores_of(const game::Match& match) {
  const auto scores = match.progress().scores;
  if (!scores) return {};
  std::vector<std::pair<std::string, double>> named;
  for (const TeamId team : match.teams())
    named.emplace_back(match.team_name(team), (*scores)[team - 1]);
  std::ranges::stable_sort(named, std::greater{}, [](const auto& score) { return score.second; });
  return named;
}

std::string seconds_or_dash(bool known, double seconds) {
  return known ? fmt::format("{:.2f}", seconds) : "-";
}

}  // namespace

std::string json_report(const PlayedMatch& played) {
  const game::Match& match = played.match;
  auto ranking = ranking_of(played);
  std::ranges::sort(ranking, {}, [](const auto& placed) { return placed.second->id; });
  // Appended directly, since an ordered object looks through all its keys for each one set.
  nlohmann::ordered_json::object_t cars;
  for (const auto& [place, car] : ranking) {
    cars.emplace_back(std::to_string(car->id), car_json(match, *car, place));
  }
  std::vector<std::string> winners;
  for (const CarId car : match.result()->winners) winners.push_back(std::to_string(car));

  nlohmann::ordered_json report{{"seed", match.seed()}, {"turns", match.turn() - 1},
                                {"hash", match.hash()}, {"reason", match.result()->reason},
                                {"winners", winners},   {"cars", std::move(cars)}};
  for (const auto& [team, score] : scores_of(match)) report["scores"][team] = score;
  if (const auto& error = match.result()->error) report["error"] = *error;
  return report.dump() + '\n';
}

std::string headline(const PlayedMatch& played) {
  const game::Match& match = played.match;
  const auto& winners = match.result()->winners;
  const std::string verdict =
      winners.empty()
          ? "no winner"
          : fmt::format("won by car{} {}", winners.size() > 1 ? "s" : "", fmt::join(winners, ", "));
  return fmt::format("{} on {}, seed {}: {} after {} turns ({})\n", name_of(*match.setup().mode),
                     match.atlas()->map().name, match.seed(), verdict, match.turn() - 1,
                     match.result()->reason);
}

std::string full_report(const PlayedMatch& played) {
  const game::Match& match = played.match;
  constexpr auto row =
      "{:>5} {:>4}  {:<9} {:<10} {:<9} {:>4} {:>8} {:>9} {:>8} {:>5} {:>4} {:>6} {:>5}\n";
  const content::Catalogue& catalogue = match.atlas()->catalogue();
  std::string text = headline(played);
  for (const auto& [team, score] : scores_of(match))
    text += fmt::format("team {}: {}\n", team, score);
  if (!match.progress().text.empty()) text += fmt::format("{}\n", match.progress().text);
  text += '\n';
  text += fmt::format(row, "place", "car", "driver", "chassis", "status", "laps", "best lap",
                      "wall hits", "car hits", "shots", "hits", "damage", "kills");
  for (const auto& [place, car] : ranking_of(played)) {
    const game::Tally& tally = car->tally;
    const game::WeaponTally shooting = all_weapons(tally);
    const bool lapped = !tally.laps_s.empty();
    text += fmt::format(
        row, place, car->id, catalogue.drivers[car->driver].name,
        catalogue.chassis[car->chassis].name, status_of(match, *car), tally.laps_s.size(),
        seconds_or_dash(lapped, lapped ? std::ranges::min(tally.laps_s) : 0), tally.wall_hits,
        tally.car_hits, shooting.shots, shooting.hits, std::lround(shooting.damage), tally.kills);
  }
  return text;
}

std::string explain_turn(int turn, const sim::Car& before, const ai::Explanation& explanation,
                         const content::Catalogue& catalogue) {
  std::string text = fmt::format("turn {}: at ({:.1f}, {:.1f}), {:.1f} m/s\n", turn,
                                 before.position().x, before.position().y, before.speed());
  for (const std::string& thing : explanation.saw) text += fmt::format("  saw    {}\n", thing);
  text += fmt::format("  chose  {}: steer {:+.2f}, throttle {:+.2f}", explanation.decision,
                      explanation.orders.move.steer, explanation.orders.move.throttle);
  for (const sim::Shot& shot : explanation.orders.fire) {
    const std::string& weapon = catalogue.weapons[before.weapons[shot.weapon].weapon].name;
    text += shot.target ? fmt::format(", fire {} at car {}", weapon, *shot.target)
                        : fmt::format(", drop {}", weapon);
  }
  return text + fmt::format("\n  why    {}\n", explanation.why);
}

void BalanceTable::add(const PlayedMatch& played) {
  const game::Match& match = played.match;
  const content::Catalogue& catalogue = match.atlas()->catalogue();
  for (const auto& [place, car] : ranking_of(played)) {
    const game::Tally& tally = car->tally;
    Row& row = rows_[{catalogue.drivers[car->driver].name, catalogue.chassis[car->chassis].name}];
    ++row.cars;
    row.wins += static_cast<int>(std::ranges::count(match.result()->winners, car->id));
    row.places += place;
    row.destroyed += car->status == sim::Status::wrecked ? 1 : 0;
    row.kills += tally.kills;
    row.wall_hits += tally.wall_hits;
    row.car_hits += tally.car_hits;
    row.laps += static_cast<int>(tally.laps_s.size());
    row.laps_s += std::accumulate(tally.laps_s.begin(), tally.laps_s.end(), 0.0);
  }
}

std::string BalanceTable::text() const {
  std::string text =
      "\ndriver    chassis     cars    won  mean place  mean lap  destroyed  kills  wall hits  car "
      "hits\n";
  for (const auto& [key, row] : rows_) {
    const double each = 1.0 / row.cars;
    text += fmt::format(
        "{:<9} {:<10} {:>5} {:>5.1f}% {:>11.2f} {:>9} {:>9.1f}% {:>6.2f} {:>10.2f} {:>9.2f}\n",
        key.first, key.second, row.cars, 100 * row.wins * each, row.places * each,
        seconds_or_dash(row.laps > 0, row.laps_s / std::max(row.laps, 1)),
        100 * row.destroyed * each, row.kills * each, row.wall_hits * each, row.car_hits * each);
  }
  return text;
}

}  // namespace wreckon::cli::simulate
