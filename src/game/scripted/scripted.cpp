#include "scripted.hpp"

#include <fmt/format.h>

#include <set>
#include "arena/arena.hpp"
#include "arena/starts.hpp"
#include "calls.hpp"
#include "seats.hpp"
#include "wreckon/content/json_reader.hpp"
#include "wreckon/core/refusal.hpp"

namespace wreckon::game {
namespace scripted {

static void check_options(const script::Script& script, std::span<const script::Option> given) {
  const auto& rules = script.manifest().options;
  std::vector<std::string> names;
  names.reserve(rules.size());
  for (const script::OptionRule& rule : rules) names.push_back(rule.usual.name);
  for (const script::Option& option : given) {
    const auto known = std::ranges::find(names, option.name);
    if (names.empty()) throw Refusal("bad_setup", script.name() + " mode takes no options");
    if (known == names.end())
      throw Refusal("bad_setup", content::unknown_name("option", option.name, names));
    if (const script::OptionRule& rule = rules[known - names.begin()]; !rule.allows(option.value))
      throw Refusal("bad_setup", fmt::format("option {} must be {}",
                                             content::in_quotes(option.name), rule.wanted()));
  }
}

/// Those with a car that has not resigned, in order.
static std::vector<TeamId> teams_still_playing(const MatchContext& context) {
  std::vector<TeamId> teams = teams_in(context.world);
  if (context.resigned.empty()) return teams;
  std::set<TeamId> playing;
  const std::set<CarId> resigned(context.resigned.begin(), context.resigned.end());
  for (const sim::Car& car : context.world.cars) {
    if (!resigned.contains(car.id)) playing.insert(car.team);
  }
  return {playing.begin(), playing.end()};
}

/// The cars of the team in first place; none if that is shared.
static std::vector<CarId> leaders(const MatchContext& context, std::span<const ScriptedCar> cars) {
  std::vector<CarId> leading;
  for (const sim::Car& car : context.world.cars) {
    if (cars[car.id - 1].place > 1) continue;
    if (!leading.empty() && context.world.find(leading.front())->team != car.team) return {};
    leading.push_back(car.id);
  }
  return leading;
}

}  // namespace scripted

std::optional<std::string> Scripted::objection_to(const nav::Atlas& atlas) {
  if (!atlas.script()) return "its script has not been loaded";
  for (const std::string& zone : atlas.script()->manifest().zones) {
    if (atlas.map().zone_named(zone) == nullptr)
      return "it has no zone " + content::in_quotes(zone);
  }
  return std::nullopt;
}

Setup Scripted::complete(const nav::Atlas& atlas, Setup setup) {
  const script::Manifest& manifest = atlas.script()->manifest();
  const auto& spawns = atlas.map().spawns;
  scripted::check_options(*atlas.script(), setup.options);
  if (!setup.cars) setup.cars = manifest.cars;
  if (!setup.turns) setup.turns = manifest.turns;
  const auto has_team = [](const content::Entry& entry) { return entry.team.has_value(); };
  const bool deals_teams =
      manifest.teams && !setup.teams &&
      std::ranges::none_of(spawns, [&](const auto& spawn) { return has_team(spawn.entry); });
  const bool names_teams = std::ranges::any_of(setup.entries, has_team);
  if (deals_teams && !names_teams) setup.teams = manifest.teams;
  setup = Arena::complete(atlas, std::move(setup));
  if (deals_teams && names_teams) fill_teams(setup, *manifest.teams);
  return setup;
}

Scripted Scripted::open(const MatchContext& context) {
  context.rules.sight_m = context.atlas.script()->manifest().sight_m;
  place_fighters(context);
  return {};
}

void Scripted::enrol(const MatchContext& context) {
  for (const sim::Car& car : std::span(context.world.cars).subspan(cars.size())) {
    cars.push_back({.start = car.motion.pose});
    // A script knows every team by a name.
    while (context.team_names.size() < car.team)
      context.team_names.push_back(team_name_in(context.team_names, context.team_names.size() + 1));
  }
  scores.resize(context.team_names.size());
}

std::optional<std::string> Scripted::begin(const MatchContext& context) {
  enrol(context);
  scripted::call_between_turns(context, *this, script::Callback::start);
  rank(context);
  return ending ? ending->error : std::nullopt;
}

std::vector<std::optional<ai::Goal>> Scripted::goals_for(const MatchContext& context,
                                                         std::span<const CarId> driven) {
  return scripted::call_goal(context, *this, driven);
}

sim::Move Scripted::drive(const ai::Situation& seen, ai::Navigator& navigator) {
  return ai::drive_in_arena(seen, cars[seen.self.id - 1].memory, navigator);
}

void Scripted::settle(const MatchContext& context, sim::Outcome& outcome) {
  visits.settle(context, outcome);
  for (const sim::Car& car : context.world.cars) {
    int& out_turns = cars[car.id - 1].out_turns;
    out_turns = car.active() ? 0 : out_turns + 1;
  }
  std::ranges::stable_sort(outcome.events, {}, &sim::Event::t);
  scripted::call_turn(context, *this, outcome);
  outcome.events.insert(outcome.events.begin(), untold.begin(), untold.end());
  untold = {};
  rank(context);
}

void Scripted::adopt(const MatchContext& context) {
  context.rules.sight_m = context.atlas.script()->manifest().sight_m;
  for (ScriptedCar& car : cars) car.memory = {};
  scripted::call_between_turns(context, *this, script::Callback::reload);
  rank(context);
}

/// Each car has its team's place. Teams with the same score share one, and those that have resigned
/// come last.
void Scripted::rank(const MatchContext& context) {
  const std::vector<TeamId> playing = scripted::teams_still_playing(context);
  const auto merit = [&](TeamId team) {
    return std::pair(std::ranges::binary_search(playing, team), scores[team - 1]);
  };
  std::vector<TeamId> teams = teams_in(context.world);
  std::ranges::sort(teams, std::greater{}, merit);
  for (const sim::Car& car : context.world.cars) {
    const auto first_equal =
        std::ranges::lower_bound(teams, merit(car.team), std::greater{}, merit);
    cars[car.id - 1].place = 1 + static_cast<int>(first_equal - teams.begin());
  }
}

Standing Scripted::standing(CarId car) const {
  return car <= cars.size() ? Standing{.place = cars[car - 1].place} : Standing{};
}

Progress Scripted::progress() const { return {.scores = std::span(scores), .text = text}; }

std::optional<Result> Scripted::verdict(const MatchContext& context, bool out_of_turns) const {
  // Only resigning takes a team out for good, since a script may bring back any wreck.
  const std::size_t playing =
      context.resigned.empty() ? SIZE_MAX : scripted::teams_still_playing(context).size();
  const bool conceded = playing == 0 || (playing == 1 && teams_in(context.world).size() > 1);
  if (!ending && !conceded && !out_of_turns) return std::nullopt;
  Result result = ending.value_or(Result{playing == 0 ? "draw"
                                         : conceded   ? "last_standing"
                                                      : "turn_limit"});
  const bool has_begun = !cars.empty();
  if (has_begun && playing > 0 && (!ending || result.reason.empty()))
    result.winners = scripted::leaders(context, cars);
  if (result.reason.empty()) result.reason = "score";
  for (const sim::Car& car : context.world.cars) result.places.push_back(car.id);
  std::ranges::stable_sort(result.places, {}, [&](CarId car) {
    return std::pair(!std::ranges::binary_search(result.winners, car), standing(car).place);
  });
  return result;
}

}  // namespace wreckon::game
