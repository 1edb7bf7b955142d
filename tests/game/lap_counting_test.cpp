// Cars are carried along lines here, not driven, so that thousands of laps take no time.
#include <fmt/format.h>

#include "game/state.hpp"
#include "support/catch.hpp"
#include "support/networks.hpp"
#include "support/racing.hpp"
#include "wreckon/nav/course.hpp"

using namespace wreckon;

namespace {

class CarriedCar {
 public:
  CarriedCar(const nav::AtlasPtr& atlas, int laps) : match_(create(atlas, laps)) {
    trace.push_back(car().position());
  }

  void go_to(Vec2 point) {
    constexpr double step_m = 2;
    const Vec2 from = trace.back();
    const int steps = static_cast<int>(std::ceil(distance(from, point) / step_m));
    for (int step = 1; step <= steps; ++step) {
      trace.push_back(lerp(from, point, 1.0 * step / steps));
      if (trace.size() % sim::slices_per_turn == 1) play_turn();
    }
  }

  int count_of(sim::EventType type) const {
    return static_cast<int>(std::ranges::count(events, type, &sim::Event::type));
  }
  game::Standing standing() const { return match_.standing(1); }

  std::vector<Vec2> trace;
  std::size_t played = 0;  ///< points of the trace
  std::vector<sim::Event> events;

 private:
  static game::Match create(const nav::AtlasPtr& atlas, int laps) {
    game::Setup setup = test::unarmed_race({"ace"});
    setup.laps = laps;
    return game::Match::create(atlas, setup, 1);
  }

  sim::Car& car() { return match_.state().world.cars.front(); }

  void play_turn() {
    sim::Outcome outcome{{{.car = 1, .start = car().motion.pose}}};
    for (Pose& pose : outcome.tracks.front().poses) {
      ++played;
      car().motion.pose = pose = {trace[played], heading_of(trace[played] - trace[played - 1])};
    }
    std::get<game::Race>(match_.state().mode)
        .settle(match_.state().context(*match_.atlas()), outcome);
    ++match_.state().turn;
    events.insert(events.end(), outcome.events.begin(), outcome.events.end());
  }

  game::Match match_;
};

bool is_on_the_road(const content::Map& map, const Segment& line) {
  const int steps = static_cast<int>(std::ceil(distance(line.a, line.b))) + 1;
  for (int step = 0; step <= steps; ++step) {
    const auto holds = [&](const content::Path& path) {
      const Vec2 point = lerp(line.a, line.b, 1.0 * step / steps);
      return !path.closed &&
             std::abs(path.locate(point).offset_m) < path.centre.front().left_m - 0.3;
    };
    if (std::ranges::none_of(map.paths, holds)) return false;
  }
  return true;
}

/// Points that weave from edge to edge along random branches, from `from` on, for `distance_m`.
std::vector<Vec2> random_drive(const nav::CourseGraph& graph, nav::CoursePlace from,
                               double distance_m, Dice& dice) {
  std::vector<Vec2> points;
  while (distance_m > 0) {
    const nav::Link& link = graph.links[from.link];
    distance_m -= link.start_m + link.span_m - link.distance_at(from.along_m);
    for (double along_m = from.along_m; along_m < link.piece.length_m; along_m += 4) {
      const content::PathPoint road = link.piece.at(along_m);
      points.push_back(road.beside(dice.uniform(-1, 1) * (road.left_m - 1)));
    }
    const std::vector<nav::LinkId>& exits = graph.nodes[link.to].exits;
    if (exits.empty()) {
      const content::PathPoint end = link.piece.at(link.piece.length_m);
      points.insert(points.end(), {end.position, end.position + end.tangent * 40});
      break;
    }
    from = {exits[dice.below(exits.size())], 0};
  }
  return points;
}

/// How often the trace has crossed a gate of each checkpoint in turn, from `next` on.
int checkpoints_crossed(const nav::Course& course, std::span<const Vec2> trace, std::size_t next) {
  int crossed = 0;
  for (std::size_t i = 1; i < trace.size();) {
    const auto is_crossed = [&](const nav::Gate& gate) {
      const Vec2 onward = course.graph().at(gate.place).tangent;
      const double before = dot(trace[i - 1] - gate.centre, onward);
      const double after = dot(trace[i] - gate.centre, onward);
      return before <= 0 && after >= 0 &&
             distance(gate.line, lerp(trace[i - 1], trace[i], before / (before - after))) < 1e-6;
    };
    if (std::ranges::any_of(
            course.checkpoints()[(next + crossed) % course.checkpoints().size()].gates,
            is_crossed)) {
      ++crossed;
    } else {
      ++i;
    }
  }
  return crossed;
}

}  // namespace

TEST_CASE("a car that keeps to open roads always gets its laps, and no complaint") {
  for (std::uint64_t seed = 1; seed <= 150; ++seed) {
    CAPTURE(seed);
    const nav::AtlasPtr atlas = test::atlas_from(test::random_network(seed).text);
    const nav::Course& course = atlas->course();
    const int laps = course.graph().loop ? 3 : 1;
    CarriedCar car(atlas, laps);
    Dice dice(seed);
    const std::vector<Vec2> points =
        random_drive(course.graph(), course.locate(car.trace[0], 0, {}).place,
                     (laps + 0.2) * course.graph().length_m, dice);
    for (std::size_t i = 0; i < points.size(); ++i) {
      // It cuts across junctions and corners as far as the tarmac allows.
      std::size_t far = std::min(i + dice.below(24), points.size() - 1);
      while (far > i && !is_on_the_road(atlas->map(), {car.trace.back(), points[far]})) --far;
      car.go_to(points[i = far]);
    }
    CHECK(car.standing().laps_done == laps);
    CHECK(car.count_of(sim::EventType::missed) == 0);
  }
}

TEST_CASE("no way of driving gets a lap without passing every checkpoint in order") {
  int laps_given = 0;
  int laps_withheld = 0;
  for (std::uint64_t seed = 1; seed <= 100; ++seed) {
    CAPTURE(seed);
    const nav::AtlasPtr atlas = test::atlas_from(test::random_network(seed).text);
    const nav::Course& course = atlas->course();
    const int laps = course.graph().loop ? 3 : 1;
    CarriedCar car(atlas, laps);
    const int first = *car.standing().next_checkpoint;
    Dice dice(seed);
    const std::vector<Vec2> points =
        random_drive(course.graph(), course.locate(car.trace[0], 0, {}).place,
                     (laps + 0.2) * course.graph().length_m, dice);
    const double wildness = square(dice.uniform()) / 50;
    for (std::size_t i = 0; i < points.size(); ++i) {
      if (dice.chance(wildness)) car.go_to(points[dice.below(points.size())]);
      if (dice.chance(wildness)) i = std::min(i + dice.below(120), points.size() - 1);
      car.go_to(points[i]);
    }
    const auto count = static_cast<int>(course.checkpoints().size());
    // A loop's grid is behind the line, which ends no lap the first time.
    const int before = course.graph().loop && first > count / 2 ? first - count : first;
    const int earned =
        (before + checkpoints_crossed(course, std::span(car.trace).first(car.played + 1), first)) /
        count;
    CHECK(car.standing().laps_done <= earned);
    laps_given += *car.standing().laps_done;
    laps_withheld += laps - *car.standing().laps_done;
  }
  CHECK(laps_given > 50);
  CHECK(laps_withheld > 50);
}

TEST_CASE("a lap counts by the link road, and with the line crossed in the pit lane") {
  CarriedCar car(test::atlas_named("tests/game/courses/side-road.json"), 2);
  for (const Vec2 point : std::vector<Vec2>{{130, 0},
                                            {200, 60},
                                            {200, 120},
                                            {-200, 120},
                                            {-200, 0},
                                            {-120, 0},
                                            {-80, -22},
                                            {80, -22}})
    car.go_to(point);
  CHECK(car.standing().laps_done == 1);
  CHECK(car.events.size() == 1);
}

TEST_CASE("a closed road is no way round") {
  const auto with = [](const std::string& keys) {
    CarriedCar car(test::atlas_from(R"({"format": 1, "paths": {
        "main": {"loop": true, "walls": true, "width": 14, "waypoints": [[0, 0], [200, 0], [200, 120], [-200, 120], [-200, 0]]},
        "link": {"walls": true, "waypoints": [[160, 0], [200, 40]])" +
                                    keys),
                   2);
    for (const Vec2 point :
         std::vector<Vec2>{{160, 0}, {200, 40}, {200, 120}, {-200, 120}, {-200, 0}, {60, 0}})
      car.go_to(point);
    return std::pair(*car.standing().laps_done, car.count_of(sim::EventType::missed));
  };
  CHECK(with("}}}") == std::pair(1, 0));
  CHECK(with(R"(, "closed": true}}})") == std::pair(0, 1));
  CHECK(with(R"(}}, "checkpoints": [[200, 12]]})") == std::pair(0, 1));
  CHECK(with(R"(}}, "checkpoints": [[180, 20], [0, 120]]})") == std::pair(1, 0));
}

TEST_CASE("an arc outside the hairpins earns no lap, and the driver is told at once") {
  CarriedCar car(test::atlas_named("tests/game/courses/switchbacks.json"), 2);
  for (const Vec2 point : std::vector<Vec2>{{150, 0}, {185, 20}, {190, 90}}) car.go_to(point);
  CHECK(car.count_of(sim::EventType::missed) == 1);
  for (const Vec2 point :
       std::vector<Vec2>{{180, 170}, {100, 200}, {-400, 200}, {-400, 0}, {60, 0}})
    car.go_to(point);
  CHECK(car.standing().laps_done == 0);
}

TEST_CASE("a car is told once that it goes the wrong way, each time that it turns to") {
  CarriedCar car(test::atlas_named("oval"), 2);
  for (const double x : {100, -100, 100, -50}) car.go_to({x, -60});
  CHECK(car.count_of(sim::EventType::wrong_way) == 2);
  CHECK(car.standing().laps_done == 0);
}

TEST_CASE("side streets do not shrink a town's circuit to one block") {
  std::string streets;
  for (int i = 1; i < 8; ++i) {
    streets += fmt::format(R"(, "x{0}": {{"waypoints": [[{0}, 0], [{0}, 640]]}})"
                           R"(, "y{0}": {{"waypoints": [[0, {0}], [640, {0}]]}})",
                           80 * i);
  }
  const nav::AtlasPtr atlas =
      test::atlas_from(R"({"format": 1, "mode": "race", "paths": {"ring": {"loop": true,
      "waypoints": [[40, 0], [640, 0], [640, 640], [0, 640], [0, 0]]})" +
                       streets + "}}");
  const nav::CourseGraph& graph = atlas->course().graph();
  double shortest_m = 0;
  for (const nav::LinkId link :
       graph.best_route({}, [&](nav::LinkId id) { return graph.links[id].piece.length_m; }))
    shortest_m += graph.links[link].piece.length_m;
  CHECK(shortest_m > 0.4 * graph.length_m);
  CHECK(graph.branches > 20);
  CHECK(test::run_race(atlas, test::unarmed_race({"ace", "rookie", "regular"}), 1).finished == 3);
}
