#pragma once

#include "lap_counter.hpp"
#include "marshals.hpp"
#include "stations.hpp"

namespace wreckon::game {

/// One car's race so far. Times are seconds from the start.
struct RaceCard {
  race::Odometer odometer;
  double furthest_laps = 0;
  double counted_laps = 0;  ///< for its place
  int laps_done = 0;
  double last_lap_ended_s = 0;  ///< with its penalties
  double penalties_s = 0;
  int gap_m = 0;
  bool finish_due = false;  ///< it has crossed the line, and waits for its penalties to run out
  std::optional<double> out_at_laps;  ///< where it was wrecked or retired
};
BOOST_DESCRIBE_STRUCT(RaceCard, (),
                      (odometer, furthest_laps, counted_laps, laps_done, last_lap_ended_s,
                       penalties_s, gap_m, finish_due, out_at_laps))

/// Laps of the map's course, or one run along it. It ends when every car has finished or is out.
struct Race {
  int laps = 0;
  bool stage = false;
  // Of the course by which the cars' places and checkpoints are numbered.
  std::uint64_t course = 0;
  int checkpoints = 0;
  // By car id, from 1.
  std::vector<RaceCard> cards;
  std::vector<ai::Competitor> field;
  std::vector<race::Standstill> standstills;
  StationVisits visits;

  static std::optional<std::string> objection_to(const nav::Atlas& atlas);
  /// A race of laps cannot become a stage, nor a stage a race of laps.
  std::optional<std::string> objection_to_change(const nav::Atlas& atlas, const Setup& setup) const;
  static Setup complete(const nav::Atlas& atlas, Setup setup);
  static Race open(const MatchContext& context);
  /// Gives a new car's weapons their race load, and keeps them cold until the field has spread out.
  static void ready_weapons(const content::Catalogue& catalogue, sim::Car& car);

  sim::Move drive(const ai::Situation& seen, ai::Navigator& navigator);
  void settle(const MatchContext& context, sim::Outcome& outcome);
  void adopt(const MatchContext& context);
  /// Finds the cars again if the race was stored by a release that derives another course.
  void resume(const MatchContext& context);

  Standing standing(CarId car) const;
  Progress progress() const;
  std::optional<Result> verdict(const MatchContext& context, bool out_of_turns) const;

 private:
  bool has_finished(const RaceCard& card) const { return card.laps_done >= laps; }
  void find_cars(const MatchContext& context, bool same_map);
  void time_car(const MatchContext& context, const sim::Car& car, sim::Outcome& outcome);
  void rank(const MatchContext& context);
};
BOOST_DESCRIBE_STRUCT(Race, (),
                      (laps, stage, course, checkpoints, cards, field, standstills, visits))

}  // namespace wreckon::game
