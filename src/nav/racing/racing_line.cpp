#include "wreckon/nav/racing_line.hpp"

#include "bending.hpp"
#include "wreckon/nav/atlas.hpp"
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
std::vector<double> lane_offsets(std::span<const Section> sections, std::span<const Span> corridor,
                                 double car_width_m) {
  constexpr int smoothing_passes = 8;
  const std::size_t count = sections.size();
  std::vector<double> half_m(count);
  for (std::size_t i = 0; i < count; ++i) {
    const double room_m = corridor[i].width();
    const double wanted_m = std::min(lane_share * room_m, widest_lanes_m);
    half_m[i] = std::min(std::max(wanted_m, car_width_m + lane_gap_m), 0.8 * room_m) / 2;
  }
  for (const std::size_t step : {std::size_t{1}, count - 1}) {
    std::size_t i = std::ranges::min_element(half_m) - half_m.begin();
    for (std::size_t n = 0; n < count; ++n) {
      const std::size_t next = (i + step) % count;
      const double apart_m = distance(sections[i].position, sections[next].position);
      half_m[next] = std::min(half_m[next], half_m[i] + lane_taper * apart_m);
      i = next;
    }
  }
  for (int pass = 0; pass < smoothing_passes; ++pass) {
    double last = half_m.back();
    for (std::size_t i = 0; i < count; ++i) {
      const double next = half_m[i + 1 < count ? i + 1 : 0];
      last = std::exchange(half_m[i],
                           std::min((last + 2 * half_m[i] + next) / 4, corridor[i].width() / 2));
    }
  }
  return half_m;
}

Shapes shapes_for(const content::Map& map, std::span<const Section> sections,
                  std::span<const Advice> advice, const content::Chassis& chassis) {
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
    const Vec2 in = middle[i] - middle[(i + count - 1) % count];
    const Vec2 out = middle[(i + 1) % count] - middle[i];
    const Vec2 left = left_of(unit(in * length_squared(out) + out * length_squared(in)));
    shapes.left.push_back(middle[i] + left * half_m[i]);
    shapes.right.push_back(middle[i] - left * half_m[i]);
  }
  return shapes;
}

/// Lowers `speed` wherever it could not be reached from its neighbour, going round by `step`.
void sweep(std::span<LinePoint> points, double LinePoint::* speed, std::size_t step, double pedal) {
  std::size_t i = std::ranges::min_element(points, {}, speed) - points.begin();
  for (std::size_t n = 0; n < points.size(); ++n) {
    const LinePoint& from = points[i];
    i += step;
    if (i >= points.size()) i -= points.size();
    LinePoint& to = points[i];
    if (to.*speed <= from.*speed) continue;
    to.*speed =
        std::min(to.*speed, speed_after(from.*speed, distance(from.position, to.position),
                                        from.curvature, std::min(from.grip, to.grip), pedal));
  }
}

RacingLine with_speeds(std::span<const Vec2> shape, const content::Terrain& terrain,
                       std::span<const Section> sections, std::span<const Advice> advice,
                       const content::Chassis& chassis, const content::Tyres& tyres) {
  constexpr double crawling_speed = 1;
  const std::size_t count = shape.size();
  const double best_speed = std::ranges::max(tyres.on.values, {}, &content::Traction::speed).speed;
  const double tightest = 1 / chassis.turn_radius_m;
  RacingLine line{std::vector<LinePoint>(count)};
  for (std::size_t i = 0; i < count; ++i) {
    const content::Traction traction = tyres.on[surface_under(terrain, sections[i], shape[i])];
    LinePoint& point = line.points[i];
    point = {.position = shape[i], .grip = chassis.grip * traction.grip};
    point.curvature = std::clamp(
        curvature_through(shape[(i + count - 1) % count], shape[i], shape[(i + 1) % count]),
        -tightest, tightest);
    point.speed = chassis.top_speed * traction.speed;
    // Slow ground drags a car down, and takes the grip that it needs for steering to do it.
    point.limit = std::min({cornering_speed(point.grip, point.curvature),
                            traction.speed < best_speed ? point.speed : infinity,
                            std::max(advice[i].speed.value_or(infinity), crawling_speed)});
  }
  sweep(line.points, &LinePoint::limit, count - 1, chassis.brake);
  for (LinePoint& point : line.points) point.speed = std::min(point.speed, point.limit);
  sweep(line.points, &LinePoint::speed, 1, chassis.drive);
  for (std::size_t i = 0; i < count; ++i) {
    const LinePoint& next = line.points[(i + 1) % count];
    line.lap_s += 2 * distance(shape[i], next.position) / (line.points[i].speed + next.speed);
  }
  return line;
}

}  // namespace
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
        return racing::with_speeds(
            shape, survey.map.terrain, survey.sections, survey.advice[survey.kind_of_tyres[tyres]],
            survey.catalogue.chassis[chassis], survey.catalogue.tyres[tyres]);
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

  Survey(const content::Map& circuit_map, const content::Catalogue& cars)
      : map(circuit_map),
        catalogue(cars),
        sections(racing::sections_of(map)),
        by_chassis(catalogue.chassis.size()) {
    for (const content::Tyres& tyres : catalogue.tyres) {
      std::vector<racing::Advice> own = racing::advice_for(map, sections, tyres);
      kind_of_tyres.push_back(std::ranges::find(advice, own) - advice.begin());
      if (kind_of_tyres.back() == advice.size()) advice.push_back(std::move(own));
    }
  }

  const content::Map& map;
  const content::Catalogue& catalogue;
  std::vector<racing::Section> sections;
  // Tyres that get the same advice are of one kind, and take the same lines at their own speeds.
  std::vector<std::vector<racing::Advice>> advice;
  std::vector<std::size_t> kind_of_tyres;
  std::vector<Lazy<ChassisLines>> by_chassis;
};

RacingLines::RacingLines(const content::Map& map, const content::Catalogue& catalogue) {
  if (!map.circuit) return;
  length_m_ = map.paths[*map.circuit].length_m;
  survey_ = std::make_unique<const Survey>(map, catalogue);
  for (const racing::Section& section : survey_->sections)
    sections_m_.push_back(section.distance_m);
}

RacingLines::~RacingLines() = default;

const Lanes& RacingLines::lanes(content::Index chassis, content::Index tyres) const {
  const Survey& survey = *survey_;
  const Survey::ChassisLines& lines = survey.by_chassis[chassis].get(survey);
  const std::size_t kind = survey.kind_of_tyres[tyres];
  return lines.by_tyres[tyres].get(survey, lines.by_kind[kind].get(survey, chassis, kind), chassis,
                                   tyres);
}

void RacingLines::warm_up() const {
  if (empty()) return;
  const content::Catalogue& catalogue = survey_->catalogue;
  for (std::size_t i = 0; i < catalogue.chassis.size(); ++i) {
    lanes(static_cast<content::Index>(i), catalogue.tyres_named(catalogue.chassis[i].stock_tyres));
  }
}

std::size_t RacingLines::section_at(double distance_m) const {
  const double wrapped_m = distance_m - std::floor(distance_m / length_m_) * length_m_;
  return std::ranges::upper_bound(sections_m_, std::max(wrapped_m, 0.0)) - sections_m_.begin() - 1;
}

const RacingLines& Atlas::lines() const { return lines_.get(map(), catalogue()); }

}  // namespace wreckon::nav
