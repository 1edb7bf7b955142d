#pragma once

#include "lap_counter.hpp"
#include "table.hpp"
#include "wreckon/ai/racer.hpp"

namespace wreckon::game {

/// One car's race so far. Times are seconds from the start.
struct RaceCard {
  race::Odometer odometer;
  double furthest_laps = 0;
  int laps_done = 0;
  double last_lap_ended_s = 0;
  std::optional<double> out_at_laps;  ///< where it was wrecked or retired
};
BOOST_DESCRIBE_STRUCT(RaceCard, (),
                      (odometer, furthest_laps, laps_done, last_lap_ended_s, out_at_laps))

/// Laps of the map's circuit. It ends when every car has finished or is out.
struct Race {
  int laps = 0;
  // By car id, from 1.
  std::vector<RaceCard> cards;
  std::vector<ai::Competitor> field;

  static std::optional<std::string> objection_to(const content::Map& map);
  static Setup complete(const content::Map& map, Setup setup);
  static Race open(const Table& table);
  /// Gives a new car's weapons their race load, and keeps them cold until the field has spread out.
  static void ready_weapons(const content::Catalogue& catalogue, sim::Car& car);

  sim::Move drive(const ai::Situation& seen, ai::Navigator& navigator) const;
  void settle(const Table& table, sim::Outcome& outcome);
  void adopt(const Table& table);

  Standing standing(CarId car) const;
  Progress progress() const;
  std::optional<Result> verdict(const Table& table, bool out_of_turns) const;

 private:
  bool has_finished(const RaceCard& card) const { return card.laps_done >= laps; }
  void rank(const content::Map& map);
};
BOOST_DESCRIBE_STRUCT(Race, (), (laps, cards, field))

}  // namespace wreckon::game
