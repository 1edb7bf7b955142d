#include "route/picture.hpp"

namespace wreckon::cli::route {
namespace {

constexpr auto clearance_colour = "#e5484d";
constexpr auto flow_colour = "#7fb2e5";
constexpr auto searched_colour = "#b08cf0";
constexpr auto reverse_colour = "#ffffff";

double longer_side_m(const Aabb& area) { return std::max(area.size().x, area.size().y); }

/// Calls `visit(centre, size_m)` for each square of a lattice over `view`.
template <class Visit>
void for_each_square(const Aabb& view, int across, const Visit& visit) {
  const double size_m = longer_side_m(view) / across;
  for (int row = 0; row * size_m < view.size().y; ++row) {
    for (int column = 0; column * size_m < view.size().x; ++column) {
      visit(view.low + Vec2{column + 0.5, row + 0.5} * size_m, size_m);
    }
  }
}

/// Bands half a car's width, a width and two widths from the walls.
void draw_clearance(Svg& svg, const Aabb& view, const nav::Fields& fields, double width_m) {
  constexpr int squares_across = 240;
  constexpr std::array widths{0.5, 1.0, 2.0};
  std::array<std::vector<Aabb>, widths.size()> bands;
  for_each_square(view, squares_across, [&](Vec2 centre, double size_m) {
    const double clearance_m = fields.clearance(centre);
    const auto band = std::ranges::lower_bound(widths, clearance_m / width_m) - widths.begin();
    if (clearance_m > 0 && band < std::ssize(bands))
      bands[band].push_back(around(centre, size_m / 2));
  });
  for (std::size_t band = 0; band < bands.size(); ++band) {
    svg.rectangles(bands[band], {.fill = clearance_colour, .opacity = 0.32 / (1 << band)});
  }
}

void draw_flow(Svg& svg, const Aabb& view, std::span<const nav::Flow> flows) {
  constexpr int arrows_across = 48;
  constexpr std::size_t cells_per_arrow = 4;
  for_each_square(view, arrows_across, [&](Vec2 centre, double size_m) {
    // Later fields lead nearer to the goal.
    for (std::size_t i = flows.size(); i-- > 0;) {
      const auto& [frame, field] = flows[i];
      if (!contains(frame.area(), centre) || !field.reaches(frame.cell_at(centre))) continue;
      const std::vector<nav::Cell> cells = field.descend(frame.cell_at(centre));
      if (cells.size() == 1) return;
      const nav::Cell ahead = cells[std::min(cells_per_arrow, cells.size() - 1)];
      const Vec2 half = unit(frame.centre_of(ahead) - frame.centre_of(cells[0])) * size_m * 0.25;
      const Vec2 barb = left_of(half) * 0.4;
      svg.polygon(std::array{centre + half, centre - half + barb, centre - half - barb},
                  {.fill = flow_colour, .opacity = 0.35});
      return;
    }
  });
}

Box body_at(const nav::CarShape& car, const Pose& centre) {
  return car.body_at(car.axle_at(centre));
}

/// The body every so often, and the stretches that are driven in reverse.
void draw_driving(Svg& svg, const nav::CarShape& car, std::span<const Pose> poses,
                  const std::string& colour) {
  constexpr std::size_t most_bodies = 150;
  const std::size_t stride = std::max<std::size_t>(15, poses.size() / most_bodies);
  std::vector<Vec2> reversing;
  for (std::size_t i = 0; i < poses.size(); ++i) {
    if (i % stride == 0) {
      svg.box(body_at(car, poses[i]), {.stroke = colour, .width_px = 0.8, .opacity = 0.5});
    }
    const bool backs = i + 1 < poses.size() && dot(poses[i + 1].position - poses[i].position,
                                                   direction(poses[i].heading)) < 0;
    if (backs || !reversing.empty()) reversing.push_back(poses[i].position);
    if (backs || reversing.empty()) continue;
    svg.polyline(reversing, {.stroke = reverse_colour, .width_px = 2.5, .dashed = true});
    reversing.clear();
  }
}

struct DrawnRoute {
  Query query;
  Answer answer;
  std::vector<Vec2> line;  ///< this and the query's ends are in metres
};

void draw_route(Svg& svg, const DrawnRoute& drawing, const std::string& colour) {
  const auto& [query, answer, line] = drawing;
  svg.polyline(line, {.stroke = colour, .width_px = 2.5});
  if (query.is_for_a_car()) draw_driving(svg, query.car, answer.poses, colour);
  for (const auto& [name, end] : {std::pair{"start", query.from}, std::pair{"goal", query.to}}) {
    if (end.heading) {
      svg.box(body_at(query.car, {end.position, *end.heading}),
              {.stroke = colour, .width_px = 2.5});
    }
    svg.dot(end.position, 4, {.fill = colour});
    svg.label(end.position, name);
  }
  svg.caption(summary_of(answer), colour);
}

}  // namespace

Svg picture_of(const content::Map& map, Router& router, std::span<const Query> queries) {
  nav::Trace trace;
  router.answer(queries.front(), &trace);
  std::vector<DrawnRoute> drawings;
  Aabb view;
  for (const Query& query : queries) {
    auto& [shown, answer, line] = drawings.emplace_back(DrawnRoute{query, router.answer(query)});
    for (const Pose& pose : answer.poses) line.push_back(router.in_metres(pose.position, answer));
    for (End* end : {&shown.from, &shown.to}) {
      end->position = router.in_metres(end->position, answer);
      view = merge(view, around(end->position));
    }
    view = merge(view, bounds_of(line));
  }
  view = view.grown(std::max(2 * queries.front().car.length_m, longer_side_m(view) / 8));

  Svg svg(view);
  svg.map(map);
  draw_clearance(svg, view, router.fields(), queries.front().car.width_m);
  draw_flow(svg, view, trace.flows);
  std::erase_if(trace.searched, [&](const Aabb& cell) { return !overlaps(cell, view); });
  svg.rectangles(trace.searched, {.stroke = searched_colour, .width_px = 1, .opacity = 0.7});
  for (std::size_t i = 0; i < drawings.size(); ++i) draw_route(svg, drawings[i], Svg::colour(i));
  if (queries.front().is_for_a_car()) svg.caption("Dashed: in reverse", reverse_colour);
  svg.caption("Searched cells", searched_colour);
  svg.caption("Flow field, toward the goal", flow_colour);
  svg.caption("Clearance: within a half, one and two widths of the car", clearance_colour);
  return svg;
}

}  // namespace wreckon::cli::route
