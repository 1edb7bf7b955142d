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

/// The roads from one fork or dead end to the next. Where a seam or the end of a path cuts them
/// makes no difference.
struct ForkToFork {
  std::vector<Leg> legs;
  double length_m = 0;
  bool closed = false;  ///< it has no fork, and so runs on into itself
};

/// The stretch that holds `road`, whose roads are marked as `taken`.
ForkToFork stretch_through(const RoadGraph& graph, std::uint32_t road, std::vector<bool>& taken) {
  ForkToFork stretch{{Leg{road}}};
  taken[road] = true;
  for (int end = 0; end < 2; ++end) {
    for (auto exits = graph.exits_after(stretch.legs.back()); exits.size() == 1;
         exits = graph.exits_after(exits.front())) {
      stretch.closed = taken[exits.front().road];
      if (stretch.closed) break;
      taken[exits.front().road] = true;
      stretch.legs.push_back(exits.front());
    }
    std::ranges::reverse(stretch.legs);
    for (Leg& leg : stretch.legs) leg = leg.reversed();
  }
  for (const Leg& leg : stretch.legs) stretch.length_m += graph.length_m(leg);
  return stretch;
}

/// The passage's width at even steps, clear of the stretch's ends.
std::vector<ChokePoint> widths_along(const RoadGraph& graph, const Fields& fields,
                                     const ForkToFork& stretch) {
  const double half_m = stretch.length_m / 2;
  const double margin_m = stretch.closed ? 0 : choke_junction_margin_m;
  const int steps = static_cast<int>(std::floor((half_m - margin_m) / choke_spacing_m));
  std::vector<ChokePoint> widths;
  auto leg = stretch.legs.begin();
  double leg_start_m = 0;
  // A closed stretch's two ends are one place.
  for (int step = stretch.closed ? 1 - steps : -steps; step <= steps; ++step) {
    const double along_m = half_m + step * choke_spacing_m;
    while (leg + 1 != stretch.legs.end() && along_m > leg_start_m + graph.length_m(*leg)) {
      leg_start_m += graph.length_m(*leg++);
    }
    const RoadPlace place{{leg->road, leg->reverse}, along_m - leg_start_m};
    const content::PathPoint point = graph.at(place);
    const Vec2 left = left_of(point.tangent);
    widths.push_back(
        {place, point.position,
         room_toward(fields, point.position, left) + room_toward(fields, point.position, -left)});
  }
  return widths;
}

/// The middle of the narrowest part, so that a stretch that is all alike gets its own middle.
ChokePoint narrowest_of(std::vector<ChokePoint> widths, bool closed) {
  constexpr double clearly_wider_m = 0.5;
  const double least_m = std::ranges::min(widths, {}, &ChokePoint::width_m).width_m;
  const auto narrow = [&](const ChokePoint& at) { return at.width_m < least_m + clearly_wider_m; };
  if (closed) std::ranges::rotate(widths, std::ranges::find_if_not(widths, narrow));
  std::span<const ChokePoint> longest;
  for (auto end = widths.begin(); end != widths.end();) {
    const auto begin = std::find_if(end, widths.end(), narrow);
    end = std::find_if_not(begin, widths.end(), narrow);
    if (end - begin > std::ssize(longest)) longest = {begin, end};
  }
  return longest[longest.size() / 2];
}

/// From 0, if another road does as well, to 1, if there is no other way.
double need_for(const RoadGraph& graph, const ForkToFork& stretch) {
  const Leg back = stretch.legs.front().reversed();
  const std::vector<Leg> onward = graph.exits_after(stretch.legs.back());
  if (onward.empty() || graph.exits_after(back).empty()) return 0;
  const RoadDistance detour =
      graph.distance_by_road({back, graph.length_m(back)}, {onward.front()}, back.road);
  return detour.missed_m > 0 ? 1 : std::max(0.0, 1 - stretch.length_m / detour.driven_m);
}

}  // namespace

struct RoadGraph::ChokePoints {
  ChokePoints(const RoadGraph& graph, const Fields& fields) {
    constexpr double worth_without_need = 0.3;
    std::vector<bool> taken(graph.roads().size());
    for (std::uint32_t road = 0; road < graph.roads().size(); ++road) {
      if (taken[road]) continue;
      const ForkToFork stretch = stretch_through(graph, road, taken);
      std::vector<ChokePoint> widths = widths_along(graph, fields, stretch);
      if (widths.empty()) continue;
      ChokePoint choke = narrowest_of(std::move(widths), stretch.closed);
      choke.worth = std::lerp(1, open_country_worth, choke.width_m / open_country_m) *
                    std::lerp(worth_without_need, 1, need_for(graph, stretch));
      all.push_back(choke);
    }
    std::ranges::stable_sort(all, std::greater{}, &ChokePoint::worth);
  }

  std::vector<ChokePoint> all;
};

std::span<const ChokePoint> RoadGraph::choke_points() const {
  return choke_points_.get(*this, atlas_->fields()).all;
}

}  // namespace wreckon::nav
