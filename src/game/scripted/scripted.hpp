#pragma once

#include "stations.hpp"
#include "wreckon/ai/arena_driver.hpp"
#include "wreckon/ai/goal.hpp"

namespace wreckon::game {

struct ScriptedCar {
  ai::ArenaMemory memory;  ///< for turns in which it has no goal
  Pose start;
  int out_turns = 0;  ///< in a row that it has ended out of play
  int place = 0;
};
BOOST_DESCRIBE_STRUCT(ScriptedCar, (), (memory, start, out_turns, place))

/// The rules are those of the atlas's script. This is all that a match keeps for it: it holds no
/// Lua state between calls.
struct Scripted {
  std::string memory;             ///< `match.memory`, packed
  std::vector<double> scores;     ///< by team, from 1
  std::vector<ScriptedCar> cars;  ///< by id, from 1
  std::string text;
  std::vector<sim::Event> untold;  ///< from between turns, to go out with the next
  /// With no places yet. With no reason either, the top score at the end of the turn wins.
  std::optional<Result> ending;
  StationVisits visits;

  static std::optional<std::string> objection_to(const nav::Atlas& atlas);
  static Setup complete(const nav::Atlas& atlas, Setup setup);
  static Scripted open(const MatchContext& context);

  std::optional<std::string> begin(const MatchContext& context);
  std::vector<std::optional<ai::Goal>> goals_for(const MatchContext& context,
                                                 std::span<const CarId> driven);
  sim::Move drive(const ai::Situation& seen, ai::Navigator& navigator);
  void settle(const MatchContext& context, sim::Outcome& outcome);
  void adopt(const MatchContext& context);

  Standing standing(CarId car) const;
  Progress progress() const;
  std::optional<Result> verdict(const MatchContext& context, bool out_of_turns) const;

  /// Makes room for any new car or team.
  void enrol(const MatchContext& context);

 private:
  void rank(const MatchContext& context);
};
BOOST_DESCRIBE_STRUCT(Scripted, (), (memory, scores, cars, text, untold, ending, visits))

}  // namespace wreckon::game
