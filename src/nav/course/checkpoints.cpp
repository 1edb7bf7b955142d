// A checkpoint is one course distance, with a gate on every link that has that distance. Distance
// changes smoothly along any road, so a car that keeps to the roads cannot get past without
// crossing one.
#include "checkpoints.hpp"

#include <map>
#include <set>

#include "junction_curve.hpp"
#include "route_path.hpp"

namespace wreckon::nav::course {
namespace {

/// A gate reaches at least this far over open ground, and at most this far.
constexpr double verge_m = 8;
constexpr double widest_verge_m = 50;
constexpr double longest_sector_m = 400;
constexpr double shortest_sector_m = 20;

double half_width_of(const content::PathPoint& point) {
  return std::max(point.left_m, point.right_m);
}

class CheckpointPlacer {
 public:
  CheckpointPlacer(const Atlas& atlas, const Layout& layout)
      : atlas_(atlas), graph_(layout.graph), main_(graph_.main_route()) {
    std::vector<Aabb> ranges;
    ranges.reserve(graph_.links.size());
    for (const Link& link : graph_.links)
      ranges.push_back({{link.start_m, 0}, {link.start_m + link.span_m, 0}});
    by_distance_ = SpatialIndex(ranges);

    const double finish_m =
        graph_.length_m - (graph_.loop ? 0 : finish_setback_m(atlas.map(), graph_));
    chosen_.emplace(finish_m, "");
    for (const FixedCheckpoint& fixed : layout.fixed) {
      if (fixed.distance_m > 1 && fixed.distance_m < finish_m - 1)
        chosen_.emplace(fixed.distance_m, fixed.meta);
    }
    if (layout.placed) return;
    add_beside_closed_roads();
    double from_m = 0;
    for (const auto& [to_m, meta] : std::map(chosen_)) divide(std::exchange(from_m, to_m), to_m);
  }

  std::vector<Checkpoint> checkpoints() {
    std::vector<Checkpoint> all;
    for (const auto& [distance_m, meta] : chosen_) {
      Checkpoint& checkpoint = all.emplace_back(Checkpoint{distance_m, distance_m, {}, meta});
      for (const CoursePlace& place : gate_places(distance_m)) {
        checkpoint.gates.push_back(gate_at(place));
        checkpoint.last_gate_m =
            std::max(checkpoint.last_gate_m,
                     distance_m + graph_.ahead_m(distance_m, graph_.distance_m(place)));
      }
    }
    return all;
  }

 private:
  content::PathPoint on_main(double distance_m) const {
    const auto after = std::ranges::upper_bound(
        main_, distance_m, {}, [&](LinkId id) { return graph_.links[id].start_m; });
    const Link& link = graph_.links[after[-1]];
    return link.piece.at(link.along_at(distance_m));
  }

  /// Splits at the bend that a straight line from one end to the other would cut most.
  void divide(double from_m, double to_m) {
    constexpr double step_m = 4;
    constexpr double least_sectors = 2.5;
    const double length_m = to_m - from_m;
    const bool needed = length_m > graph_.length_m / least_sectors;
    if (length_m < 2 * shortest_sector_m && !needed) return;
    const Segment chord{on_main(from_m).position, on_main(to_m).position};
    double split_m = from_m + length_m / 2;
    double worst_m = verge_m;
    const double margin_m = std::min(shortest_sector_m, length_m / 4);
    // A very long sector is halved first, which keeps the work near linear.
    for (double at_m = from_m + margin_m; at_m < to_m - margin_m && length_m < 8 * longest_sector_m;
         at_m += step_m) {
      const content::PathPoint point = on_main(at_m);
      const double cut_m = distance(chord, point.position) - half_width_of(point);
      if (cut_m > worst_m) std::tie(worst_m, split_m) = std::pair(cut_m, at_m);
    }
    if (worst_m == verge_m && length_m < longest_sector_m && !needed) return;
    const std::optional<double> clear_m =
        clear_place_near(split_m, from_m + margin_m, to_m - margin_m);
    split_m = clear_m.value_or(split_m);
    if (clear_m || needed) chosen_.emplace(split_m, "");
    divide(from_m, split_m);
    divide(split_m, to_m);
  }

  /// So that a closed road cannot be used between two checkpoints.
  void add_beside_closed_roads() {
    std::set<std::uint32_t> junctions;
    for (const Road& road : atlas_.roads().roads()) {
      if (atlas_.map().paths[road.path].closed) junctions.insert({road.from, road.to});
    }
    std::optional<double> last_m;
    for (const CourseNode& node : graph_.nodes) {
      if (!node.junction || !junctions.contains(*node.junction)) continue;
      if (last_m) {
        const double middle_m = (*last_m + node.distance_m) / 2;
        if (const auto clear_m = clear_place_near(middle_m, *last_m + 1, node.distance_m - 1))
          chosen_.emplace(*clear_m, "");
      }
      last_m = node.distance_m;
    }
  }

  std::optional<double> clear_place_near(double wanted_m, double low_m, double high_m) {
    constexpr int tries = 24;
    constexpr double step_m = 5;
    const auto is_clear = [&](const CoursePlace& place) {
      return junctions_at(place).empty() &&
             !atlas_.map().terrain.solid_at(graph_.at(place).position);
    };
    for (int i = 0; i < tries; ++i) {
      const int steps = i % 2 == 0 ? -i / 2 : i / 2 + 1;
      const double at_m = wanted_m + steps * step_m;
      if (at_m >= low_m && at_m <= high_m && std::ranges::all_of(places_at(at_m), is_clear))
        return at_m;
    }
    return std::nullopt;
  }

  /// One on each link that has this distance. The two sides of an island share one.
  std::vector<CoursePlace> places_at(double distance_m) const {
    constexpr double rounding_m = 1e-6;
    std::vector<CoursePlace> places;
    for (const double laps_m : {0.0, graph_.length_m}) {
      const double at_m = distance_m + laps_m - rounding_m;
      by_distance_.for_each_in(around({at_m, 0}), [&](std::size_t i) {
        const Link& link = graph_.links[i];
        if (link.side == Side::either || graph_.nodes[link.from].exits.front() == i)
          places.push_back({static_cast<LinkId>(i), link.along_at(at_m + rounding_m)});
      });
    }
    std::ranges::sort(places, {}, &CoursePlace::link);
    return places;
  }

  /// Inside a junction, a car can change roads and so go round a gate. So each road that leads on
  /// from there gets one more, where it is clear of the others.
  std::vector<CoursePlace> gate_places(double distance_m) {
    std::vector<CoursePlace> places = places_at(distance_m);
    std::set<std::uint32_t> seen;
    for (std::size_t i = 0; i < places.size(); ++i) {
      for (const std::uint32_t node : junctions_at(places[i])) {
        if (!seen.insert(node).second) continue;
        for (const LinkId exit : graph_.nodes[node].exits) {
          const CoursePlace clear = clear_of_its_junction(exit);
          const auto is_further = [&](const CoursePlace& other) {
            return other.link == clear.link && other.along_m >= clear.along_m;
          };
          if (std::ranges::none_of(places, is_further)) places.push_back(clear);
        }
      }
      // In a town, one junction runs into the next without end.
      if (constexpr std::size_t most_junctions = 64; seen.size() > most_junctions) break;
    }
    return places;
  }

  /// The nearest nodes before and after this place, if their other roads lie over it.
  std::vector<std::uint32_t> junctions_at(const CoursePlace& place) {
    std::vector<std::uint32_t> nodes;
    for (const bool behind : {true, false}) {
      const auto end_of = [&](LinkId id) {
        return behind ? graph_.links[id].from : graph_.links[id].to;
      };
      LinkId id = place.link;
      double away_m = behind ? place.along_m : graph_.links[id].piece.length_m - place.along_m;
      // The start line is a node too, and may lie inside a junction.
      const CourseNode& node = graph_.nodes[end_of(id)];
      if (const auto& beyond = behind ? node.entries : node.exits;
          !is_a_junction(node) && beyond.size() == 1) {
        id = beyond.front();
        away_m += graph_.links[id].piece.length_m;
      }
      if (away_m < overlap_m(id, behind)) nodes.push_back(end_of(id));
    }
    return nodes;
  }

  /// Where a road that leaves a junction is clear of it, or else meets the next.
  CoursePlace clear_of_its_junction(LinkId exit) {
    CoursePlace place{exit, overlap_m(exit, true)};
    const CourseNode& next = graph_.nodes[graph_.links[exit].to];
    if (place.along_m > graph_.links[exit].piece.length_m && !is_a_junction(next) &&
        next.exits.size() == 1)
      place = {next.exits.front(), place.along_m - graph_.links[exit].piece.length_m};
    place.along_m = std::min(place.along_m, graph_.links[place.link].piece.length_m);
    return place;
  }

  bool is_a_junction(const CourseNode& node) const {
    if (!node.junction || node.entries.size() + node.exits.size() < 2) return false;
    return node.entries.size() != 1 || node.exits.size() != 1 ||
           !carries_on(graph_.links[node.entries[0]].piece, graph_.links[node.exits[0]].piece);
  }

  /// How far from its start, or its end, a link still touches the other roads of that junction.
  double overlap_m(LinkId id, bool at_start) {
    const auto [known, fresh] = overlaps_m_.try_emplace({id, at_start}, 0);
    const Link& link = graph_.links[id];
    const CourseNode& node = graph_.nodes[at_start ? link.from : link.to];
    if (!fresh || !is_a_junction(node)) return known->second;
    constexpr double step_m = 3;
    constexpr double longest_m = 240;
    // A short link is followed on along its path.
    constexpr double least_followed_m = 40;
    const PathPiece outward = at_start ? link.piece : link.piece.reversed();
    double& along_m = known->second;
    const auto touches = [&](const PathPiece& other) {
      const content::PathPoint own = outward.at(along_m);
      const double half_m =
          std::min(std::max(other.length_m, least_followed_m), along_m + 2 * half_width_of(own)) /
          2;
      const content::PathPlace place =
          other.path->locate(own.position, other.on_path_m(half_m), half_m);
      return std::abs(place.offset_m) <
             half_width_of(own) + half_width_of(other.path->at(place.distance_m)) + step_m;
    };
    const auto touches_exit = [&](LinkId other) {
      return !(at_start && other == id) && touches(graph_.links[other].piece);
    };
    const auto touches_entry = [&](LinkId other) {
      return (at_start || other != id) && touches(graph_.links[other].piece.reversed());
    };
    do {
      along_m += step_m;
    } while (along_m < std::clamp(outward.length_m, least_followed_m, longest_m) &&
             (std::ranges::any_of(node.exits, touches_exit) ||
              std::ranges::any_of(node.entries, touches_entry)));
    return along_m;
  }

  /// The distance to the road's edge, and on over any open road that touches it there.
  double paved_m(const content::PathPoint& road, double sign) const {
    constexpr double step_m = 1;
    const double edge_m = sign > 0 ? road.left_m : road.right_m;
    double out_m = edge_m;
    while (out_m < edge_m + widest_verge_m &&
           atlas_.roads().is_open_at(road.beside(sign * (out_m + step_m))))
      out_m += step_m;
    return out_m;
  }

  /// A gate ends at its road's wall. With none, it reaches over the ground that is nearer to this
  /// place than to any other road, so a car may run wide.
  double reach_m(const content::PathPoint& road, double sign, bool walls) const {
    constexpr double step_m = 2;
    const double edge_m = paved_m(road, sign);
    if (walls) return edge_m + step_m;
    double beyond_m = step_m;
    for (; beyond_m < widest_verge_m; beyond_m += step_m) {
      const double out_m = edge_m + beyond_m + step_m;
      const Vec2 point = road.beside(sign * out_m);
      const content::PathPoint nearest = atlas_.roads().at(atlas_.roads().locate(point));
      const double away_m = distance(nearest.position, point);
      if (away_m < out_m - step_m && (beyond_m >= verge_m || away_m < half_width_of(nearest)))
        break;
    }
    return edge_m + beyond_m;
  }

  Gate gate_at(const CoursePlace& place) const {
    const content::PathPoint road = graph_.at(place);
    const bool walls = graph_.links[place.link].piece.path->walls;
    return {place,
            road.position,
            {road.beside(reach_m(road, 1, walls)), road.beside(-reach_m(road, -1, walls))}};
  }

  const Atlas& atlas_;
  const CourseGraph& graph_;
  CourseRoute main_;
  SpatialIndex by_distance_;
  std::map<double, std::string> chosen_;  ///< distances, with their `meta`
  std::map<std::pair<LinkId, bool>, double> overlaps_m_;
};

}  // namespace

std::vector<Checkpoint> place_checkpoints(const Atlas& atlas, const Layout& layout) {
  return CheckpointPlacer(atlas, layout).checkpoints();
}

}  // namespace wreckon::nav::course
