#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "wreckon/nav/atlas.hpp"

// A map's paths, cut where they meet or cross. A repeating map's graph is stored for one tile, and
// is queried on the endless plane.
namespace wreckon::nav {

/// Turning round takes about as long as driving this far.
inline constexpr double turning_round_m = 150;

/// One road, driven one way, in one repetition of the map.
struct Leg {
  std::uint32_t road = 0;
  bool reverse = false;
  Vec2 shift;  ///< from the file's coordinates to the world's

  Leg reversed() const { return {road, !reverse, shift}; }
  /// A number for the road and the direction, the same in every repetition.
  std::uint32_t directed_road() const { return 2 * road + (reverse ? 1 : 0); }
  bool operator==(const Leg&) const = default;
};
BOOST_DESCRIBE_STRUCT(Leg, (), (road, reverse, shift))

struct RoadPlace {
  Leg leg;
  double along_m = 0;  ///< from the leg's start
};
BOOST_DESCRIBE_STRUCT(RoadPlace, (), (leg, along_m))

/// The stretch of a path from one junction to the next.
struct Road {
  std::uint32_t from = 0;
  std::uint32_t to = 0;
  content::Path line;  ///< open, from the centre of one junction to the centre of the other
  // Where it lies on the map's paths, by which roads are in order. On a loop, `to_m` may be past
  // the end.
  std::size_t path = 0;
  double from_m = 0;
  double to_m = 0;
};

struct Junction {
  Vec2 position;
  std::vector<Leg> exits;  ///< just one at a dead end
};

struct RoadDistance {
  double driven_m = 0;
  /// 0 if the roads lead all the way. Otherwise, how far from the goal the search came to a stop.
  double missed_m = 0;
};

/// A place that traffic can hardly avoid, or can hardly leave the road at.
struct ChokePoint {
  RoadPlace place;
  Vec2 position;
  double width_m = 0;  ///< between the walls on either side
  double worth = 0;    ///< above 0, at most 1
};

class RoadGraph {
 public:
  explicit RoadGraph(const Atlas& atlas);

  std::span<const Road> roads() const { return roads_; }
  std::span<const Junction> junctions() const { return junctions_; }
  /// The best on each road that has one, best first. They are found on first use.
  std::span<const ChokePoint> choke_points() const;

  double length_m(const Leg& leg) const { return roads_[leg.road].line.length_m; }
  /// The cross-section in world coordinates, as a driver on that leg sees it.
  content::PathPoint at(const RoadPlace& place) const;
  Vec2 end_of(const Leg& leg) const {
    const auto& centre = roads_[leg.road].line.centre;
    return (leg.reverse ? centre.front() : centre.back()).position + leg.shift;
  }
  RoadPlace reversed(const RoadPlace& place) const {
    return {place.leg.reversed(), length_m(place.leg) - place.along_m};
  }

  /// The nearest place on any road, in the direction nearer to `facing`. The map must have a path.
  RoadPlace locate(Vec2 point, Vec2 facing = {1, 0}) const;
  /// How far `point` lies beyond the edge of the nearest road. Negative on the road.
  double off_road_m(Vec2 point) const;
  /// Whether it is on a road that is not closed to races.
  bool is_open_at(Vec2 point) const;
  /// How far along `leg` its nearest place lies, within `window_m` of `near_m`.
  double locate_on(const Leg& leg, Vec2 point, double near_m, double window_m) const;

  /// The legs that lead on from the end of `leg`, without turning back.
  std::vector<Leg> exits_after(const Leg& leg) const;
  /// Whether every way on from `leg` ends in having to turn back.
  bool dead_end(const Leg& leg) const { return dead_ends_[leg.directed_road()]; }

  /// The shortest drive that sets off along `from` and passes `to` in either direction.
  RoadDistance distance_by_road(const RoadPlace& from, const RoadPlace& to,
                                std::optional<std::uint32_t> closed_road = {}) const;

 private:
  struct Piece {
    Segment segment;  ///< in the tile at the origin
    std::uint32_t road = 0;
    double from_m = 0;
    double to_m = 0;
    Vec2 shift;  ///< that brought it there
  };

  /// The far end of a leg with no shift.
  struct Arrival {
    std::uint32_t junction = 0;
    Vec2 back_shift;  ///< of the junction's exit that leads back along this road
  };

  /// As `exits_after`, with no list made.
  template <class Visit>
  void for_each_exit(const Leg& leg, Visit&& visit) const {
    const auto& [junction, back_shift] = arrivals_[leg.directed_road()];
    for (Leg exit : junctions_[junction].exits) {
      if (exit.directed_road() == leg.reversed().directed_road()) continue;
      // Rounded anew, so that a leg compares equal to itself however it was reached.
      exit.shift = exit.shift == back_shift ? leg.shift
                                            : atlas_->map().terrain.shift_toward(
                                                  {}, leg.shift - back_shift + exit.shift);
      visit(exit);
    }
  }

  void index_arrivals();
  void index_pieces();
  void mark_dead_ends();

  const Atlas* atlas_;
  std::vector<Road> roads_;
  std::vector<Junction> junctions_;
  std::vector<Arrival> arrivals_;  ///< by directed road
  std::vector<bool> dead_ends_;
  std::vector<Piece> pieces_;
  SpatialIndex piece_index_;
  struct ChokePoints;
  Lazy<ChokePoints> choke_points_;
};

}  // namespace wreckon::nav
