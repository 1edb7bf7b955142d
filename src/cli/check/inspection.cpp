#include "check/inspection.hpp"

#include <fmt/format.h>

namespace wreckon::cli::check {

void Inspection::report(std::string_view code, const content::JsonField& where, Vec2 at,
                        std::string_view message) {
  if (full()) return;
  findings.push_back(
      {code, where.problem(fmt::format("at ({:.1f}, {:.1f}), {}", at.x, at.y, message)), at});
}

bool Inspection::reported_near(std::string_view code, Vec2 at, double radius_m) const {
  return std::ranges::any_of(findings, [&](const Finding& finding) {
    return finding.code == code && finding.at && distance(*finding.at, at) < radius_m;
  });
}

content::JsonField Inspection::waypoint_near(std::size_t path, Vec2 point) const {
  return std::ranges::min(
      origins.paths[path]["waypoints"].items(), {},
      [&](const content::JsonField& waypoint) { return distance(waypoint.point(), point); });
}

content::JsonField Inspection::waypoint_near(Vec2 point) const {
  const std::vector<content::Path>& paths = map().paths;
  if (paths.empty()) return root;
  const auto nearest = std::ranges::min_element(
      paths, {}, [&](const content::Path& path) { return std::abs(path.locate(point).offset_m); });
  return waypoint_near(static_cast<std::size_t>(nearest - paths.begin()), point);
}

}  // namespace wreckon::cli::check
