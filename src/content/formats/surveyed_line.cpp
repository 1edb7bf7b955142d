#include "formats/surveyed_line.hpp"

#include <fmt/format.h>

#include "formats/formats.hpp"
#include "geometry/outlines.hpp"

namespace wreckon::content {
namespace {

using SurveyedPoints = std::vector<SurveyedLine::Point>;

/// For a racing line, which comes without widths.
constexpr double default_line_width_m = 12;
constexpr std::string_view how_to_scale =
    R"(if this is a 1:10 model, add the line "# scale: 10" or use "wreckon convert --scale 10")";

struct SurveySteps {
  double longest_m = 0;
  double total_m = 0;
};

SurveySteps steps_between(const SurveyedPoints& points) {
  SurveySteps steps;
  for (std::size_t i = 1; i < points.size(); ++i) {
    const double step_m = distance(points[i - 1].position, points[i].position);
    steps = {std::max(steps.longest_m, step_m), steps.total_m + step_m};
  }
  return steps;
}

/// A model is known by a road that is nowhere a lane wide.
std::optional<std::string> too_narrow(const SurveyedLine& line) {
  constexpr double lane_m = 3;
  double widest_m = 0;
  for (const SurveyedLine::Point& point : line.points) {
    const auto& sides = point.right_and_left;
    widest_m = std::max(widest_m,
                        sides ? sides->x + sides->y : line.width_m.value_or(default_line_width_m));
  }
  if (widest_m >= lane_m) return std::nullopt;
  return fmt::format("the road is at most {:.2f} m wide, too narrow for any car to race on; {}",
                     widest_m, how_to_scale);
}

/// With no width to go by, a model is known by a short lap of close points.
std::optional<std::string> too_small(const SurveyedLine& line, const SurveySteps& steps) {
  constexpr double shortest_real_lap_m = 1000;
  constexpr double closest_real_step_m = 1;
  if (line.scale || line.width_m || line.points.front().right_and_left) return std::nullopt;
  const double step_m = steps.total_m / static_cast<double>(line.points.size() - 1);
  if (steps.total_m >= shortest_real_lap_m || step_m >= closest_real_step_m) return std::nullopt;
  return fmt::format(
      R"(the line is only {:.0f} m long, with a point every {:.2f} m; {}. If it is full size, add "# scale: 1")",
      steps.total_m, step_m, how_to_scale);
}

std::optional<std::string> in_degrees(const SurveyedLine& line) {
  std::vector<Vec2> positions(line.points.size());
  std::ranges::transform(line.points, positions.begin(), &SurveyedLine::Point::position);
  return look_like_degrees(positions) ? std::optional<std::string>(degrees_advice) : std::nullopt;
}

std::optional<std::string> unclosed(const SurveyedLine& line, const SurveySteps& steps) {
  constexpr double most_gap_in_steps = 3;
  // The first few rows of a circuit are nearly a straight line, whose gap is all of its length.
  constexpr double most_gap_in_lengths = 0.9;
  const double gap_m = distance(line.points.back().position, line.points.front().position);
  if (!line.loop ||
      gap_m <= std::min(most_gap_in_steps * steps.longest_m, most_gap_in_lengths * steps.total_m)) {
    return std::nullopt;
  }
  return fmt::format(
      "the circuit does not close: there is a gap of {:.0f} m from its last point to its first, "
      "and no other step is over {:.1f} m. Is the file half written? For an open road, add the "
      "line \"# loop: false\"",
      gap_m, steps.longest_m);
}

Json as_waypoint(const SurveyedLine::Point& point) {
  if (!point.right_and_left) return point_as_pair(point.position, point.line);
  Json waypoint = point_as_object(point.position, point.line);
  waypoint.add("right", Json::of_number(point.right_and_left->x, point.line));
  waypoint.add("left", Json::of_number(point.right_and_left->y, point.line));
  return waypoint;
}

}  // namespace

Json road_along(SurveyedLine line, const std::string& file) {
  SurveyedPoints& points = line.points;
  const auto refuse_if = [&](const std::optional<std::string>& reason, int at_line) {
    if (reason) throw BadContent({{file, at_line, "", *reason}});
  };
  if (points.size() < (line.loop ? 3U : 2U)) {
    refuse_if(fmt::format("found {} rows of numbers, too few for a road", points.size()), 0);
  }
  refuse_if(in_degrees(line), points.front().line);
  const double scale = line.scale.value_or(1);
  for (SurveyedLine::Point& point : points) {
    point.position = point.position * scale;
    if (point.right_and_left) point.right_and_left = *point.right_and_left * scale;
  }
  const SurveySteps steps = steps_between(points);
  refuse_if(too_narrow(line), points.front().line);
  refuse_if(unclosed(line, steps), points.back().line);
  refuse_if(too_small(line, steps), points.front().line);

  Json path = Json::object(points.front().line);
  path.add("loop", Json::of_boolean(line.loop));
  path.add("walls", Json::of_boolean(true));
  if (!points.front().right_and_left) {
    path.add("width", Json::of_number(line.width_m.value_or(default_line_width_m)));
  }
  Json& waypoints = path.add("waypoints", Json::array(path.line));
  waypoints.children.reserve(points.size());
  for (const SurveyedLine::Point& point : points) waypoints.add(as_waypoint(point));
  Json document = empty_document();
  document.add("paths", Json::object()).add("main", std::move(path));
  return document;
}

}  // namespace wreckon::content
