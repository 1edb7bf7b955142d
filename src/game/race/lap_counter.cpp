#include "lap_counter.hpp"

#include "short_cuts.hpp"
#include "wreckon/nav/course.hpp"
#include "wreckon/nav/road_graph.hpp"

namespace wreckon::game::race {
namespace {

/// A car is told that it has missed a checkpoint once it is this far past, and a road's width more.
constexpr double missed_by_m = 6;
/// It is told that it goes the wrong way from this speed.
constexpr double wrong_way_speed = 3;

int count_of_checkpoints(const nav::Course& course) {
  return static_cast<int>(course.checkpoints().size());
}

const nav::Checkpoint& next_of(const nav::Course& course, const Odometer& odometer) {
  return course.checkpoints()[next_checkpoint(odometer, count_of_checkpoints(course))];
}

/// Where the next checkpoint is, in laps from the line.
double next_laps(const nav::Course& course, const Odometer& odometer) {
  return std::floor(1.0 * odometer.checkpoints / count_of_checkpoints(course)) +
         next_of(course, odometer).distance_m / course.graph().length_m;
}

/// `point`, moved to the repetition of the map in which the file gives `near`.
Vec2 as_drawn(const content::Map& map, Vec2 point, Vec2 near) {
  return point - map.terrain.shift_toward(near, point);
}

/// Puts a car that is at `point` at this place, within half a lap of where it was.
void move_to(const MatchContext& context, const sim::Car& car, const nav::CoursePlace& place,
             Vec2 point, Odometer& odometer, ai::Competitor& competitor) {
  const nav::CourseGraph& graph = context.atlas.course().graph();
  competitor.on_course = place;
  competitor.distance_m = graph.distance_m(place);
  if (!graph.loop && competitor.distance_m > graph.length_m - 1) {
    const content::PathPoint road = graph.at(place);
    competitor.distance_m += std::max(0.0, dot(point - road.position, road.tangent));
  }
  odometer.laps +=
      graph.ahead_m(odometer.laps * graph.length_m, competitor.distance_m) / graph.length_m;
  if (std::ranges::count(competitor.route, place.link) > 0) return;
  competitor.route =
      context.atlas.course().quickest_route(car.chassis, car.tyres, {&place.link, 1});
}

/// One car through one turn.
class Follower {
 public:
  Follower(const MatchContext& context, const sim::Car& car, Odometer& odometer,
           ai::Competitor& competitor)
      : table_(context),
        course_(context.atlas.course()),
        graph_(course_.graph()),
        car_(car),
        odometer_(odometer),
        competitor_(competitor) {}

  LapProgress follow(const sim::Track& track) && {
    const Vec2 shift = table_.map().terrain.shift_toward(graph_.at(competitor_.on_course).position,
                                                         track.start.position);
    // Between walls, a car's place is needed only twice a turn.
    const std::size_t stride = table_.map().paths.size() == 1 && table_.map().paths.front().walls
                                   ? sim::slices_per_turn / 2
                                   : 1;
    Vec2 from = track.start.position - shift;
    double moved_m = 0;
    for (std::size_t slice = 0; slice < track.poses.size(); ++slice) {
      const Segment move{from, track.poses[slice].position - shift};
      from = move.b;
      moved_m += distance(move.a, move.b);
      t_ = (slice + 1) * sim::slice_s;
      const bool at_line = pass_checkpoints(move);
      if ((slice + 1) % stride != 0) continue;
      watch(move, track.poses[slice].heading, std::exchange(moved_m, 0), stride * sim::slice_s,
            at_line);
    }
    return std::move(passing_);
  }

 private:
  bool has_a_checkpoint_left() const {
    return graph_.loop || odometer_.checkpoints < count_of_checkpoints(course_);
  }

  /// True if one of them was the finish line.
  bool pass_checkpoints(const Segment& move) {
    for (double earliest = 0; has_a_checkpoint_left();) {
      const nav::Checkpoint& next = next_of(course_, odometer_);
      double when = infinity;
      for (const nav::Gate& gate : next.gates) {
        if (const auto share = gate.crossed_by(move); share >= earliest)
          when = std::min(when, *share);
      }
      if (std::isinf(when)) break;
      earliest = when;
      if (graph_.loop) odometer_.laps -= std::round(odometer_.laps - next_laps(course_, odometer_));
      odometer_.missed = false;
      ++odometer_.checkpoints;
      if (&next != &course_.checkpoints().back()) continue;
      passing_.line_t = t_ - (1 - when) * sim::slice_s;
      return true;
    }
    return false;
  }

  void watch(const Segment& move, double heading, double moved_m, double seconds, bool at_line) {
    const nav::CourseFix fix =
        course_.follow(competitor_.on_course, competitor_.route, move.b, moved_m);
    const bool off_road = fix.off_road_m > table_.catalogue().chassis[car_.chassis].width_m / 2;
    if (off_road && table_.atlas.roads().is_open_at(move.b)) {
      // It is no part of the course, but may lead back to it.
      odometer_.excursion.reset();
      return;
    }
    const double laps_before = odometer_.laps;
    move_to(table_, car_, fix.place, move.b, odometer_, competitor_);
    if (!has_a_checkpoint_left() && !at_line) return;
    if (has_a_checkpoint_left()) look_for_a_miss();
    look_for_the_wrong_way(move, heading, off_road);

    if (off_road && !odometer_.excursion) odometer_.excursion = {.from_laps = laps_before};
    if (!odometer_.excursion) return;
    Excursion& excursion = *odometer_.excursion;
    excursion.driven_m += moved_m;
    excursion.seconds += seconds;
    excursion.top_speed = std::max(excursion.top_speed, moved_m / seconds);
    if (off_road && !at_line) return;
    // A car that has missed a checkpoint has to go back, and so has gained nothing.
    const double penalty_s =
        odometer_.missed ? 0
                         : penalty_for(table_, car_, competitor_.route, excursion, odometer_.laps);
    if (penalty_s > 0) tell({.type = sim::EventType::penalty, .seconds = penalty_s});
    odometer_.excursion.reset();
  }

  void look_for_a_miss() {
    const nav::Checkpoint& next = next_of(course_, odometer_);
    double past_laps = odometer_.laps - next_laps(course_, odometer_);
    // From half a lap on, it is quicker to go round again than to go back.
    if (graph_.loop && (past_laps > 0.5 || past_laps < -1 - missed_by_m / graph_.length_m)) {
      const double lap = std::copysign(1.0, past_laps);
      odometer_.laps -= lap;
      past_laps -= lap;
      odometer_.excursion.reset();
    }
    if (past_laps < 0) odometer_.missed = false;
    // Inside a sharp corner, a car's place runs ahead of the car.
    const nav::Link& link = graph_.links[competitor_.on_course.link];
    const content::PathPoint road = graph_.at(competitor_.on_course);
    const double margin_m =
        (missed_by_m + road.left_m + road.right_m) * link.span_m / link.piece.length_m;
    if (odometer_.missed ||
        past_laps * graph_.length_m < next.last_gate_m - next.distance_m + margin_m)
      return;
    odometer_.missed = true;
    tell({.type = sim::EventType::missed,
          .at = next.gates.front().centre,
          .number = next_checkpoint(odometer_, count_of_checkpoints(course_))});
  }

  void look_for_the_wrong_way(const Segment& move, double heading, bool off_road) {
    // A road that runs across the course may be driven either way.
    constexpr double least_gain_share = 0.25;
    const nav::Link& link = graph_.links[competitor_.on_course.link];
    const Vec2 onward = graph_.at(competitor_.on_course).tangent;
    const double speed = dot(move.b - move.a, onward) / sim::slice_s;
    if (speed > wrong_way_speed) odometer_.wrong_way = false;
    if (odometer_.wrong_way || odometer_.missed || off_road || speed > -wrong_way_speed ||
        link.span_m < least_gain_share * link.piece.length_m)
      return;
    // Backing out of trouble is not going the wrong way, and nor is swinging round a sharp
    // junction.
    constexpr double against_cosine = -0.8;
    if (dot(direction(heading), onward) > against_cosine) return;
    odometer_.wrong_way = true;
    tell({.type = sim::EventType::wrong_way, .at = move.b});
  }

  void tell(sim::Event event) {
    event.t = t_;
    event.car = car_.id;
    if (event.at) *event.at += table_.map().terrain.shift_toward(*event.at, car_.position());
    passing_.events.push_back(std::move(event));
  }

  const MatchContext& table_;
  const nav::Course& course_;
  const nav::CourseGraph& graph_;
  const sim::Car& car_;
  Odometer& odometer_;
  ai::Competitor& competitor_;
  double t_ = 0;
  LapProgress passing_;
};

}  // namespace

double laps_that_count(const nav::Course& course, const Odometer& odometer) {
  return odometer.missed ? 2 * next_laps(course, odometer) - odometer.laps : odometer.laps;
}

LapProgress follow(const MatchContext& context, const sim::Car& car, const sim::Track& track,
                   Odometer& odometer, ai::Competitor& competitor) {
  return Follower(context, car, odometer, competitor).follow(track);
}

void find_car(const MatchContext& context, const sim::Car& car, double limit_laps,
              Odometer& odometer, ai::Competitor& competitor) {
  const nav::Course& course = context.atlas.course();
  const nav::CourseGraph& graph = course.graph();
  const double expected_m = graph.wrapped(odometer.laps * graph.length_m);
  const Vec2 point = as_drawn(context.map(), car.position(),
                              graph.at(graph.place_on(graph.main_route(), expected_m)).position);
  odometer = {.laps = odometer.laps};
  competitor.route.clear();
  move_to(context, car, course.locate(point, expected_m, direction(car.motion.pose.heading)).place,
          point, odometer, competitor);

  // A car that stands on a gate may be on either side of it.
  constexpr double on_the_gate_m = 0.25;
  const double laps = std::min(odometer.laps, limit_laps) + on_the_gate_m / graph.length_m;
  const double whole_laps = graph.loop ? std::floor(laps) : 0;
  const auto passed = std::ranges::upper_bound(
      course.checkpoints(), (laps - whole_laps) * graph.length_m, {}, &nav::Checkpoint::distance_m);
  odometer.checkpoints = static_cast<int>(whole_laps) * count_of_checkpoints(course) +
                         static_cast<int>(passed - course.checkpoints().begin());
}

}  // namespace wreckon::game::race
