#include "wreckon/nav/fields.hpp"
#include "wreckon/nav/road_graph.hpp"

// A choke point is the narrowest place on a road. Its worth is part narrowness, and part how far
// traffic would have to go round if that road were shut.
namespace wreckon::nav {
namespace {

constexpr double choke_spacing_m = 8;
constexpr double choke_junction_margin_m = 16;
/// A passage this wide is open country.
constexpr double open_country_m = 2 * Fields::clearance_cap_m;
/// The worth of a road through open country, beside that of the same road in a cutting.
constexpr double open_country_worth = 0.15;

/// How far one can walk from `from` along the unit vector `toward`, up to the field's cap.
double room_toward(const Fields& fields, Vec2 from, Vec2 toward) {
  constexpr double touching_m = 0.5;
  double room_m = 0;
  while (room_m < Fields::clearance_cap_m) {
    const double clear_m = fields.clearance(from + toward * room_m);
    if (clear_m < touching_m) return room_m + clear_m;
    room_m += clear_m;
  }
  return Fields::clearance_cap_m;
}

std::optional<ChokePoint> narrowest_on(const RoadGraph& graph, const Fields& fields,
                                       const Leg& leg) {
  const double length_m = graph.length_m(leg);
  const int steps = static_cast<int>((length_m / 2 - choke_junction_margin_m) / choke_spacing_m);
  std::optional<ChokePoint> narrowest;
  // From the middle outward, so that a road that is all alike gets its middle.
  for (int i = 0; i <= 2 * steps; ++i) {
    const int out = i % 2 == 0 ? i / 2 : -(i + 1) / 2;
    const RoadPlace place{leg, length_m / 2 + out * choke_spacing_m};
    const content::PathPoint point = graph.at(place);
    const Vec2 left = left_of(point.tangent);
    const double width_m =
        room_toward(fields, point.position, left) + room_toward(fields, point.position, -left);
    constexpr double clearly_narrower_m = 0.5;
    if (!narrowest || width_m < narrowest->width_m - clearly_narrower_m) {
      narrowest = {place, point.position, width_m};
    }
  }
  return narrowest;
}

/// From 0, if another road does as well, to 1, if there is no other way.
double need_for(const RoadGraph& graph, const Leg& leg) {
  const std::vector<Leg> onward = graph.exits_after(leg);
  if (onward.empty() || graph.exits_after(leg.reversed()).empty()) return 0;
  const double length_m = graph.length_m(leg);
  const RoadDistance detour =
      graph.distance_by_road({leg.reversed(), length_m}, {onward.front()}, leg.road);
  return detour.missed_m > 0 ? 1 : std::max(0.0, 1 - length_m / detour.driven_m);
}

}  // namespace

struct RoadGraph::ChokePoints {
  ChokePoints(const RoadGraph& graph, const Fields& fields) {
    constexpr double worth_without_need = 0.3;
    for (std::uint32_t road = 0; road < graph.roads().size(); ++road) {
      auto choke = narrowest_on(graph, fields, {road});
      if (!choke) continue;
      choke->worth = std::lerp(1, open_country_worth, choke->width_m / open_country_m) *
                     std::lerp(worth_without_need, 1, need_for(graph, {road}));
      all.push_back(*choke);
    }
    std::ranges::stable_sort(all, std::greater{}, &ChokePoint::worth);
  }

  std::vector<ChokePoint> all;
};

std::span<const ChokePoint> RoadGraph::choke_points() const {
  return choke_points_.get(*this, atlas_->fields()).all;
}

}  // namespace wreckon::nav
