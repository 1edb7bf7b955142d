#include "wreckon/nav/road_graph.hpp"

#include "cutting.hpp"

namespace wreckon::nav {

const RoadGraph& Atlas::roads() const { return deriver().roads_.get(deriver()); }

RoadGraph::RoadGraph(const Atlas& atlas) : atlas_(&atlas) {
  roads::Network network = roads::cut_into_roads(atlas.map());
  roads_ = std::move(network.roads);
  junctions_ = std::move(network.junctions);
  index_arrivals();
  index_pieces();
  mark_dead_ends();
}

void RoadGraph::index_arrivals() {
  arrivals_.resize(2 * roads_.size());
  for (std::uint32_t junction = 0; junction < junctions_.size(); ++junction) {
    for (const Leg& exit : junctions_[junction].exits) {
      arrivals_[exit.reversed().directed_road()] = {junction, exit.shift};
    }
  }
}

void RoadGraph::index_pieces() {
  std::vector<Aabb> bounds;
  for (std::uint32_t road = 0; road < roads_.size(); ++road) {
    const auto& centre = roads_[road].line.centre;
    for (std::size_t i = 1; i < centre.size(); ++i) {
      const Vec2 shift = atlas_->map().terrain.shift_toward(centre[i].position, {});
      pieces_.push_back({{centre[i - 1].position + shift, centre[i].position + shift},
                         road,
                         centre[i - 1].distance_m,
                         centre[i].distance_m,
                         shift});
      bounds.push_back(bounds_of(pieces_.back().segment));
    }
  }
  piece_index_ = SpatialIndex(bounds);
}

// A leg is a dead end once all the legs after it are, so the marks spread back from the ends.
void RoadGraph::mark_dead_ends() {
  dead_ends_.resize(2 * roads_.size());
  std::vector<Leg> to_check;
  for (const Junction& junction : junctions_) {
    if (junction.exits.size() == 1) to_check.push_back(junction.exits.front().reversed());
  }
  const auto marked = [this](const Leg& leg) { return dead_end(leg); };
  while (!to_check.empty()) {
    const Leg leg = to_check.back();
    to_check.pop_back();
    if (marked(leg) || !std::ranges::all_of(exits_after(leg), marked)) continue;
    dead_ends_[leg.directed_road()] = true;
    for (const Leg& before : exits_after(leg.reversed())) to_check.push_back(before.reversed());
  }
}

content::PathPoint RoadGraph::at(const RoadPlace& place) const {
  const content::Path& line = roads_[place.leg.road].line;
  content::PathPoint point =
      line.at(place.leg.reverse ? line.length_m - place.along_m : place.along_m);
  point.position += place.leg.shift;
  point.distance_m = place.along_m;
  if (place.leg.reverse) {
    point.tangent = -point.tangent;
    std::swap(point.left_m, point.right_m);
  }
  return point;
}

RoadPlace RoadGraph::locate(Vec2 point, Vec2 facing) const {
  constexpr double first_radius_m = 12;
  const content::Terrain& terrain = atlas_->map().terrain;
  std::optional<RoadPlace> nearest;
  for (double radius_m = first_radius_m; !nearest; radius_m *= 3) {
    const Aabb area = around(point, radius_m);
    double least_m = radius_m;
    terrain.any_repetition(area, piece_index_.bounds(), [&](Vec2 shift) {
      piece_index_.for_each_in(area.shifted(-shift), [&](std::size_t i) {
        const Piece& piece = pieces_[i];
        const double gap_m = distance(piece.segment, point - shift);
        if (gap_m >= least_m) return;
        least_m = gap_m;
        const double fraction = nearest_fraction(piece.segment, point - shift);
        nearest = {{piece.road, false, terrain.shift_toward({}, shift + piece.shift)},
                   std::lerp(piece.from_m, piece.to_m, fraction)};
      });
      return false;
    });
  }
  return dot(at(*nearest).tangent, facing) >= 0 ? *nearest : reversed(*nearest);
}

static double beyond_the_edge_m(const content::PathPoint& road, Vec2 point) {
  return distance(road.position, point) -
         (cross(road.tangent, point - road.position) > 0 ? road.left_m : road.right_m);
}

double RoadGraph::off_road_m(Vec2 point) const {
  return beyond_the_edge_m(at(locate(point)), point);
}

bool RoadGraph::is_open_at(Vec2 point) const {
  // A road's line is cut into chords, and so is a little off its path.
  constexpr double edge_m = 0.5;
  const RoadPlace place = locate(point);
  return !atlas_->map().paths[roads_[place.leg.road].path].closed &&
         beyond_the_edge_m(at(place), point) < edge_m;
}

double RoadGraph::locate_on(const Leg& leg, Vec2 point, double near_m, double window_m) const {
  const content::Path& line = roads_[leg.road].line;
  const auto flipped = [&](double along_m) {
    return leg.reverse ? line.length_m - along_m : along_m;
  };
  const double along_m = line.locate(point - leg.shift, flipped(near_m), window_m).distance_m;
  return flipped(std::clamp(along_m, 0.0, line.length_m));
}

std::vector<Leg> RoadGraph::exits_after(const Leg& leg) const {
  std::vector<Leg> exits;
  for_each_exit(leg, [&](const Leg& exit) { exits.push_back(exit); });
  return exits;
}

}  // namespace wreckon::nav
