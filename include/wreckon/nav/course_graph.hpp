#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "wreckon/content/map.hpp"

// The roads of a race, each with the way that it is driven and its distance round the lap.
namespace wreckon::nav {

/// Part of one path, driven one way.
struct PathPiece {
  const content::Path* path = nullptr;
  double from_m = 0;  ///< along the path, where the drive begins
  double length_m = 0;
  bool reverse = false;

  double on_path_m(double along_m) const { return reverse ? from_m - along_m : from_m + along_m; }
  /// How far along the piece a place on the path lies. It may be before or beyond the piece.
  double along_m(double on_path_m) const;
  /// The cross-section as a driver sees it, with `along_m` as its distance.
  content::PathPoint at(double along_m) const;
  PathPiece part(double first_m, double last_m) const {
    return {path, on_path_m(first_m), last_m - first_m, reverse};
  }
  PathPiece reversed() const { return {path, on_path_m(length_m), length_m, !reverse}; }
};

/// Which side of an island to pass.
enum class Side : std::uint8_t { either, left, right };

using LinkId = std::uint32_t;

/// The road from one node to the next. An island makes two links of one piece of road.
struct Link {
  std::uint32_t from = 0;
  std::uint32_t to = 0;
  PathPiece piece;
  /// The course distance at its start, and how much it gains. That is metres along the main route.
  /// A branch shares out evenly the distance that it bypasses, so cars on any road can be compared.
  double start_m = 0;
  double span_m = 0;
  std::uint32_t branch = 0;  ///< 0 on the main route; the links of one branch share a number
  Side side = Side::either;

  double distance_at(double along_m) const { return start_m + span_m * along_m / piece.length_m; }
  double along_at(double distance_m) const {
    return (distance_m - start_m) / span_m * piece.length_m;
  }
};

struct CourseNode {
  double distance_m = 0;
  std::optional<std::uint32_t> junction;  ///< of the road graph
  std::vector<LinkId> entries;
  std::vector<LinkId> exits;
};

/// The links of one lap or stage, from the one that holds the start line.
using CourseRoute = std::vector<LinkId>;

struct CoursePlace {
  LinkId link = 0;
  double along_m = 0;
};
BOOST_DESCRIBE_STRUCT(CoursePlace, (), (link, along_m))

/// Every link gains distance, so the graph has no cycle but whole laps.
struct CourseGraph {
  bool loop = false;
  double length_m = 0;
  std::vector<CourseNode> nodes;  ///< in order of distance, from the start
  std::vector<Link> links;        ///< the main route's first, in order
  std::uint32_t branches = 0;

  CourseRoute main_route() const;
  /// Every route, or the first `most`.
  std::vector<CourseRoute> all_routes(std::size_t most) const;
  /// The cheapest route that drives the links of `through` one after another. There always is one,
  /// so a cost must be finite; it may be negative.
  CourseRoute best_route(std::span<const LinkId> through,
                         const std::function<double(LinkId)>& cost) const;

  content::PathPoint at(const CoursePlace& place) const {
    return links[place.link].piece.at(place.along_m);
  }
  /// Within the lap.
  double distance_m(const CoursePlace& place) const {
    return wrapped(links[place.link].distance_at(place.along_m));
  }
  /// The place on `route` that has this distance. It wraps round a loop, and stops at a stage's
  /// ends.
  CoursePlace place_on(const CourseRoute& route, double distance_m) const;

  double wrapped(double distance_m) const {
    return loop ? distance_m - std::floor(distance_m / length_m) * length_m : distance_m;
  }
  /// How far `to_m` is ahead of `from_m`, the shorter way round. Negative if it is behind.
  double ahead_m(double from_m, double to_m) const {
    return loop ? std::remainder(to_m - from_m, length_m) : to_m - from_m;
  }
};

}  // namespace wreckon::nav
