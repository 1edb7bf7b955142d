#include "wreckon/nav/racing_line.hpp"

#include "bending.hpp"
#include "fastest_line.hpp"
#include "wreckon/core/lazy.hpp"
#include "wreckon/nav/speed_limits.hpp"

namespace wreckon::nav {
namespace racing {

struct Shapes {
  std::vector<Vec2> fastest, left, right;
};

namespace {

constexpr double wall_margin_m = 0.5;
// The two lanes are a share of the road apart, but leave at least this gap between the cars.
constexpr double lane_gap_m = 2.1;
constexpr double lane_share = 0.44;
constexpr double widest_lanes_m = 7;
// How fast, in metres a metre, the lanes close up before the road narrows.
constexpr double lane_taper = 0.03;

/// How far each lane lies from the middle of the two.
std::vector<double> lane_offsets(const Sections& sections, std::span<const Span> corridor,
                                 double car_width_m) {
  constexpr int smoothing_passes = 8;
  const std::size_t count = sections.size();
  std::vector<double> half_m(count);
  for (std::size_t i = 0; i < count; ++i) {
    const double room_m = corridor[i].width();
    const double wanted_m = std::min(lane_share * room_m, widest_lanes_m);
    half_m[i] = std::min(std::max(wanted_m, car_width_m + lane_gap_m), 0.8 * room_m) / 2;
  }
  for (const bool forward : {true, false}) {
    const std::size_t narrowest = std::ranges::min_element(half_m) - half_m.begin();
    sections.walk(forward, narrowest, [&](std::size_t i, std::size_t next) {
      const double apart_m = distance(sections[i].position, sections[next].position);
      half_m[next] = std::min(half_m[next], half_m[i] + lane_taper * apart_m);
    });
  }
  for (int pass = 0; pass < smoothing_passes; ++pass) {
    double last = half_m[sections.before(0)];
    for (std::size_t i = 0; i < count; ++i) {
      const double next = half_m[sections.after(i)];
      last = std::exchange(half_m[i],
                           std::min((last + 2 * half_m[i] + next) / 4, corridor[i].width() / 2));
    }
  }
  return half_m;
}

Shapes shapes_for(const content::Map& map, const Sections& sections, std::span<const Advice> advice,
                  const content::Chassis& chassis) {
  std::vector<Span> corridor =
      corridor_of(map, sections, advice, chassis.width_m / 2 + wall_margin_m);
  Shapes shapes{.fastest = bend_through(sections, pinned(corridor, advice), chassis)};

  // The lanes lie either side of the fastest line for something two cars wide.
  const std::vector<double> half_m = lane_offsets(sections, corridor, chassis.width_m);
  const std::size_t count = sections.size();
  for (std::size_t i = 0; i < count; ++i) {
    corridor[i] = {corridor[i].low + half_m[i], corridor[i].high - half_m[i]};
  }
  const std::vector<Vec2> middle = bend_through(sections, pinned(corridor, advice), chassis);
  for (std::size_t i = 0; i < count; ++i) {
    const Vec2 in = middle[i] - middle[sections.before(i)];
    const Vec2 out = middle[sections.after(i)] - middle[i];
    const Vec2 left = left_of(
        unit(sections.is_end(i) ? in + out : in * length_squared(out) + out * length_squared(in)));
    shapes.left.push_back(middle[i] + left * half_m[i]);
    shapes.right.push_back(middle[i] - left * half_m[i]);
  }
  return shapes;
}

/// Lowers `speed` wherever it could not be reached from its neighbour, going forward or backward.
void sweep(const Sections& sections, std::span<LinePoint> points, double LinePoint::* speed,
           bool forward, double pedal) {
  const std::size_t slowest = std::ranges::min_element(points, {}, speed) - points.begin();
  sections.walk(forward, slowest, [&](std::size_t i, std::size_t next) {
    const LinePoint& from = points[i];
    LinePoint& to = points[next];
    if (to.*speed <= from.*speed) return;
    to.*speed =
        std::min(to.*speed, speed_after(from.*speed, distance(from.position, to.position),
                                        from.curvature, std::min(from.grip, to.grip), pedal));
  });
}

double seconds_between(const LinePoint& from, const LinePoint& to) {
  return 2 * distance(from.position, to.position) / std::max(from.speed + to.speed, 0.1);
}

RacingLine with_speeds(std::span<const Vec2> shape, const content::Terrain& terrain,
                       const course::RoutePath& route, const Sections& sections,
                       std::span<const Advice> advice, const content::Chassis& chassis,
                       const content::Tyres& tyres) {
  constexpr double crawling_speed = 1;
  const std::size_t count = shape.size();
  const double best_speed = std::ranges::max(tyres.on.values, {}, &content::Traction::speed).speed;
  const double tightest = 1 / chassis.turn_radius_m;
  RacingLine line{std::vector<LinePoint>(count)};
  for (std::size_t i = 0; i < count; ++i) {
    const content::Traction traction = tyres.on[surface_under(terrain, sections[i], shape[i])];
    LinePoint& point = line.points[i];
    point = {.position = shape[i], .grip = chassis.grip * traction.grip};
    point.curvature =
        std::clamp(curvature_through(shape[sections.before(i)], shape[i], shape[sections.after(i)]),
                   -tightest, tightest);
    point.speed = chassis.top_speed * traction.speed;
    // Slow ground drags a car down, and takes the grip that it needs for steering to do it.
    point.limit = std::min({cornering_speed(point.grip, point.curvature),
                            traction.speed < best_speed ? point.speed : infinity,
                            std::max(advice[i].speed.value_or(infinity), crawling_speed)});
  }
  if (!sections.loop) line.points.front().speed = line.points.back().limit = 0;
  sweep(sections, line.points, &LinePoint::limit, false, chassis.brake);
  for (LinePoint& point : line.points) point.speed = std::min(point.speed, point.limit);
  sweep(sections, line.points, &LinePoint::speed, true, chassis.drive);
  sections.walk(true, 0, [&](std::size_t i, std::size_t next) {
    if (sections.loop || route.course_m_at(sections[i].distance_m) < route.course_length_m)
      line.lap_s += seconds_between(line.points[i], line.points[next]);
  });
  return line;
}

}  // namespace

RacingLine fastest_line(const content::Map& map, const course::RoutePath& route,
                        const content::Chassis& chassis, const content::Tyres& tyres) {
  const Sections sections = sections_of(map, route.path);
  const std::vector<Advice> advice = advice_for(map, route, sections, tyres);
  const std::vector<Span> corridor =
      corridor_of(map, sections, advice, chassis.width_m / 2 + wall_margin_m);
  return with_speeds(bend_through(sections, pinned(corridor, advice), chassis), map.terrain, route,
                     sections, advice, chassis, tyres);
}

}  // namespace racing

/// What all the lines are derived from, and those that have been.
struct RacingLines::Survey {
  struct ShapesOf : racing::Shapes {
    ShapesOf(const Survey& survey, content::Index chassis, std::size_t kind)
        : Shapes(racing::shapes_for(survey.map, survey.sections, survey.advice[kind],
                                    survey.catalogue.chassis[chassis])) {}
  };

  struct LanesOf : Lanes {
    LanesOf(const Survey& survey, const racing::Shapes& shapes, content::Index chassis,
            content::Index tyres) {
      const auto line = [&](std::span<const Vec2> shape) {
        return racing::with_speeds(shape, survey.map.terrain, survey.route, survey.sections,
                                   survey.advice[survey.kind_of_tyres[tyres]],
                                   survey.catalogue.chassis[chassis],
                                   survey.catalogue.tyres[tyres]);
      };
      fastest = line(shapes.fastest);
      left = line(shapes.left);
      right = line(shapes.right);
    }
  };

  struct ChassisLines {
    explicit ChassisLines(const Survey& survey)
        : by_kind(survey.advice.size()), by_tyres(survey.kind_of_tyres.size()) {}
    std::vector<Lazy<ShapesOf>> by_kind;
    std::vector<Lazy<LanesOf>> by_tyres;
  };

  Survey(const content::Map& circuit_map, const content::Catalogue& cars, course::RoutePath path)
      : map(circuit_map),
        catalogue(cars),
        route(std::move(path)),
        sections(racing::sections_of(map, route.path)),
        by_chassis(catalogue.chassis.size()) {
    for (const content::Tyres& tyres : catalogue.tyres) {
      std::vector<racing::Advice> own = racing::advice_for(map, route, sections, tyres);
      kind_of_tyres.push_back(std::ranges::find(advice, own) - advice.begin());
      if (kind_of_tyres.back() == advice.size()) advice.push_back(std::move(own));
    }
  }

  const content::Map& map;
  const content::Catalogue& catalogue;
  course::RoutePath route;
  racing::Sections sections;
  // Tyres that get the same advice are of one kind, and take the same lines at their own speeds.
  std::vector<std::vector<racing::Advice>> advice;
  std::vector<std::size_t> kind_of_tyres;
  std::vector<Lazy<ChassisLines>> by_chassis;
};

RacingLines::RacingLines(const content::Map& map, const content::Catalogue& catalogue,
                         const CourseGraph& graph, const CourseRoute& route)
    : length_m_(graph.length_m),
      loop_(graph.loop),
      survey_(std::make_unique<const Survey>(map, catalogue, course::path_of(map, graph, route))) {
  for (const racing::Section& section : survey_->sections.all)
    sections_m_.push_back(survey_->route.course_m_at(section.distance_m));
}

RacingLines::~RacingLines() = default;

const Lanes& RacingLines::lanes(content::Index chassis, content::Index tyres) const {
  const Survey& survey = *survey_;
  const Survey::ChassisLines& lines = survey.by_chassis[chassis].get(survey);
  const std::size_t kind = survey.kind_of_tyres[tyres];
  return lines.by_tyres[tyres].get(survey, lines.by_kind[kind].get(survey, chassis, kind), chassis,
                                   tyres);
}

std::size_t RacingLines::section_at(double distance_m) const {
  const double first_m = sections_m_.front();
  if (loop_) distance_m -= std::floor((distance_m - first_m) / length_m_) * length_m_;
  return std::ranges::upper_bound(sections_m_, std::max(distance_m, first_m)) -
         sections_m_.begin() - 1;
}

LineStretch RacingLines::between(const RacingLine& line, double from_m, double to_m) const {
  const racing::Sections& sections = survey_->sections;
  LineStretch stretch;
  std::size_t i = section_at(from_m);
  double at_m =
      loop_ ? from_m + std::remainder(sections_m_[i] - from_m, length_m_) : sections_m_[i];
  for (; at_m < to_m && sections.after(i) != i; i = sections.after(i)) {
    const std::size_t next = sections.after(i);
    const double step_m = sections_m_[next] - sections_m_[i] + (next == 0 ? length_m_ : 0);
    if (step_m <= 0) continue;
    const double share =
        std::max(0.0, std::min(to_m, at_m + step_m) - std::max(from_m, at_m)) / step_m;
    stretch.length_m += share * distance(line.points[i].position, line.points[next].position);
    stretch.seconds += share * racing::seconds_between(line.points[i], line.points[next]);
    at_m += step_m;
  }
  return stretch;
}

}  // namespace wreckon::nav
