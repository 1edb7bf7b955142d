#include "corridor.hpp"

namespace wreckon::nav::racing {
namespace {

constexpr double least_step_m = 2.5;
constexpr double most_turn_rad = 0.2;
constexpr double step_near_obstacles_m = 1.5;
constexpr std::size_t least_sections = 12;
// Neighbouring sections meet on the inside of a bend, and a line must stay short of that.
constexpr double short_of_crossing_m = 0.4;
constexpr double ground_sample_m = 1;
constexpr double poor_ground_share = 0.75;
// How closely a line passes through an offset that the designer has set.
constexpr double pinned_m = 0.15;

Segment across(const Section& section) {
  return {section.beside(-section.right_m), section.beside(section.left_m)};
}

/// The offsets on `section` that lie within `radius_m` of `wall`.
std::optional<Span> shadow_of(const Section& section, const Segment& wall, double radius_m) {
  const Vec2 a = unrotate(wall.a - section.position, section.tangent);
  const Vec2 b = unrotate(wall.b - section.position, section.tangent);
  Span shadow{infinity, -infinity};
  const auto cover = [&](double y) {
    shadow = {std::min(shadow.low, y), std::max(shadow.high, y)};
  };
  for (const Vec2 end : {a, b}) {
    if (std::abs(end.x) >= radius_m) continue;
    const double half = std::sqrt(square(radius_m) - square(end.x));
    cover(end.y - half);
    cover(end.y + half);
  }
  const Vec2 out = left_of(unit(b - a)) * radius_m;
  for (const Vec2 side : {out, -out}) {
    if ((a.x + side.x < 0) != (b.x + side.x < 0)) {
      cover(a.y + side.y + (b.y - a.y) * (a.x + side.x) / (a.x - b.x));
    }
  }
  return shadow.low < shadow.high ? std::optional(shadow) : std::nullopt;
}

void take_out(std::vector<Span>& spans, Span taken) {
  for (std::size_t i = 0, count = spans.size(); i < count; ++i) {
    const Span whole = spans[i];
    if (taken.high <= whole.low || taken.low >= whole.high) continue;
    spans[i] = taken.low > whole.low ? Span{whole.low, taken.low} : Span{taken.high, whole.high};
    if (taken.low > whole.low && taken.high < whole.high) spans.push_back({taken.high, whole.high});
  }
  std::erase_if(spans, [](const Span& span) { return span.width() <= 0; });
}

/// The road less the car's own room, and short of where the sections on either side cross it.
Span road_on(const Sections& sections, std::size_t i, Span beyond, double radius_m) {
  const Section& section = sections[i];
  Span road{radius_m - section.right_m + beyond.low, section.left_m - radius_m + beyond.high};
  for (const std::size_t neighbour : {sections.after(i), sections.before(i)}) {
    if (neighbour == i) continue;
    const Section& other = sections[neighbour];
    const double crossing_m = dot(other.position - section.position, other.tangent) /
                              cross(section.tangent, other.tangent);
    if (crossing_m > 0) road.high = std::min(road.high, crossing_m - short_of_crossing_m);
    if (crossing_m < 0) road.low = std::max(road.low, crossing_m + short_of_crossing_m);
  }
  return road.width() > 0 ? road : Span{road.middle(), road.middle()};
}

/// Every separate span of a section in which the car fits. There is at least one.
std::vector<Span> openings_in(const content::Terrain& terrain, const Section& section, Span road,
                              const Advice& advice, double radius_m) {
  std::vector<Span> open = clear_spans(terrain, section, road, radius_m);
  // A gap that leaves less to spare than usual is still better than none.
  if (open.empty()) open = clear_spans(terrain, section, road, radius_m * 0.75);
  if (open.empty()) return {road};

  if (advice.offset_m) {
    const auto within = [&](Span span) {
      return std::clamp(*advice.offset_m, span.low, span.high);
    };
    return {
        std::ranges::min(open, {}, [&](Span s) { return std::abs(within(s) - *advice.offset_m); })};
  }
  keep_to_side(open, advice.side);
  if (advice.poor_ground.empty()) return open;
  std::vector<Span> good = open;
  for (const Span poor : advice.poor_ground) take_out(good, poor);
  return good.empty() ? open : good;
}

/// Picks the chain of openings that has the fewest jumps and squeezes.
std::vector<Span> best_chain(std::span<const std::vector<Span>> openings) {
  const std::size_t count = openings.size();
  const auto cost_of = [](Span from, Span to) {
    return 10 * std::max({0.0, from.low - to.high, to.low - from.high}) + 1 / (1 + to.width());
  };
  // Starting from a section with no choice in it closes the loop.
  const auto choices = [](const std::vector<Span>& spans) { return spans.size(); };
  const std::size_t first = std::ranges::min_element(openings, {}, choices) - openings.begin();
  const auto nth = [&](std::size_t n) -> auto& { return openings[(first + n) % count]; };

  struct Link {
    double cost = 0;
    std::size_t from = 0;
  };
  std::vector<std::vector<Link>> links(count + 1);
  links[0].resize(nth(0).size());
  for (std::size_t n = 1; n <= count; ++n) {
    for (const Span to : nth(n)) {
      Link& best = links[n].emplace_back(Link{infinity});
      for (std::size_t from = 0; from < links[n - 1].size(); ++from) {
        const double cost = links[n - 1][from].cost + cost_of(nth(n - 1)[from], to);
        if (cost < best.cost) best = {cost, from};
      }
    }
  }
  std::vector<Span> chain(count);
  for (std::size_t n = count, choice = 0; n > 0; choice = links[n--][choice].from) {
    chain[(first + n) % count] = nth(n)[choice];
  }
  return chain;
}

std::vector<Span> poor_ground_on(const content::Terrain& terrain, const Section& section,
                                 const content::Tyres& tyres) {
  const double width_m = section.left_m + section.right_m;
  std::vector<double> worth(static_cast<std::size_t>(std::ceil(width_m / ground_sample_m)));
  const double step_m = width_m / static_cast<double>(worth.size());
  const auto offset_m = [&](std::size_t i) { return (i + 0.5) * step_m - section.right_m; };
  for (std::size_t i = 0; i < worth.size(); ++i) {
    const content::Traction traction =
        tyres.on[surface_under(terrain, section, section.beside(offset_m(i)))];
    worth[i] = std::min(traction.grip, traction.speed);
  }
  std::vector<Span> poor;
  const double enough = poor_ground_share * std::ranges::max(worth);
  for (std::size_t i = 0; i < worth.size(); ++i) {
    if (worth[i] < enough) poor.push_back({offset_m(i) - 2 * step_m, offset_m(i) + 2 * step_m});
  }
  return poor;
}

/// A hint for these very tyres comes before one for any.
std::optional<double> hinted(const content::Waypoint& waypoint, const content::Tyres& tyres,
                             std::optional<double> content::TyreHint::* what) {
  std::optional<double> value;
  for (const content::TyreHint& hint : waypoint.hints) {
    if (hint.*what && (hint.tyres == tyres.name || (hint.tyres.empty() && !value))) {
      value = hint.*what;
    }
  }
  return value;
}

void add_hints(const content::Path& path, const Sections& sections, const content::Tyres& tyres,
               std::span<Advice> advice) {
  const std::size_t count = path.waypoints.size();
  const auto section_of = [&](std::size_t waypoint) -> std::size_t {
    const double distance_m = path.waypoints[waypoint % count].distance_m;
    const auto after = std::ranges::upper_bound(sections.all, distance_m, {}, &Section::distance_m);
    return after - sections.all.begin() - 1;
  };
  const auto for_each_on_leg = [&](std::size_t waypoint, auto&& visit) {
    if (!path.loop && waypoint % count == count - 1) return;
    const std::size_t end = section_of(waypoint + 1);
    for (std::size_t i = section_of(waypoint); i != end; i = (i + 1) % sections.size()) {
      visit(advice[i]);
    }
  };
  for (std::size_t i = 0; i < count; ++i) {
    const content::Waypoint& waypoint = path.waypoints[i];
    Advice& here = advice[section_of(i)];
    if (const auto speed = hinted(waypoint, tyres, &content::TyreHint::speed)) {
      here.speed = speed;
      // Between two waypoints that both set a speed, the higher one holds.
      const auto next = hinted(path.waypoints[(i + 1) % count], tyres, &content::TyreHint::speed);
      if (next)
        for_each_on_leg(i,
                        [&](Advice& on) { on.speed = on.speed.value_or(std::max(*speed, *next)); });
    }
    if (const auto offset_m = hinted(waypoint, tyres, &content::TyreHint::offset_m)) {
      constexpr double room_m = 2;
      here.offset_m = offset_m;
      const auto make_way = [&](Advice& on) {
        on.poor_ground.clear();
        if (path.walls) return;
        on.beyond_road = {std::min(on.beyond_road.low, *offset_m + waypoint.right_m - room_m),
                          std::max(on.beyond_road.high, *offset_m - waypoint.left_m + room_m)};
      };
      for_each_on_leg(i + count - 1, make_way);
      for_each_on_leg(i, make_way);
    }
  }
}

}  // namespace

std::vector<Span> clear_spans(const content::Terrain& terrain, const Section& section, Span road,
                              double radius_m) {
  if (road.width() < 0) return {};
  std::vector<Span> open{road};
  const Segment line{section.beside(road.low), section.beside(road.high)};
  terrain.for_each_wall_in(bounds_of(line).grown(radius_m), [&](const content::Wall& wall) {
    if (const auto shadow = shadow_of(section, wall.segment, radius_m)) take_out(open, *shadow);
  });
  std::erase_if(open, [&](Span span) { return terrain.solid_at(section.beside(span.middle())); });
  return open;
}

void take_out_body(std::vector<Span>& spans, const Section& section, const Box& body,
                   double radius_m) {
  const std::array<Vec2, 4> corners = body.corners();
  Span whole{infinity, -infinity};
  for (std::size_t i = 0; i < corners.size(); ++i) {
    if (const auto shadow =
            shadow_of(section, {corners[i], corners[(i + 1) % corners.size()]}, radius_m))
      whole = {std::min(whole.low, shadow->low), std::max(whole.high, shadow->high)};
  }
  if (whole.width() > 0) take_out(spans, whole);
}

void keep_to_side(std::vector<Span>& spans, Side side) {
  if (side == Side::either || spans.size() < 2) return;
  const auto [right, left] = std::ranges::minmax(spans, {}, &Span::low);
  spans = {side == Side::left ? left : right};
}

SpatialIndex index_obstacles(const content::Map& map) {
  std::vector<Aabb> bounds;
  bounds.reserve(map.obstacles.size());
  for (const content::Obstacle& obstacle : map.obstacles) {
    bounds.push_back(bounds_of(obstacle.polygon));
  }
  return SpatialIndex(bounds);
}

Sections sections_of(const content::Map& map, const content::Path& path) {
  const SpatialIndex obstacles = index_obstacles(map);
  std::vector<Section> sections{path.centre.front()};
  for (std::size_t i = 1; i < path.centre.size() + (path.loop ? 1 : 0); ++i) {
    const Section last = sections.back();
    const bool closing = i == path.centre.size();
    const Section& next = path.centre[closing ? 0 : i];
    const double step_m = (closing ? path.length_m : next.distance_m) - last.distance_m;
    const bool too_near = step_m < std::min(least_step_m, path.length_m / least_sections) &&
                          std::abs(cross(last.tangent, next.tangent)) < most_turn_rad;
    if (too_near && closing && sections.size() > 1) sections.pop_back();
    if (too_near) continue;

    const Aabb road = merge(bounds_of(across(last)), bounds_of(across(next)));
    const bool obstructed = obstacles.any_in(road, [](std::size_t) { return true; });
    const double longest_m =
        std::min(obstructed ? step_near_obstacles_m : infinity, path.length_m / least_sections);
    const double pieces = std::ceil(step_m / longest_m);
    for (double piece = 1; piece < pieces; ++piece) {
      sections.push_back(path.at(last.distance_m + step_m * piece / pieces));
    }
    if (!closing) sections.push_back(next);
  }
  return {std::move(sections), path.loop};
}

std::vector<Advice> advice_for(const content::Map& map, const course::RoutePath& route,
                               const Sections& sections, const content::Tyres& tyres) {
  std::vector<Advice> advice(sections.size());
  for (std::size_t i = 0; i < sections.size(); ++i) {
    advice[i].side = route.sides[route.point_at(sections[i].distance_m)];
    if (!map.surfaces.empty())
      advice[i].poor_ground = poor_ground_on(map.terrain, sections[i], tyres);
  }
  add_hints(route.path, sections, tyres, advice);
  return advice;
}

std::vector<Span> corridor_of(const content::Map& map, const Sections& sections,
                              std::span<const Advice> advice, double radius_m) {
  std::vector<std::vector<Span>> openings(sections.size());
  for (std::size_t i = 0; i < sections.size(); ++i) {
    const Span road = road_on(sections, i, advice[i].beyond_road, radius_m);
    openings[i] = openings_in(map.terrain, sections[i], road, advice[i], radius_m);
  }
  return best_chain(openings);
}

std::vector<Span> pinned(std::vector<Span> corridor, std::span<const Advice> advice) {
  for (std::size_t i = 0; i < corridor.size(); ++i) {
    if (!advice[i].offset_m) continue;
    Span& span = corridor[i];
    const double offset_m = std::min(std::max(*advice[i].offset_m, span.low), span.high);
    span = {std::max(span.low, offset_m - pinned_m), std::min(span.high, offset_m + pinned_m)};
  }
  return corridor;
}

}  // namespace wreckon::nav::racing
