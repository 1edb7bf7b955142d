#include <bit>

#include "fields/sectors.hpp"
#include "wreckon/nav/fields.hpp"
#include "wreckon/nav/trace.hpp"

namespace wreckon::nav {
namespace sectors {
namespace {

constexpr int deepest_budget = 65536;
/// With less, a way could slip between two cells' centres and through a thin wall.
constexpr double least_radius_m = 0.625;
/// How far an end that is close to a wall may lie from a cell with room.
constexpr double snap_reach_m = 3;
constexpr double widest_reach_m = 16;

/// Finds one way, in the repetition of the map whose sectors are cached.
class Wayfinder {
 public:
  Wayfinder(const Fields& fields, const Sectors& sectors, const WayQuery& query, Trace* trace)
      : fields_(fields),
        sectors_(sectors),
        query_(query),
        trace_(trace),
        room_(static_cast<Room>(std::ceil(
            std::clamp(query.radius_m, least_radius_m, Fields::clearance_cap_m) / room_unit_m))) {}

  Way find() && {
    const auto start = cell_with_room_near(query_.from, 0);
    if (!start) return {.verdict = Verdict::blocked_start};
    points_ = {query_.from, *start};
    const auto goal = cell_with_room_near(query_.to, query_.reach_m);
    if (!goal && query_.reach_m == 0) return {.verdict = Verdict::blocked_goal};

    Way way;
    if (!goal || !descend_to(*goal)) way = cross_sectors(goal);
    if (way.verdict == Verdict::found && way.whole && in_sight(*goal, query_.to)) {
      points_.push_back(query_.to);
    }
    way.corners = pulled_taut();
    return way;
  }

  double reachable_m2() const {
    const auto start = cell_with_room_near(query_.from, 0);
    return start ? sectors_.flow_to(*start, room_)->field.cells_reached() : 0;
  }

 private:
  bool in_sight(Vec2 from, Vec2 to) const { return fields_.terrain().clear_between(from, to); }

  /// The nearest that is in sight of `point` or within `reach_m` of it.
  std::optional<Vec2> cell_with_room_near(Vec2 point, double reach_m) const {
    if (reach_m == 0 && fields_.terrain().solid_at(point)) return std::nullopt;
    const auto rings = static_cast<int>(std::clamp(reach_m, snap_reach_m, widest_reach_m));
    std::optional<Vec2> nearest;
    for (const bool must_see : {true, false}) {
      for (int ring = 0; ring <= rings && !nearest; ++ring) {
        for (int y = -ring; y <= ring; ++y) {
          for (int x = -ring; x <= ring; x += std::abs(y) == ring ? 1 : 2 * ring) {
            const Vec2 centre = snapped(point) + Vec2{1.0 * x, 1.0 * y};
            const double apart_m = distance(centre, point);
            if (nearest && apart_m >= distance(*nearest, point)) continue;
            if (sectors_.room_at(centre) < room_) continue;
            if (must_see ? in_sight(point, centre) : apart_m <= reach_m) nearest = centre;
          }
        }
      }
    }
    return nearest;
  }

  bool descend(const Flow& flow) {
    const Cell from = flow.frame.cell_at(points_.back());
    if (!flow.field.reaches(from)) return false;
    if (trace_ != nullptr) trace_->flows.push_back(flow);
    for (const Cell cell : flow.field.descend(from)) points_.push_back(flow.frame.centre_of(cell));
    return true;
  }

  bool descend_to(Vec2 point) {
    return sector_at(points_.back()).within_flow_of(sector_at(point)) &&
           descend(*sectors_.flow_to(point, room_));
  }

  /// Searches between sectors first, and then makes fields only for those on the way.
  Way cross_sectors(std::optional<Vec2> goal) {
    const RegionId from = *sectors_.region_at(points_.back(), room_);
    const auto to = goal ? sectors_.region_at(*goal, room_) : std::nullopt;
    const Vec2 aim = goal.value_or(snapped(query_.to));
    const auto chain = sectors_.chain(from, to, aim, room_, query_.budget);
    if (trace_ != nullptr) {
      search_regions(sectors_, from, to, aim, room_, query_.budget, &trace_->searched);
    }

    const bool hopeless =
        !goal || (chain->verdict == Verdict::partial && is_shut_in(*goal, chain->regions.back()));
    const Verdict verdict = hopeless ? Verdict::unreachable : chain->verdict;
    for (std::span<const RegionId> left = chain->regions;;) {
      const std::size_t leg = longest_leg(left);
      if (leg + 1 == left.size()) break;
      if (static_cast<double>(points_.size()) > query_.horizon_m) return {verdict, {}, false};
      descend(*sectors_.flow_to(left[leg], room_));
      left = left.subspan(leg);
    }
    descend_to(std::ranges::min(sectors_.points_of(chain->regions.back(), room_), {},
                                [aim](Vec2 point) { return length_squared(point - aim); }));
    return {verdict};
  }

  /// The search has come close, and the goal's own field leads neither there nor out to its edge.
  /// On an endless map, nothing else would end the search.
  bool is_shut_in(Vec2 goal, RegionId closest) const {
    if (!closest.sector.within_flow_of(sector_at(goal))) return false;
    const auto flow = sectors_.flow_to(goal, room_);
    const int last = flow->frame.columns - 1;
    for (int i = 0; i <= last; ++i) {
      for (const Cell edge : {Cell{i, 0}, Cell{i, last}, Cell{0, i}, Cell{last, i}}) {
        if (flow->field.reaches(edge)) return false;
      }
    }
    return !flow->field.reaches(flow->frame.cell_at(sectors_.points_of(closest, room_).front()));
  }

  /// The farthest region whose flow field covers all those before it.
  static std::size_t longest_leg(std::span<const RegionId> regions) {
    const auto covers_the_rest = [&](std::size_t last) {
      return std::ranges::all_of(regions.first(last), [&](RegionId region) {
        return region.sector.within_flow_of(regions[last].sector);
      });
    };
    std::size_t leg = 0;
    while (leg + 1 < regions.size() && covers_the_rest(leg + 1)) ++leg;
    return leg;
  }

  /// Goes from each point to the farthest that a binary search finds in clear view.
  std::vector<Vec2> with_shortcuts(std::span<const Vec2> points) const {
    std::vector<Vec2> corners{points.front()};
    for (std::size_t at = 0; at + 1 < points.size();) {
      std::size_t next = at + 1;
      for (std::size_t stride = std::bit_floor(points.size() - at); stride > 0; stride /= 2) {
        const std::size_t farther = std::min(next + stride, points.size() - 1);
        if (farther > next && fields_.clear_along({points[at], points[farther]}, query_.radius_m))
          next = farther;
      }
      at = next;
      if (points[at] != corners.back()) corners.push_back(points[at]);
    }
    return corners;
  }

  /// A shortcut overshoots the corner that it rounds. Cutting again from the other end takes up
  /// that slack.
  std::vector<Vec2> pulled_taut() const {
    constexpr int pulls = 2;  // even, so that the way ends up the right way round
    constexpr int points_per_leg = 32;
    std::vector<Vec2> corners = with_shortcuts(points_);
    for (int pull = 0; pull < pulls; ++pull) {
      std::vector<Vec2> backward{corners.back()};
      for (std::size_t leg = corners.size() - 1; leg > 0; --leg) {
        const bool divisible =
            fields_.clear_along({corners[leg], corners[leg - 1]}, query_.radius_m);
        for (int i = 1; divisible && i < points_per_leg; ++i) {
          backward.push_back(lerp(corners[leg], corners[leg - 1], 1.0 * i / points_per_leg));
        }
        backward.push_back(corners[leg - 1]);
      }
      corners = with_shortcuts(backward);
    }
    return corners;
  }

  const Fields& fields_;
  const Sectors& sectors_;
  WayQuery query_;
  Trace* trace_;
  Room room_;
  std::vector<Vec2> points_;
};

}  // namespace
}  // namespace sectors

double Fields::reachable_m2(Vec2 point, double radius_m) const {
  const WayQuery query{.from = point + terrain_.shift_toward(point, {}), .radius_m = radius_m};
  return sectors::Wayfinder(*this, *sectors_, query, nullptr).reachable_m2();
}

Way Fields::way(const WayQuery& query, Trace* trace) const {
  if (clear_along({query.from, query.to}, query.radius_m) && !terrain_.solid_at(query.from)) {
    return {.corners = {query.from, query.to}};
  }
  // Every repetition shares the fields of the one at the origin.
  const Vec2 homeward = terrain_.shift_toward(query.to, {});
  WayQuery at_home = query;
  at_home.from += homeward;
  at_home.to += homeward;
  Trace traced;
  Way way = sectors::Wayfinder(*this, *sectors_, at_home, trace ? &traced : nullptr).find();

  for (Vec2& corner : way.corners) corner -= homeward;
  if (trace != nullptr) trace->add(std::move(traced), -homeward);
  return way;
}

Way Fields::whole_way(WayQuery query, Trace* trace) const {
  constexpr int deepening = 16;
  for (;; query.budget *= deepening) {
    if (trace != nullptr) *trace = {};
    Way result = way(query, trace);
    if (result.verdict != Verdict::partial || query.budget >= sectors::deepest_budget)
      return result;
  }
}

double length_of(std::span<const Vec2> corners) {
  double length_m = 0;
  for (std::size_t i = 1; i < corners.size(); ++i) length_m += distance(corners[i - 1], corners[i]);
  return length_m;
}

std::vector<Vec2> stretch_of(std::span<const Vec2> corners, double from_m, double to_m) {
  std::vector<Vec2> stretch;
  for (std::size_t i = 1; i < corners.size() && to_m > 0; ++i) {
    const double leg_m = distance(corners[i - 1], corners[i]);
    const auto at = [&](double along_m) {
      if (along_m >= leg_m) return corners[i];
      return lerp(corners[i - 1], corners[i], std::max(along_m, 0.0) / leg_m);
    };
    if (from_m < leg_m) {
      if (stretch.empty()) stretch.push_back(at(from_m));
      stretch.push_back(at(to_m));
    }
    from_m -= leg_m;
    to_m -= leg_m;
  }
  if (stretch.empty()) stretch.push_back(corners.back());
  return stretch;
}

}  // namespace wreckon::nav
