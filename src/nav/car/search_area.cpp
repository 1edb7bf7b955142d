#include "car/search_area.hpp"

#include "fields/clearance_field.hpp"

namespace wreckon::nav::car {
namespace {

struct Depth {
  double border_in_cars;  ///< searched beyond the ends, in lengths or turning radii of the car
  double cell_in_widths;
  double margin_share;
  /// In cells, by which a cell may lack room and yet carry the flow. With little, the flow is not
  /// lured into gaps that the car cannot pass; with more, it misses none that the car can.
  double leniency;
};
constexpr std::array<Depth, deepest_search + 1> depths{
    {{3, 0.5, 1, 0.1}, {5, 0.35, 0.6, 0.3}, {10, 0.3, 0.35, 0.5}, {16, 0.3, 0.25, 0.75}}};

constexpr double most_cells = 1 << 20;
/// Gaps are measured exactly up to this size.
constexpr double exact_gap_m = 1.5;
constexpr double least_margin_m = 0.001;
/// How much the margin grows back for each metre from a tight end.
constexpr double margin_slope = 0.08;
/// How much nearer a wall than a tight end the car may come, as its tail must swing to pull away.
constexpr double tail_swing_m = 0.1;

Frame frame_for(const content::Terrain& terrain, const CarQuery& query, const Depth& depth) {
  const CarShape& car = query.car;
  Aabb area = merge(query.area, merge(around(query.from.position), around(query.to.position)))
                  .grown(depth.border_in_cars * std::max(car.length_m, car.turn_radius_m));
  if (const auto& bounds = terrain.parts().bounds) {
    const Aabb inside = bounds->grown(car.length_m);
    area = {{std::max(area.low.x, inside.low.x), std::max(area.low.y, inside.low.y)},
            {std::min(area.high.x, inside.high.x), std::min(area.high.y, inside.high.y)}};
  }
  const Vec2 size{std::max(area.size().x, car.length_m), std::max(area.size().y, car.length_m)};
  const double cell_m =
      std::max(depth.cell_in_widths * car.width_m, std::sqrt(size.x * size.y / most_cells));
  return {area.low - query.from.position, cell_m, static_cast<int>(std::ceil(size.x / cell_m)),
          static_cast<int>(std::ceil(size.y / cell_m))};
}

std::vector<Segment> walls_for(const content::Terrain& terrain, const CarQuery& query,
                               const Aabb& area) {
  const Vec2 origin = query.from.position;
  std::vector<Segment> walls;
  const auto add_outline = [&](const Box& box) {
    const auto corners = box.corners();
    for (std::size_t i = 0; i < 4; ++i) walls.push_back({corners[i], corners[(i + 1) % 4]});
  };
  terrain.for_each_wall_in(area.shifted(origin), [&](const content::Wall& wall) {
    walls.push_back({wall.segment.a - origin, wall.segment.b - origin});
  });
  for (Box obstacle : query.obstacles) {
    obstacle.centre -= origin;
    if (overlaps(bounds_of(obstacle), area)) add_outline(obstacle);
  }
  add_outline({area.centre(), {1, 0}, area.size().x / 2, area.size().y / 2});
  return walls;
}

Grid grid_for(const Frame& frame, std::span<const float> clearances, double room_m,
              const Depth& depth) {
  // With less, the flow could slip between two cells' centres and through a thin wall.
  const double half_cell_m = frame.cell_m * 0.501;
  const double needed_m = std::max(half_cell_m, room_m - depth.leniency * frame.cell_m);
  std::vector<std::uint8_t> blocked(clearances.size());
  std::ranges::transform(clearances, blocked.begin(), [=](float room) { return room < needed_m; });
  return {frame.columns, frame.rows, blocked};
}

}  // namespace

SearchArea::SearchArea(const content::Terrain& terrain, const CarQuery& query, int depth)
    : car_(query.car),
      body_radius_m_(length({car_.length_m, car_.width_m}) / 2),
      margin_m_(std::max(least_margin_m, query.margin_m * depths[depth].margin_share)),
      frame_(frame_for(terrain, query, depths[depth])),
      walls_(walls_for(terrain, query, frame_.area())),
      clearances_(measure_clearance(frame_, walls_, body_radius_m_ + 2 * exact_gap_m + margin_m_)),
      grid_(grid_for(frame_, clearances_, car_.width_m / 2 + margin_m_, depths[depth])),
      block_cells_(static_cast<int>(std::max(1.0, body_radius_m_ / frame_.cell_m))),
      blocks_(frame_.cells()) {}

std::span<const Box> SearchArea::edges_near(Cell cell) const {
  const Cell corner{cell.x - cell.x % block_cells_, cell.y - cell.y % block_cells_};
  Range& range = blocks_[frame_.index(corner)];
  if (range.first < 0) {
    const double half_m = block_cells_ * frame_.cell_m / 2;
    const Vec2 middle = frame_.centre_of(corner) + Vec2{1, 1} * (half_m - frame_.cell_m / 2);
    const double reach_m = half_m * std::numbers::sqrt2 + body_radius_m_ + exact_gap_m;
    range.first = static_cast<int>(edges_.size());
    for (const Segment& wall : walls_) {
      if (!overlaps(bounds_of(wall), around(middle, reach_m))) continue;
      if (distance(wall, middle) > reach_m) continue;
      edges_.push_back(
          {lerp(wall.a, wall.b, 0.5), unit(wall.b - wall.a), distance(wall.a, wall.b) / 2, 0});
    }
    range.count = static_cast<int>(edges_.size()) - range.first;
  }
  return std::span(edges_).subspan(range.first, range.count);
}

double SearchArea::gap(const Box& body) const {
  const Cell cell = frame_.cell_at(body.centre);
  const double surely_m = clearances_[frame_.index(cell)] - body_radius_m_ -
                          distance(body.centre, frame_.centre_of(cell));
  if (surely_m >= 1) return surely_m;

  double gap_m = exact_gap_m;
  for (const Box& edge : edges_near(cell)) {
    // Most edges are ruled out by their own line, which is the cheapest axis to test.
    const double off_line_m =
        std::abs(cross(edge.facing, body.centre - edge.centre)) - body.reach(left_of(edge.facing));
    if (off_line_m < gap_m) gap_m = std::min(gap_m, separation(body, edge));
  }
  return gap_m;
}

void SearchArea::admit(const Pose& end) {
  const Box body = car_.body_at(end);
  const double gap_m = gap(body);
  const double allowed_m = std::max(gap_m - tail_swing_m, gap_m / 4);
  if (allowed_m < margin_m_) tight_ends_.push_back({body.centre, allowed_m});
}

double SearchArea::margin_at(Vec2 centre) const {
  double margin_m = margin_m_;
  for (const TightEnd& end : tight_ends_) {
    const double away_m = std::max(0.0, distance(centre, end.centre) - car_.length_m / 2);
    margin_m = std::min(margin_m, end.margin_m + margin_slope * away_m);
  }
  return margin_m;
}

// Each step is too short for any corner of the body to use up the gap.
double SearchArea::free_length(const Pose& from, const Arc& arc) const {
  const double bend = std::abs(arc.curvature);
  const double overhang_m = std::max(car_.length_m - car_.rear_overhang_m, car_.rear_overhang_m);
  const double corner_speed = length({1 + bend * car_.width_m / 2, bend * overhang_m});
  const Box start = car_.body_at(from);
  const Vec2 pivot = from.position + (bend > 0 ? left_of(start.facing) / arc.curvature : Vec2{});

  Box body = start;
  for (double free_m = 0, trying_m = 0;;) {
    const double gap_m = gap(body);
    const double margin_m = margin_at(body.centre);
    if (trying_m > 0 && gap_m < margin_m) return free_m;
    free_m = trying_m;
    if (free_m == arc.length_m()) return free_m;

    const double spare_m = std::max(gap_m - margin_m / 2, least_margin_m / 2);
    trying_m = std::min(free_m + spare_m / corner_speed, arc.length_m());
    if (bend > 0) {
      const Vec2 turn = direction(arc.curvature * arc.gear() * trying_m);
      body.facing = rotate(start.facing, turn);
      body.centre = pivot + rotate(start.centre - pivot, turn);
    } else {
      body.centre = start.centre + start.facing * (arc.gear() * trying_m);
    }
  }
}

bool SearchArea::clear(Pose from, std::span<const Arc> arcs) const {
  for (const Arc& arc : arcs) {
    if (free_length(from, arc) < arc.length_m()) return false;
    from = after(from, arc);
  }
  return true;
}

FlowField SearchArea::flow_to(Vec2 point, double radius_m) const {
  const double reach_m = std::max(radius_m, frame_.cell_m);
  const Cell low = frame_.cell_at(point - Vec2{reach_m, reach_m});
  const Cell high = frame_.cell_at(point + Vec2{reach_m, reach_m});
  std::vector<Cell> sources;
  for (Cell cell = low; cell.y <= high.y; ++cell.y) {
    for (cell.x = low.x; cell.x <= high.x; ++cell.x) {
      if (distance(frame_.centre_of(cell), point) <= reach_m) sources.push_back(cell);
    }
  }
  return {grid_, sources};
}

double SearchArea::metres_along(const FlowField& flow, Vec2 point) const {
  const Cell corner = frame_.cell_at(point - Vec2{0.5, 0.5} * frame_.cell_m);
  double least_m = infinity;
  for (const Cell step : {Cell{0, 0}, Cell{1, 0}, Cell{0, 1}, Cell{1, 1}}) {
    least_m = std::min(least_m, flow.distance(corner + step) * frame_.cell_m +
                                    distance(point, frame_.centre_of(corner + step)));
  }
  return least_m;
}

}  // namespace wreckon::nav::car
