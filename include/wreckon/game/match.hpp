#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "wreckon/ai/contact.hpp"
#include "wreckon/game/score.hpp"
#include "wreckon/game/setup.hpp"
#include "wreckon/nav/atlas.hpp"
#include "wreckon/sim/outcome.hpp"
#include "wreckon/sim/sight.hpp"
#include "wreckon/sim/weapons.hpp"

namespace wreckon::game {

BOOST_DEFINE_ENUM_CLASS(Phase, waiting, running, finished)

/// The cars that one player drives. Who holds the seat is the server's business.
struct Seat {
  std::vector<CarId> cars;
  bool given_to_ai = false;  ///< it was empty when the match began
  std::string reserved_for;  ///< the `player` of its cars' entries, if they have one
};
BOOST_DESCRIBE_STRUCT(Seat, (), (cars, given_to_ai, reserved_for))

/// What a player may choose for a car.
struct LoadoutRules {
  double budget = 0;
  std::vector<content::LoadoutPart> locked;
  content::Loadout loadout;  ///< the seat's own car, in full; it may always be kept
  bool operator==(const LoadoutRules&) const = default;
};
BOOST_DESCRIBE_STRUCT(LoadoutRules, (), (budget, locked, loadout))

inline constexpr std::size_t most_via_points = 64;

/// When turns wait for a player whose car is on a route.
BOOST_DEFINE_ENUM_CLASS(Wait, arrival, attack, always)

/// A player's orders for one car. `move` cancels any via points, and `via` replaces them. With
/// neither, the car keeps to its via points, or the AI drives it.
struct PlayerOrders {
  CarId car = 0;
  std::optional<sim::Move> move;
  std::vector<Vec2> via;
  std::vector<sim::Shot> fire;
  bool append = false;  ///< `via` comes after the points that the car has
  std::optional<std::vector<Wait>> wait;
  bool resign = false;  ///< the car retires for good, even if it is out of play or has gone
};
BOOST_DESCRIBE_STRUCT(PlayerOrders, (), (car, move, via, fire, append, wait, resign))

/// All that comes into a turn from outside.
struct Inputs {
  std::vector<PlayerOrders> orders;  ///< checked, one a car at most; the AI drives all the others
  nav::AtlasPtr new_atlas;  ///< a new version of the map or script, to adopt at the end of the turn
};

struct Preview {
  sim::Track track;                   ///< if nothing is hit
  std::vector<ai::Contact> contacts;  ///< they last until the match changes
  std::vector<sim::ShotChance> shots;
};

/// The seats of a saved match, read without the rest of it, which may not restore.
std::vector<Seat> seats_in(std::string_view saved);

struct State;

/// A match as a value: a copy, or a saved and restored one, goes on bit for bit.
class Match {
 public:
  /// A match with no seats is running at once. Throws a Refusal ("bad_setup", "bad_loadout").
  static Match create(nav::AtlasPtr atlas, const Setup& setup, std::uint64_t seed);
  /// `atlas` must hold the map and catalogue that the match was using.
  static Match restore(nav::AtlasPtr atlas, std::string_view saved);
  std::string save() const;
  /// The digest of `save()`.
  std::string hash() const;

  Match(const Match& other);
  Match(Match&& other) noexcept;
  Match& operator=(Match other) noexcept;
  ~Match();

  const nav::AtlasPtr& atlas() const { return atlas_; }
  /// With mode, cars and turns filled in.
  const Setup& setup() const;
  const Mode& mode() const { return *setup().mode; }
  std::uint64_t seed() const;
  const sim::Rules& rules() const;
  Phase phase() const;
  /// The turn that is open for orders, from 1.
  int turn() const;
  const sim::World& world() const;
  std::span<const Seat> seats() const;
  const std::optional<Result>& result() const;
  Progress progress() const;
  /// What players must do to win, in a line.
  std::string_view objective() const;
  /// Those that have a car, in order.
  std::vector<TeamId> teams() const;
  // Each of these takes a car that is in the world.
  Standing standing(CarId car) const;
  const Tally& tally(CarId car) const;
  /// The name that the creator or the map gave the team, or else its number.
  std::string team_name(TeamId team) const;
  /// The via points that the car has still to pass. They are its player's secret.
  std::span<const Vec2> via(CarId car) const;
  /// When its player has asked to be waited for on that route.
  std::span<const Wait> waits(CarId car) const;

  /// For the seat's first car.
  LoadoutRules loadout_rules(std::size_t seat) const;
  /// While waiting: refits a seat's cars. Throws a Refusal ("bad_loadout") if a rule is broken.
  /// An empty `loadout` is never refused, and gives the seat its own cars back.
  void equip(std::size_t seat, const content::Loadout& loadout);
  /// Ends the wait, and gives the `empty_seats` to the AI.
  void start(std::span<const std::size_t> empty_seats = {});
  /// Ends the match from outside, with the `winners` first and the rest as they stand.
  void abandon(std::string reason, std::vector<CarId> winners = {});

  /// Whether the car is still in play.
  bool takes_orders(CarId car) const;
  /// Whether the open turn should wait for the car's player, rather than let a route drive it.
  bool awaits(CarId car) const;
  /// Throws a Refusal ("bad_order") unless the orders are legal this turn.
  void check(const PlayerOrders& orders) const;
  /// Checks the move as `check` does, and shows only what the car's player can see.
  Preview preview(const PlayerOrders& orders) const;
  /// Why this match could not go on with `atlas`, if it could not.
  std::optional<std::string> objection_to(const nav::Atlas& atlas) const;
  /// Plays this turn and the next on a copy. Gives the script's fault, if the new content has one.
  std::optional<std::string> fault_in_trial(const Inputs& inputs) const;

  /// Plays the open turn of a running match. A new map to which it objects is not adopted.
  /// `explanations`, if given, gets one for each car that the AI drove.
  sim::Outcome advance(const Inputs& inputs, std::vector<ai::Explanation>* explanations = nullptr);

  /// For tests and tools that set up a scene; State is private to this module.
  State& state() { return *state_; }

 private:
  Match(nav::AtlasPtr atlas, State state);

  nav::AtlasPtr atlas_;
  std::unique_ptr<State> state_;
};

}  // namespace wreckon::game
