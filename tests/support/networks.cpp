#include "networks.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "game/state.hpp"
#include "racing.hpp"
#include "wreckon/content/load.hpp"
#include "wreckon/nav/course.hpp"

namespace wreckon::test {
namespace {

struct DrawnRoad {
  std::vector<Vec2> points;
  double width_m = 0;
  std::string keys;
  // The part of the main road that it goes round.
  double from_m = 0;
  double to_m = 0;
};

std::string as_json(const DrawnRoad& road, std::string_view name) {
  std::vector<std::string> points;
  points.reserve(road.points.size());
  for (const Vec2 point : road.points)
    points.push_back(fmt::format("[{:.1f}, {:.1f}]", point.x, point.y));
  return fmt::format(R"("{}": {{{}"width": {:.1f}, "waypoints": [{}]}})", name, road.keys,
                     road.width_m, fmt::join(points, ", "));
}

content::Path traced(const DrawnRoad& road) {
  return content::read_map(
             fmt::format(R"({{"format": 1, "paths": {{{}}}}})", as_json(road, "road")), "road.json")
      ->paths.front();
}

class NetworkDrawer {
 public:
  explicit NetworkDrawer(std::uint64_t seed)
      : dice_(seed), stage_(dice_.chance(0.3)), walls_(dice_.chance(0.75)) {}

  Network draw() {
    draw_main();
    for (std::size_t left = 1 + dice_.below(4); left > 0; --left) draw_side_road();
    if (dice_.chance(0.3)) add_island();
    for (std::size_t i = 1; i < roads_.size(); ++i) close_something_at(i);
    const bool cut_off = walls_ && dice_.chance(0.05) && block_where_no_road_leads_round();

    std::vector<std::string> paths;
    paths.reserve(roads_.size());
    for (std::size_t i = 0; i < roads_.size(); ++i)
      paths.push_back(as_json(roads_[i], fmt::format("road{}", i)));
    return {
        fmt::format(
            R"({{"format": 1, "circuit": "road0", "ground": "{}", "paths": {{{}}}, "obstacles": [{}]}})",
            dice_.chance(0.5) ? "grass" : "tarmac", fmt::join(paths, ",\n"),
            fmt::join(obstacles_, ", ")),
        !cut_off};
  }

 private:
  std::string road_keys() {
    return fmt::format(R"("walls": {}, "smooth": {}, )", walls_, dice_.chance(0.4));
  }

  void draw_main() {
    const std::size_t corners = 5 + dice_.below(5);
    const double radius_m = dice_.uniform(150, 330);
    const double sweep = (dice_.chance(0.5) ? 1 : -1) * (stage_ ? 1.5 : 2) * pi;
    DrawnRoad main{.width_m = dice_.uniform(9, 18),
                   .keys = road_keys() + (stage_ ? "" : R"("loop": true, )")};
    for (std::size_t i = 0; i < corners; ++i)
      main.points.push_back(direction(sweep * (i + dice_.uniform(-0.2, 0.2)) / corners) * radius_m *
                            dice_.uniform(0.7, 1));
    main_ = traced(main);
    roads_.push_back(main);
    lines_.push_back(main_);
  }

  void draw_side_road() {
    const double span_m = dice_.uniform(90, 0.3 * main_.length_m + 30);
    const double from_m = stage_              ? dice_.uniform(80, main_.length_m - span_m)
                          : dice_.chance(0.1) ? 0
                                              : dice_.uniform(0, main_.length_m);
    DrawnRoad road{.width_m = dice_.uniform(7, 14),
                   .keys = road_keys(),
                   .from_m = from_m,
                   .to_m = from_m + span_m};
    if (dice_.chance(0.2)) road.keys += R"("surface": "dirt", )";
    const content::PathPoint from = main_.at(road.from_m);
    const content::PathPoint to = main_.at(road.to_m);
    const double out_m = (dice_.chance(0.5) ? 1 : -1) * dice_.uniform(22, 70);
    road.points = {from.position};
    if (dice_.chance(0.7)) {
      const double ramp = dice_.uniform(0.15, 0.35);
      for (const double share : {ramp, 0.5, 1 - ramp})
        road.points.push_back(main_.at(from_m + share * span_m).beside(out_m));
    }
    road.points.push_back(to.position);
    if (dice_.chance(0.3)) std::ranges::reverse(road.points);
    const content::Path line = traced(road);
    if (!is_a_road_of_its_own(line)) return;
    roads_.push_back(road);
    lines_.push_back(line);
  }

  /// Roads may cross, but none runs along another, or folds back on itself.
  bool is_a_road_of_its_own(const content::Path& line) const {
    double shared_m = 0;
    for (double at_m = 0; at_m < line.length_m; at_m += 2) {
      shared_m += roads_near(line.at(at_m).position, 9) > 0 ? 2 : 0;
      if (dot(line.at(at_m).tangent, line.at(at_m + 20).tangent) < -0.3) return false;
    }
    return shared_m < 0.6 * line.length_m;
  }

  std::ptrdiff_t roads_near(Vec2 point, double margin_m) const {
    return std::ranges::count_if(lines_, [&](const content::Path& line) {
      return std::abs(line.locate(point).offset_m) < line.centre.front().left_m + margin_m;
    });
  }

  /// On one road alone, and not on the grid.
  bool is_clear(const content::PathPoint& point) const {
    const double along_m = main_.locate(point.position).distance_m;
    const bool near_the_line = along_m < 90 || along_m > main_.length_m - 90;
    return roads_near(point.position, 2 * point.left_m + 4) == 1 && !near_the_line;
  }

  void add_island() {
    const content::PathPoint point = main_.at(dice_.uniform(0, main_.length_m));
    const Vec2 centre = point.beside(dice_.uniform(-0.5, 0.5));
    if (is_clear(point) && point.left_m > 6)
      obstacles_.push_back(fmt::format(R"({{"circle": [{:.1f}, {:.1f}, {:.1f}]}})", centre.x,
                                       centre.y, point.left_m - 4.5));
  }

  bool block(const content::PathPoint& point) {
    if (!is_clear(point)) return false;
    std::vector<std::string> corners;
    for (const Vec2 corner : Box{point.position, point.tangent, 1.5, point.left_m + 2}.corners())
      corners.push_back(fmt::format("[{:.1f}, {:.1f}]", corner.x, corner.y));
    obstacles_.push_back(fmt::format(R"({{"polygon": [{}]}})", fmt::join(corners, ", ")));
    return true;
  }

  bool goes_round(const DrawnRoad& road, double at_m) const {
    return std::fmod(at_m - road.from_m + main_.length_m, main_.length_m) < road.to_m - road.from_m;
  }

  /// The side road, or once in a map the main road beside it. Either way, a way is left.
  void close_something_at(std::size_t i) {
    DrawnRoad& road = roads_[i];
    const double roll = dice_.uniform();
    if (roll < 0.1) {
      road.keys += R"("closed": true, )";
    } else if (roll < 0.25) {
      block(lines_[i].at(lines_[i].length_m / 2));
    } else if (roll < 0.55 && !main_blocked_) {
      main_blocked_ = block(main_.at((road.from_m + road.to_m) / 2));
    }
  }

  bool block_where_no_road_leads_round() {
    const double at_m = dice_.uniform(0, main_.length_m);
    return std::ranges::none_of(roads_,
                                [&](const DrawnRoad& road) { return goes_round(road, at_m); }) &&
           block(main_.at(at_m));
  }

  Dice dice_;
  bool stage_;
  bool walls_;
  bool main_blocked_ = false;
  content::Path main_;
  std::vector<DrawnRoad> roads_;
  std::vector<content::Path> lines_;
  std::vector<std::string> obstacles_;
};

}  // namespace

Network random_network(std::uint64_t seed) { return NetworkDrawer(seed).draw(); }

double lone_race_s(const nav::AtlasPtr& atlas, const std::string& chassis,
                   const nav::CourseRoute* route) {
  game::Setup setup = unarmed_race({"ace"});
  setup.chassis = {chassis};
  setup.laps = 2;
  game::Match match = game::Match::create(atlas, setup, 1);
  while (match.phase() == game::Phase::running) {
    ai::Competitor& own = std::get<game::Race>(match.state().mode).field.front();
    if (route != nullptr && std::ranges::count(*route, own.on_course.link) > 0) {
      own.route = *route;
      own.plan = {.chosen_turn = match.turn(), .chosen_on = own.on_course.link};
    }
    match.advance({});
  }
  const std::vector<double>& laps_s = match.tally(1).laps_s;
  return std::ssize(laps_s) == match.setup().laps ? laps_s.back() : infinity;
}

}  // namespace wreckon::test
