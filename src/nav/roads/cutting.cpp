#include "cutting.hpp"

#include <boost/pending/disjoint_sets.hpp>
#include <utility>

namespace wreckon::nav::roads {
namespace {

using content::join_reach_m;
using content::Path;
using content::PathPoint;

/// Cuts this near to each other along a path make one junction.
constexpr double one_junction_m = 10;
/// A path does not meet itself within this many of its widths, and reaches, along itself.
constexpr double self_meeting_widths = 3;

/// Far more than meet on any real map. It keeps the work linear if paths are heaped on each other.
constexpr int most_stretches_near = 300;

/// The centre line from one of a path's points to the next.
struct Stretch {
  Segment segment;
  std::uint32_t path = 0;
  double from_m = 0;
  double to_m = 0;
  double half_width_m = 0;

  double distance_at(double fraction) const { return std::lerp(from_m, to_m, fraction); }
};

struct Cut {
  std::uint32_t path = 0;
  double distance_m = 0;
  bool at_end = false;
};

std::vector<Stretch> stretches_of(std::span<const Path> paths) {
  std::vector<Stretch> stretches;
  for (std::uint32_t p = 0; p < paths.size(); ++p) {
    const auto& centre = paths[p].centre;
    for (std::size_t i = 1; i < centre.size() + (paths[p].loop ? 1 : 0); ++i) {
      const PathPoint& from = centre[i - 1];
      const PathPoint& to = centre[i % centre.size()];
      stretches.push_back({{from.position, to.position},
                           p,
                           from.distance_m,
                           i < centre.size() ? to.distance_m : paths[p].length_m,
                           std::max(from.left_m, from.right_m)});
    }
  }
  return stretches;
}

/// So that rounding cannot let a crossing slip between one stretch and the next.
Segment overlong(const Segment& s) {
  constexpr double overlap = 1e-4;
  return {lerp(s.a, s.b, -overlap), lerp(s.b, s.a, -overlap)};
}

class Cutter {
 public:
  explicit Cutter(const content::Map& map) : map_(map), stretches_(stretches_of(map.paths)) {
    std::vector<Aabb> bounds;
    bounds.reserve(stretches_.size());
    for (const Stretch& stretch : stretches_) {
      bounds.push_back(bounds_of(stretch.segment).grown(stretch.half_width_m + join_reach_m));
    }
    index_ = SpatialIndex(bounds);
  }

  Network cut() && {
    for (std::uint32_t path = 0; path < map_.paths.size(); ++path) {
      if (map_.paths[path].loop) continue;
      join_end({path, 0, true});
      join_end({path, map_.paths[path].length_m, true});
    }
    for (const Stretch& stretch : stretches_) join_crossings(stretch);

    const auto by_path = sort_cuts();
    place_junctions();
    for (std::size_t path = 0; path < by_path.size(); ++path) {
      add_roads(map_.paths[path], by_path[path]);
    }
    return std::move(network_);
  }

 private:
  /// Calls `visit(stretch, segment)` with each repetition of the stretches near `area`.
  template <class Visit>
  void for_each_near(const Aabb& area, Visit&& visit) const {
    int visits = 0;
    map_.terrain.any_repetition(area, index_.bounds(), [&](Vec2 shift) {
      return index_.any_in(area.shifted(-shift), [&](std::size_t i) {
        const Segment& segment = stretches_[i].segment;
        visit(stretches_[i], Segment{segment.a + shift, segment.b + shift});
        return ++visits == most_stretches_near;
      });
    });
  }

  /// Whether `stretch`, seen at `segment`, is just the part of its own path next to `cut`.
  bool adjoins(const Cut& cut, const Stretch& stretch, const Segment& segment) const {
    if (cut.path != stretch.path || segment.a != stretch.segment.a) return false;
    const Path& path = map_.paths[cut.path];
    double apart_m = std::abs(stretch.from_m - cut.distance_m);
    if (path.loop) apart_m = std::min(apart_m, path.length_m - apart_m);
    return apart_m < self_meeting_widths * (2 * stretch.half_width_m + join_reach_m);
  }

  std::size_t add(const Cut& cut) {
    cuts_.push_back(cut);
    return cuts_.size() - 1;
  }

  void join_end(const Cut& end) {
    const Vec2 tip = position_of(end);
    struct Meeting {
      Cut cut;
      Vec2 position;
    };
    std::vector<Meeting> nearest;  // one for each path within reach
    for_each_near(around(tip), [&](const Stretch& stretch, const Segment& segment) {
      const Meeting meeting{{stretch.path, stretch.distance_at(nearest_fraction(segment, tip))},
                            nearest_point(segment, tip)};
      const double gap_m = distance(meeting.position, tip);
      if (gap_m > stretch.half_width_m + join_reach_m || adjoins(end, stretch, segment)) return;
      const auto known = std::ranges::find(nearest, stretch.path,
                                           [](const Meeting& other) { return other.cut.path; });
      if (known == nearest.end()) {
        nearest.push_back(meeting);
      } else if (gap_m < distance(known->position, tip)) {
        *known = meeting;
      }
    });

    const std::size_t own = add(end);
    for (const Meeting& meeting : nearest) {
      if (map_.terrain.clear_between(tip, meeting.position)) {
        joins_.emplace_back(own, add(meeting.cut));
      }
    }
  }

  void join_crossings(const Stretch& own) {
    const Segment ray = overlong(own.segment);
    for_each_near(bounds_of(own.segment), [&](const Stretch& other, const Segment& segment) {
      if (&other < &own || adjoins({own.path, own.from_m}, other, segment)) return;
      const auto fraction = intersect(ray, overlong(segment));
      if (!fraction) return;
      // Paths that are drawn along each other would otherwise cross at every rounding error.
      constexpr double least_sine = 0.02;
      const double sine = cross(unit(own.segment.b - own.segment.a), unit(segment.b - segment.a));
      if (std::abs(sine) < least_sine) return;
      const Vec2 crossing = lerp(ray.a, ray.b, *fraction);
      const std::size_t first =
          add({own.path, own.distance_at(nearest_fraction(own.segment, crossing))});
      joins_.emplace_back(
          first, add({other.path, other.distance_at(nearest_fraction(segment, crossing))}));
    });
  }

  /// Each path's cuts, in order along it. Near neighbours are joined.
  std::vector<std::vector<std::size_t>> sort_cuts() {
    std::vector<std::vector<std::size_t>> by_path(map_.paths.size());
    for (std::size_t i = 0; i < cuts_.size(); ++i) by_path[cuts_[i].path].push_back(i);
    for (std::uint32_t p = 0; p < by_path.size(); ++p) {
      auto& order = by_path[p];
      if (order.empty()) order.push_back(add({p, 0}));
      std::ranges::stable_sort(order, {}, [&](std::size_t i) { return cuts_[i].distance_m; });
      for_each_gap(map_.paths[p], order, [&](std::size_t, std::size_t, double gap_m) {
        shortest_road_m_ = std::clamp(gap_m, shortest_road_m_, one_junction_m);
      });
    }
    for (std::size_t p = 0; p < by_path.size(); ++p) {
      for_each_gap(map_.paths[p], by_path[p], [&](std::size_t from, std::size_t to, double gap_m) {
        if (gap_m < shortest_road_m_) joins_.emplace_back(from, to);
      });
    }
    return by_path;
  }

  /// Calls `visit(from, to, gap_m)` for each cut and the next one along the path.
  template <class Visit>
  void for_each_gap(const Path& path, std::span<const std::size_t> order, Visit&& visit) const {
    const auto gap_m = [&](std::size_t from, std::size_t to) {
      return cuts_[to].distance_m - cuts_[from].distance_m;
    };
    for (std::size_t i = 1; i < order.size(); ++i) {
      visit(order[i - 1], order[i], gap_m(order[i - 1], order[i]));
    }
    if (path.loop) {
      visit(order.back(), order.front(), gap_m(order.back(), order.front()) + path.length_m);
    }
  }

  /// A junction lies on a road that runs through it, if one does.
  void place_junctions() {
    boost::disjoint_sets_with_storage<> sets(cuts_.size());
    for (const auto& [a, b] : joins_) sets.union_set(a, b);

    const auto runs_through = [&](const Cut& cut) {
      const Path& path = map_.paths[cut.path];
      return path.loop || std::min(cut.distance_m, path.length_m - cut.distance_m) > one_junction_m;
    };
    std::vector<std::optional<std::uint32_t>> junction_of_set(cuts_.size());
    for (std::size_t i = 0; i < cuts_.size(); ++i) {
      auto& junction = junction_of_set[sets.find_set(i)];
      if (!junction) {
        junction = network_.junctions.size();
        network_.junctions.push_back({position_of(cuts_[i])});
      } else if (runs_through(cuts_[i])) {
        network_.junctions[*junction].position = position_of(cuts_[i]);
      }
      junction_of_cut_.push_back(*junction);
    }
  }

  void add_roads(const Path& path, std::span<const std::size_t> order) {
    for_each_gap(path, order, [&](std::size_t from, std::size_t to, double gap_m) {
      if (gap_m < shortest_road_m_) return;
      Road road{.from = junction_of_cut_[from],
                .to = junction_of_cut_[to],
                .path = cuts_[from].path,
                .from_m = cuts_[from].distance_m,
                .to_m = cuts_[from].distance_m + gap_m};
      road.line = line_between(path, cuts_[from].distance_m, gap_m, road);

      const auto index = static_cast<std::uint32_t>(network_.roads.size());
      const auto add_exit = [&](Junction& junction, bool reverse, const PathPoint& end) {
        junction.exits.push_back(
            {index, reverse, map_.terrain.shift_toward(end.position, junction.position)});
      };
      add_exit(network_.junctions[road.from], false, road.line.centre.front());
      add_exit(network_.junctions[road.to], true, road.line.centre.back());
      network_.roads.push_back(std::move(road));
    });
  }

  Path line_between(const Path& path, double from_m, double length_m, const Road& road) const {
    constexpr double spacing_m = 4;
    // A road that comes back to its junction needs points between its ends, however short it is.
    const std::size_t least_points = road.from == road.to ? 4 : 2;
    const int steps = std::max(3, static_cast<int>(std::ceil(length_m / spacing_m)));
    Path line{.name = path.name, .walls = path.walls, .surface = path.surface};
    auto& centre = line.centre;
    for (int i = 0; i <= steps; ++i) centre.push_back(path.at(from_m + length_m * i / steps));

    const auto move_to_junction = [&](Vec2& end, std::uint32_t junction) {
      const Vec2 position = network_.junctions[junction].position;
      end = position + map_.terrain.shift_toward(position, end);
    };
    move_to_junction(centre.front().position, road.from);
    move_to_junction(centre.back().position, road.to);
    // Where the junction lies some way along the road, the points before it would double back.
    const auto behind = [](const PathPoint& point, const PathPoint& other) {
      return dot(other.position - point.position, point.tangent) > -spacing_m / 4;
    };
    while (centre.size() > least_points && behind(centre[1], centre.front()))
      centre.erase(centre.begin() + 1);
    while (centre.size() > least_points && behind(centre.back(), centre.end()[-2])) {
      centre.erase(centre.end() - 2);
    }

    Vec2 last = centre.front().position;
    for (PathPoint& point : centre) {
      line.length_m += distance(std::exchange(last, point.position), point.position);
      point.distance_m = line.length_m;
    }
    content::set_milestones(line);
    return line;
  }

  Vec2 position_of(const Cut& cut) const {
    return map_.paths[cut.path].at(cut.distance_m).position;
  }

  const content::Map& map_;
  std::vector<Stretch> stretches_;
  SpatialIndex index_;
  std::vector<Cut> cuts_;
  std::vector<std::pair<std::size_t, std::size_t>> joins_;
  std::vector<std::uint32_t> junction_of_cut_;
  double shortest_road_m_ = 0;  ///< less than `one_junction_m` only if no road would be left
  Network network_;
};

}  // namespace

Network cut_into_roads(const content::Map& map) { return Cutter(map).cut(); }

}  // namespace wreckon::nav::roads
