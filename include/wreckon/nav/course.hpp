#pragma once

#include <memory>

#include "wreckon/nav/atlas.hpp"
#include "wreckon/nav/course_graph.hpp"

namespace wreckon::nav {

class RacingLines;

/// A line across one road, and the open ground beside it.
struct Gate {
  CoursePlace place;
  Vec2 centre;
  Segment line;  ///< from the driver's left to its right

  /// When, from 0 to 1, a move crosses it going forward.
  std::optional<double> crossed_by(const Segment& move) const;
};

/// A car passes it by crossing any of its gates. There is one on each road that leads past.
struct Checkpoint {
  double distance_m = 0;
  double last_gate_m = 0;   ///< a gate that is moved clear of a junction lies further on
  std::vector<Gate> gates;  ///< the main route's first
  std::string meta;
};

/// Where a point is on the course.
struct CourseFix {
  CoursePlace place;
  double off_road_m = 0;  ///< beyond the road's edge; negative on the road
};

/// What each link costs one chassis on one type of tyres.
struct LinkTime {
  /// They add up to about a route's perfect lap. A branch is charged for the braking that it causes
  /// on other links, and credited with what it saves them, so this may be negative.
  double seconds = 0;
  bool obstructed = false;             ///< the car has to leave the road, or is blocked
  std::optional<double> blocked_at_m;  ///< where the map first leaves the car no way on
};

/// All that a race takes from a map: its roads, checkpoints, and racing lines.
class Course {
 public:
  explicit Course(const Atlas& atlas);
  ~Course();

  /// True for a map with no circuit, of which nothing else may be asked.
  bool empty() const { return graph_.links.empty(); }
  const CourseGraph& graph() const { return graph_; }
  /// In order. The last is the finish line.
  std::span<const Checkpoint> checkpoints() const { return checkpoints_; }
  /// The map's own checkpoints, by index, that were left out since no road leads through them.
  std::span<const std::size_t> unreachable_checkpoints() const { return unreachable_; }
  /// For each of the map's stations, where a car on the course can stop within its radius.
  std::span<const std::optional<CoursePlace>> pit_stops() const { return pit_stops_; }
  /// Differs between two courses whose links or checkpoints are numbered differently.
  std::uint64_t fingerprint() const { return fingerprint_; }

  /// The nearest place. Where roads overlap, it is the one that fits `expected_m` and `facing`
  /// best.
  CourseFix locate(Vec2 point, double expected_m, Vec2 facing) const;
  /// Where a car is that has moved at most `moved_m` since it was at `from`. It keeps to `route`,
  /// which holds `from`, for as long as it is on that road.
  CourseFix follow(const CoursePlace& from, const CourseRoute& route, Vec2 point,
                   double moved_m) const;

  /// How far from the line each spawn stands; negative behind it. A grid is one unbroken run round
  /// a loop, whose front is within half a lap of the line.
  std::vector<double> grid_distances_m(std::span<const content::Spawn> spawns) const;

  // These are derived when first asked for, from any thread.
  const RacingLines& main_lines() const;
  std::shared_ptr<const RacingLines> lines(const CourseRoute& route) const;
  std::span<const LinkTime> times(content::Index chassis, content::Index tyres) const;
  /// The route through the links of `through` that costs this car least. `cost` gives a link's
  /// `cost_s`, plus whatever else the driver weighs.
  CourseRoute best_route(content::Index chassis, content::Index tyres,
                         std::span<const LinkId> through,
                         const std::function<double(LinkId)>& cost) const;
  /// A perfect lap of the route.
  double seconds(content::Index chassis, content::Index tyres, const CourseRoute& route) const;
  /// The quickest route for this car, among those that take the links of `through`.
  CourseRoute quickest_route(content::Index chassis, content::Index tyres,
                             std::span<const LinkId> through = {}) const;
  /// Derives the times, and the quickest route's lines, for each chassis on its stock tyres.
  void warm_up() const;

 private:
  struct Caches;

  void index_samples();
  CourseFix fix_on(const CoursePlace& near, double window_m, Vec2 point) const;
  std::vector<CourseFix> fixes_near(Vec2 point, double radius_m) const;

  const Atlas* atlas_;
  CourseGraph graph_;
  std::vector<Checkpoint> checkpoints_;
  std::vector<std::size_t> unreachable_;
  std::vector<std::optional<CoursePlace>> pit_stops_;
  std::uint64_t fingerprint_ = 0;
  std::vector<CoursePlace> samples_;  ///< the middles of short stretches that cover every link
  SpatialIndex sample_index_;
  std::unique_ptr<const Caches> caches_;
};

/// The cost of a link that cannot be driven: more than any lap.
inline constexpr double blocked_s = 1e7;

inline double cost_s(const LinkTime& time) { return time.blocked_at_m ? blocked_s : time.seconds; }

}  // namespace wreckon::nav
