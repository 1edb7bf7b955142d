#include "wreckon/protocol/results.hpp"

#include <fmt/chrono.h>

#include <algorithm>
#include <map>

#include "json_writer.hpp"
#include "state.hpp"
#include "wreckon/sim/condition.hpp"

namespace wreckon::protocol {
namespace results {

struct WeaponTally {
  std::string_view weapon;
  int shots = 0;
  int hits = 0;
  wire::Tenths damage;
};
BOOST_DESCRIBE_STRUCT(WeaponTally, (), (weapon, shots, hits, damage))

struct Tally {
  std::vector<wire::Thousandths> laps_s;
  int kills = 0;
  int wall_hits = 0;
  int car_hits = 0;
  std::vector<WeaponTally> weapons;
};
BOOST_DESCRIBE_STRUCT(Tally, (), (laps_s, kills, wall_hits, car_hits, weapons))

struct Driven {
  std::string_view player;
  bool absent = false;
  std::optional<bool> resigned;
};
BOOST_DESCRIBE_STRUCT(Driven, (), (player, absent, resigned))

struct Car {
  std::optional<int> place;
  std::string team;
  sim::Status status{};
  std::optional<int> laps_done;
  std::optional<int> cargo_sold;
  Tally tally;
  content::Loadout loadout;
  content::Condition condition;
};
BOOST_DESCRIBE_STRUCT(Car, (),
                      (place, team, status, laps_done, cargo_sold, tally, loadout, condition))

namespace {

std::string iso_date(std::int64_t unix_us) {
  constexpr std::int64_t second_us = 1'000'000;
  return fmt::format("{:%FT%T}.{:06}Z", fmt::gmtime(std::time_t{unix_us / second_us}),
                     unix_us % second_us);
}

void write_facts(JsonWriter& out, const MatchFacts& facts) {
  out.member("match", facts.match);
  out.member("meta", wire::Verbatim{facts.meta.empty() ? "{}" : facts.meta});
  if (!facts.creator.empty()) out.member("creator", facts.creator);
  out.member("timestamp", iso_date(facts.now_us));
}

std::map<CarId, Driven> players_by_car(const MatchFacts& facts, std::span<const game::Seat> seats) {
  std::map<CarId, Driven> driven;
  for (std::size_t i = 0; i < std::min(seats.size(), facts.players.size()); ++i) {
    const SeatedPlayer& holder = facts.players[i];
    if (holder.player.empty()) continue;
    const Driven by{holder.player, holder.is_absent, wire::if_true(holder.has_resigned)};
    for (const CarId car : seats[i].cars) driven[car] = by;
  }
  return driven;
}

/// The result's order, in which cars that nothing tells apart share a place.
std::map<CarId, int> final_places(const game::Match& match, const game::Result& result) {
  const auto merit = [&](CarId car) {
    const game::Standing standing = match.standing(car);
    return std::tuple(std::ranges::count(result.winners, car), standing.place, standing.cargo_sold,
                      !standing.place && match.world().find(car)->drivable());
  };
  std::map<CarId, int> places;
  std::optional<CarId> ahead;
  for (const CarId car : result.places) {
    if (match.world().find(car) == nullptr) continue;
    const bool ties = ahead && merit(*ahead) == merit(car);
    places.emplace(car, ties ? places.at(*ahead) : static_cast<int>(places.size()) + 1);
    ahead = car;
  }
  return places;
}

Car car_of(const game::Match& match, const sim::Car& car) {
  const content::Catalogue& catalogue = match.atlas()->catalogue();
  const game::Standing standing = match.standing(car.id);
  const game::Tally& tally = match.tally(car.id);
  const auto weapon_tally = [&](const game::WeaponTally& each) {
    return WeaponTally{catalogue.weapons[each.weapon].name, each.shots, each.hits, each.damage};
  };
  const auto mounting = [&](const sim::MountedWeapon& each) {
    return content::Mounting{catalogue.weapons[each.weapon].name, each.mount};
  };
  return {.place = standing.place,
          .team = match.team_name(car.team),
          .status = car.status,
          .laps_done = standing.laps_done,
          .cargo_sold = standing.cargo_sold,
          .tally = {{tally.laps_s.begin(), tally.laps_s.end()},
                    tally.kills,
                    tally.wall_hits,
                    tally.car_hits,
                    wire::each(tally.weapons, weapon_tally)},
          .loadout = {catalogue.chassis[car.chassis].name, catalogue.tyres[car.tyres].name,
                      wire::each(car.weapons, mounting)},
          .condition = sim::condition_of(catalogue, car)};
}

void write_cars(JsonWriter& out, const MatchFacts& facts, const game::Match& match) {
  const std::map<CarId, Driven> driven = players_by_car(facts, match.seats());
  const auto places =
      match.result() ? final_places(match, *match.result()) : std::map<CarId, int>{};
  out.key("cars");
  out.open('{');
  for (const sim::Car& car : match.world().cars) {
    Car shown = car_of(match, car);
    if (places.contains(car.id)) shown.place = places.at(car.id);
    out.key(wire::Id(car.id));
    out.open('{');
    if (driven.contains(car.id)) out.members(driven.at(car.id));
    out.members(shown);
    out.close('}');
  }
  out.close('}');
}

}  // namespace
}  // namespace results

std::string write_result(const MatchFacts& facts, const game::Match& match) {
  const wire::Scene scene = wire::scene_of(match, {}, false);
  JsonWriter out = begin_message("match.ended");
  results::write_facts(out, facts);
  out.member("map", match.atlas()->map().name);
  out.member("mode", scene.mode);
  out.member("turns", match.turn() - 1);
  out.members(scene.result.value());
  out.member("scores", scene.scores);
  results::write_cars(out, facts, match);
  return end_message(std::move(out));
}

std::string write_failed_result(const MatchFacts& facts, std::span<const game::Seat> seats) {
  wire::Keyed<results::Driven> cars;
  for (const auto& [car, driven] : results::players_by_car(facts, seats)) cars.add(car, driven);
  JsonWriter out = begin_message("match.ended");
  results::write_facts(out, facts);
  out.member("reason", std::string_view("match_failed"));
  out.member("winners", std::vector<wire::Id>{});
  out.member("places", std::vector<wire::Id>{});
  out.member("cars", cars);
  return end_message(std::move(out));
}

std::string write_awaiting(const MatchFacts& facts, int turn, std::span<const std::string> players,
                           int deadline_ms) {
  JsonWriter out = begin_message("match.awaiting");
  results::write_facts(out, facts);
  out.member("turn", turn);
  out.member("players", players);
  if (deadline_ms > 0) {
    out.member("deadline", results::iso_date(facts.now_us + std::int64_t{deadline_ms} * 1000));
  }
  return end_message(std::move(out));
}

std::string write_standing(const MatchFacts& facts, const game::Match& match,
                           std::span<const Occupant> occupants) {
  JsonWriter out;
  out.open('{');
  results::write_facts(out, facts);
  out.member("turn", match.turn());
  out.member("state", wire::scene_of(match, occupants, true));
  results::write_cars(out, facts, match);
  return end_message(std::move(out));
}

}  // namespace wreckon::protocol
