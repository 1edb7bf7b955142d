#include "route/router.hpp"

#include <fmt/compile.h>

#include "wreckon/core/cpu_time.hpp"
#include "wreckon/core/names.hpp"
#include "wreckon/nav/planner.hpp"

namespace wreckon::cli::route {
namespace {

constexpr double pose_spacing_m = 0.1;
/// How near a car must come to a goal that has no heading.
constexpr double arrival_radius_m = 0.05;

/// Each heads for the next, and the last keeps the heading of the one before.
std::vector<Pose> poses_through(std::span<const Vec2> points) {
  std::vector<Pose> poses;
  poses.reserve(points.size());
  Vec2 step;
  double heading = 0;
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (i + 1 < points.size() && points[i + 1] - points[i] != step) {
      step = points[i + 1] - points[i];
      heading = heading_of(step);
    }
    poses.push_back({points[i], heading});
  }
  return poses;
}

nav::Cell cell_named(Vec2 position) {
  constexpr double beyond_any_map = 1e6;
  return {static_cast<int>(std::clamp(position.x, -1.0, beyond_any_map)),
          static_cast<int>(std::clamp(position.y, -1.0, beyond_any_map))};
}

/// Rows are counted up from the bottom, as a Frame counts them.
nav::Flow flow_to(const content::Cells& cells, nav::Cell goal) {
  std::vector<std::uint8_t> upright;
  for (int row = cells.rows; row-- > 0;) {
    const auto first = cells.blocked.begin() + row * cells.columns;
    upright.insert(upright.end(), first, first + cells.columns);
  }
  goal.y = cells.rows - 1 - goal.y;
  return {{{}, cells.size_m, cells.columns, cells.rows},
          {nav::Grid(cells.columns, cells.rows, upright), {&goal, 1}}};
}

std::string_view cause_of(nav::Verdict verdict) {
  switch (verdict) {
    case nav::Verdict::blocked_start:
      return "the start is blocked or off the map";
    case nav::Verdict::blocked_goal:
      return "the goal is blocked or off the map";
    case nav::Verdict::unreachable:
      return "the goal cannot be reached from the start";
    default:
      return "the search ran out of budget";
  }
}

}  // namespace

Router::Router(const content::Map& map, bool in_cells) : map_(map), fields_(map.terrain) {
  if (in_cells) cells_.emplace(nav::Grid(map.cells->columns, map.cells->rows, map.cells->blocked));
}

Answer Router::answer(const Query& query, nav::Trace* trace) {
  const double start_us = thread_cpu_us();
  Answer answer = query.is_for_a_car() ? by_car(query, trace)
                  : cells_             ? by_cells(query, trace)
                                       : by_metres(query, trace);
  answer.cpu_us = thread_cpu_us() - start_us;
  return answer;
}

Vec2 Router::in_metres(Vec2 position, const Answer& answer) const {
  const nav::Cell cell = cell_named(position);
  return answer.in_cells ? map_.cells->centre_of(cell.x, cell.y) : position;
}

Answer Router::by_car(const Query& query, nav::Trace* trace) const {
  const nav::Plan plan =
      nav::plan_journey(fields_,
                        {.car = query.car,
                         .from = {query.from.position, *query.from.heading},
                         .to = {query.to.position, query.to.heading, arrival_radius_m}},
                        trace);
  if (plan.verdict != nav::Verdict::found && plan.route.arcs.empty()) return {plan.verdict};
  return {plan.verdict, plan.route.length_m(), poses_along(plan.route, query.car, pose_spacing_m),
          plan.route.direction_changes()};
}

Answer Router::by_metres(const Query& query, nav::Trace* trace) const {
  const nav::Way way =
      fields_.whole_way({query.from.position, query.to.position, query.car.width_m / 2}, trace);
  return {way.verdict, nav::length_of(way.corners), poses_through(way.corners)};
}

Answer Router::by_cells(const Query& query, nav::Trace* trace) {
  nav::GridQuery asked{cell_named(query.from.position), cell_named(query.to.position),
                       query.weight};
  asked.budget = query.budget.value_or(asked.budget);
  std::vector<nav::Cell> searched;
  const nav::GridRoute route = cells_->find(asked, trace != nullptr ? &searched : nullptr);
  if (trace != nullptr) {
    const content::Cells& cells = *map_.cells;
    for (const nav::Cell cell : searched) {
      trace->searched.push_back(around(cells.centre_of(cell.x, cell.y), cells.size_m / 2));
    }
    trace->flows.push_back(flow_to(cells, asked.to));
  }
  std::vector<Vec2> points(route.cells.size());
  std::ranges::transform(route.cells, points.begin(),
                         [](nav::Cell cell) { return Vec2{1.0 * cell.x, 1.0 * cell.y}; });
  return {route.verdict, route.length, poses_through(points), 0, true};
}

std::string json_of(const Answer& answer) {
  const bool found = answer.verdict == nav::Verdict::found;
  std::string json = fmt::format(R"({{"found":{},)", found);
  const auto out = std::back_inserter(json);
  if (!found) {
    fmt::format_to(out, R"("reason":"{}","message":"{}",)", name_of(answer.verdict),
                   cause_of(answer.verdict));
  }
  fmt::format_to(out, R"("length":{},"cpu_us":{:.0f},"poses":[)", answer.length,
                 std::ceil(answer.cpu_us));
  // Writing the poses can cost as much as finding them.
  fmt::memory_buffer poses;
  for (const Pose& pose : answer.poses) {
    if (poses.size() > 0) poses.push_back(',');
    const auto [x, y] = pose.position;
    if (answer.in_cells) {
      fmt::format_to(fmt::appender(poses), FMT_COMPILE("[{},{},{}]"), static_cast<int>(x),
                     static_cast<int>(y), pose.heading);
    } else {
      fmt::format_to(fmt::appender(poses), FMT_COMPILE("[{},{},{}]"), x, y, pose.heading);
    }
  }
  return json.append(poses.data(), poses.size()) + "]}";
}

std::string summary_of(const Answer& answer) {
  const std::string size = fmt::format("{:.2f} {}", answer.length, answer.in_cells ? "cells" : "m");
  if (answer.verdict == nav::Verdict::found) {
    const int changes = answer.direction_changes;
    return fmt::format("Found a route of {}{}, in {:.2f} ms.", size,
                       changes == 0 ? ""
                                    : fmt::format(" with {} change{} of direction", changes,
                                                  changes == 1 ? "" : "s"),
                       answer.cpu_us / 1000);
  }
  std::string summary = fmt::format("No route: {}.", cause_of(answer.verdict));
  if (answer.length > 0) {
    const Vec2 end = answer.poses.back().position;
    summary += fmt::format(" The best partial route is {} long, and ends at {:.1f},{:.1f}.", size,
                           end.x, end.y);
  }
  return summary;
}

}  // namespace wreckon::cli::route
