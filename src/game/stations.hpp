#pragma once

#include "match_context.hpp"

// Serving cars at stations, in every mode.
namespace wreckon::game {

struct StationStop {
  const content::Station* station = nullptr;
  Vec2 position;
  double outside_m = infinity;  ///< 0 or less within its radius
};

/// The stations of one tile, found from any repetition.
class StationFinder {
 public:
  /// A station is found from `reach_m` beyond its radius.
  explicit StationFinder(const content::Map& map, double reach_m = 0);

  /// Has no station if `point` is nowhere near one.
  StationStop nearest(Vec2 point) const;

 private:
  const content::Map& map_;
  SpatialIndex index_;
};

/// Counts one more turn of the car's stay at `stop`, or ends it. In the turn that the stay is as
/// long as the station asks, the car is served and this gives true. `ammo_share` is the mode's full
/// load.
bool serve_when_due(const MatchContext& context, const StationStop& stop, sim::Car& car,
                    int& stood_turns, sim::Outcome& outcome, double ammo_share = 1);

/// The stays of a mode whose cars are all there from the start.
struct StationVisits {
  std::vector<int> stood_turns;  ///< by car id, from 1; empty on a map with no stations

  void settle(const MatchContext& context, sim::Outcome& outcome, double ammo_share = 1);
  /// Whether the car stands at a station that has yet to serve it.
  bool is_waiting(const MatchContext& context, const sim::Car& car) const;
};
BOOST_DESCRIBE_STRUCT(StationVisits, (), (stood_turns))

}  // namespace wreckon::game
