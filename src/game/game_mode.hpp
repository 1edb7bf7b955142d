#pragma once

#include <concepts>
#include <optional>
#include <span>
#include <string>

#include "match_context.hpp"
#include "wreckon/ai/goal.hpp"

// All that a match asks of its mode. Code outside the match asks `Mode::traits`.
namespace wreckon::game {

/// A mode is plain, stored data (its score and its drivers' memories) with these rules.
template <class M>
concept GameMode =
    requires(M mode, const M& fixed, const MatchContext& context, const nav::Atlas& atlas,
             const Setup& setup, const ai::Situation& seen, ai::Navigator& navigator,
             sim::Outcome& outcome, CarId car, bool out_of_turns) {
      // Why the map cannot host this mode, if it cannot.
      { M::objection_to(atlas) } -> std::same_as<std::optional<std::string>>;
      // Fills in `cars` and `turns` where the creator has not, and may narrow the rest.
      { M::complete(atlas, setup) } -> std::same_as<Setup>;
      // Sets the rules, and places the cars, which are built but stand nowhere yet.
      { M::open(context) } -> std::same_as<M>;
      // The AI's move for a car that can be driven and is not dormant. Its gunner acts apart.
      { mode.drive(seen, navigator) } -> std::same_as<sim::Move>;
      // Applies the mode's rules after movement and damage, and plans for the next turn. It may add
      // and remove cars, objects, tracks and events.
      mode.settle(context, outcome);
      // The content has changed, and covered cars have been moved.
      mode.adopt(context);
      { fixed.standing(car) } -> std::same_as<Standing>;
      { fixed.progress() } -> std::same_as<Progress>;
      // Must give a result when `out_of_turns`.
      { fixed.verdict(context, out_of_turns) } -> std::same_as<std::optional<Result>>;
    };

// A mode has each of the rest only if it needs it.

/// Why a match that is under way cannot go on with content that would do for a new one.
template <class M>
concept ObjectsToChanges = requires(const M& mode, const nav::Atlas& atlas, const Setup& setup) {
  { mode.objection_to_change(atlas, setup) } -> std::same_as<std::optional<std::string>>;
};

/// A player has chosen another loadout for this car.
template <class M>
concept ReadiesWeapons = requires(const M& mode, const content::Catalogue& catalogue,
                                  sim::Car& car) { mode.ready_weapons(catalogue, car); };

/// Play begins, with the cars and teams settled. Gives its fault, if it has one.
template <class M>
concept Begins = requires(M mode, const MatchContext& context) {
  { mode.begin(context) } -> std::same_as<std::optional<std::string>>;
};

/// One for each of the cars that the AI is about to drive. `drive` is only for those with none.
template <class M>
concept GivesGoals = requires(M mode, const MatchContext& context, std::span<const CarId> cars) {
  { mode.goals_for(context, cars) } -> std::same_as<std::vector<std::optional<ai::Goal>>>;
};

/// The match has been restored, perhaps by a later release.
template <class M>
concept Resumes = requires(M mode, const MatchContext& context) { mode.resume(context); };

}  // namespace wreckon::game
