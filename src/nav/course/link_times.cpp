#include "link_times.hpp"

#include <ranges>

#include "racing/fastest_line.hpp"
#include "wreckon/nav/fields.hpp"
#include "wreckon/nav/passage.hpp"

namespace wreckon::nav::course {
namespace {

/// Routes are timed by deriving their lines, for at most so much road in all: first one through
/// each branch, and then the rest. A town's other branches are judged by their length.
constexpr double most_timed_m = 100'000;
constexpr std::size_t most_routes = 64;

/// What it costs to leave the road and drive round what blocks it, if a way is near.
std::optional<double> going_round_s(const Atlas& atlas, const PathPiece& piece,
                                    const RoadStretch& blockage, double car_width_m) {
  constexpr double clear_m = 8;
  constexpr double walking_speed = 5;
  constexpr double stopping_s = 10;
  // Between walls, that is only where a junction widens the road.
  const double longest_detour_m = piece.path->walls ? 4 * clear_m : 400;
  const Way way = atlas.fields().way({.from = piece.at(blockage.first_m - clear_m).position,
                                      .to = piece.at(blockage.last_m + clear_m).position,
                                      .radius_m = car_width_m / 2,
                                      .reach_m = clear_m / 2});
  const double length_m = length_of(way.corners);
  if (way.verdict == Verdict::unreachable || way.verdict == Verdict::partial ||
      length_m > longest_detour_m + blockage.last_m - blockage.first_m)
    return std::nullopt;
  return stopping_s + length_m / walking_speed;
}

class BranchTimer {
 public:
  BranchTimer(const Atlas& atlas, const Course& course, content::Index chassis,
              content::Index tyres)
      : atlas_(atlas),
        graph_(course.graph()),
        chassis_(atlas.catalogue().chassis[chassis]),
        tyres_(atlas.catalogue().tyres[tyres]),
        times_(graph_.links.size()),
        detours_s_(times_.size()) {
    find_blockages();
    const RacingLines& lines = course.main_lines();
    const RacingLine& line = lines.lanes(chassis, tyres).fastest;
    usual_speed_ = graph_.length_m / line.lap_s;
    laps_s_[graph_.main_route()] = line.lap_s;
    double counted_s = 0;
    for (const LinkId id : graph_.main_route()) {
      const Link& link = graph_.links[id];
      counted_s += times_[id].seconds =
          lines.between(line, link.start_m, link.start_m + link.span_m).seconds;
    }
    times_.front().seconds += line.lap_s - counted_s;
  }

  CourseTimes times() && {
    std::vector<CourseRoute> branches(graph_.branches + 1);
    for (LinkId id = 0; id < times_.size(); ++id) branches[graph_.links[id].branch].push_back(id);
    for (const CourseRoute& branch : branches | std::views::drop(1)) estimate(branch);
    const auto budget = static_cast<std::size_t>(most_timed_m / graph_.length_m);
    for (std::size_t i = 1; i <= std::min<std::size_t>(graph_.branches, budget); ++i)
      time(branches[i]);
    for (const CourseRoute& route : likely_routes()) {
      if (laps_s_.size() < budget) lap_s(route);
    }
    for (auto& [route, seconds] : laps_s_) {
      for (const LinkId id : route) seconds -= times_[id].seconds;
    }
    for (std::size_t i = 0; i < times_.size(); ++i) times_[i].seconds += detours_s_[i];
    return {std::move(times_), std::move(laps_s_)};
  }

 private:
  double lap_s(const CourseRoute& route) {
    const auto [known, fresh] = laps_s_.try_emplace(route);
    if (fresh)
      known->second =
          racing::fastest_line(atlas_.map(), path_of(atlas_.map(), graph_, route), chassis_, tyres_)
              .lap_s;
    return known->second;
  }

  /// All that are open, or where there are many, the best through each link.
  std::vector<CourseRoute> likely_routes() const {
    std::vector<CourseRoute> routes = graph_.all_routes(most_routes + 1);
    if (routes.size() > most_routes) {
      routes.clear();
      for (LinkId id = 0; id < std::min(times_.size(), 2 * most_routes); ++id)
        routes.push_back(graph_.best_route(
            {&id, 1}, [&](LinkId link) { return cost_s(times_[link]) + detours_s_[link]; }));
    }
    std::erase_if(routes, [&](const CourseRoute& route) {
      return std::ranges::any_of(route,
                                 [&](LinkId id) { return times_[id].blocked_at_m.has_value(); });
    });
    return routes;
  }

  void find_blockages() {
    const PassageFinder finder(atlas_.map());
    for (std::size_t i = 0; i < times_.size(); ++i) {
      const Link& link = graph_.links[i];
      for (const RoadStretch& blockage :
           finder.along(link.piece, chassis_.width_m, link.side).blockages) {
        const auto round_s = going_round_s(atlas_, link.piece, blockage, chassis_.width_m);
        times_[i].obstructed = true;
        detours_s_[i] += round_s.value_or(0);
        if (round_s) continue;
        times_[i].blocked_at_m = blockage.first_m;
        break;
      }
    }
  }

  /// Cautiously, so that a branch which has not been timed is taken only if it is much shorter.
  void estimate(const CourseRoute& branch) {
    constexpr double junction_s = 5;
    for (const LinkId id : branch) {
      const PathPiece& piece = graph_.links[id].piece;
      const content::Traction traction = tyres_.on[piece.path->surface];
      const double speed =
          std::min(usual_speed_ * std::sqrt(traction.grip), chassis_.top_speed * traction.speed);
      times_[id].seconds = junction_s + piece.length_m / speed;
    }
  }

  /// Gives a branch's links what is left of the lap through it, once the others have theirs.
  void time(const CourseRoute& branch) {
    const std::uint32_t number = graph_.links[branch.front()].branch;
    const CourseRoute route = graph_.best_route(branch, [&](LinkId id) {
      return graph_.links[id].branch > number ? 2 * blocked_s : cost_s(times_[id]) + detours_s_[id];
    });
    double left_s = lap_s(route);
    double length_m = 0;
    for (const LinkId id : route) {
      const bool own = graph_.links[id].branch == number;
      left_s -= own ? 0 : times_[id].seconds;
      length_m += own ? graph_.links[id].piece.length_m : 0;
    }
    if (length_m == 0) return;
    for (const LinkId id : branch)
      times_[id].seconds = left_s * graph_.links[id].piece.length_m / length_m;
  }

  const Atlas& atlas_;
  const CourseGraph& graph_;
  const content::Chassis& chassis_;
  const content::Tyres& tyres_;
  std::vector<LinkTime> times_;
  std::vector<double> detours_s_;
  std::map<CourseRoute, double> laps_s_;
  double usual_speed_ = 0;
};

}  // namespace

CourseTimes time_links(const Atlas& atlas, const Course& course, content::Index chassis,
                       content::Index tyres) {
  return BranchTimer(atlas, course, chassis, tyres).times();
}

}  // namespace wreckon::nav::course
