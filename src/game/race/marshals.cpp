#include "marshals.hpp"

#include "car_events.hpp"
#include "wreckon/ai/pilot.hpp"
#include "wreckon/nav/course.hpp"
#include "wreckon/nav/passage.hpp"
#include "wreckon/nav/road_graph.hpp"

namespace wreckon::game::race {
namespace {

/// A car that stays within this distance is at a standstill, even if it creeps.
constexpr double standstill_m = 15;
/// After this long, a car counts as stopped, and a runner as kept waiting.
constexpr int patience_turns = 8;
/// How much longer a runner waits for a car that stands, and for one that shunts to and fro.
constexpr int parked_turns = 8;
constexpr int shunting_turns = 50;
constexpr double blocking_range_m = 20;
constexpr double off_road_m = 1;

/// A free place beside the road, as near as may be to the competitor's.
std::optional<Pose> place_beside_road(const MatchContext& context, const sim::Car& towed,
                                      const ai::Competitor& competitor) {
  constexpr int places_tried = 200;
  const nav::CourseGraph& graph = context.atlas.course().graph();
  const content::Terrain& terrain = context.map().terrain;
  const content::Chassis& chassis = context.catalogue().chassis[towed.chassis];
  const double out_m = chassis.width_m / 2 + off_road_m;
  const double from_m = std::min(competitor.distance_m, graph.length_m);
  for (int tried = 0; tried < places_tried; ++tried) {
    const int lengths = tried % 2 == 0 ? -tried / 2 : tried / 2 + 1;
    const content::PathPoint road = graph.at(
        graph.place_on(competitor.route, from_m + lengths * (chassis.length_m + off_road_m)));
    for (const double offset_m : {road.left_m + out_m, -road.right_m - out_m}) {
      const Vec2 drawn = road.beside(offset_m);
      const Pose pose{drawn + terrain.shift_toward(drawn, towed.position()),
                      heading_of(road.tangent)};
      const Box body = sim::body_of(chassis, pose);
      const auto taken_by = [&](const sim::Car& car) {
        return overlaps(body, sim::body_of(context.catalogue(), car));
      };
      if (context.atlas.roads().off_road_m(drawn) > chassis.width_m / 2 && !terrain.blocks(body) &&
          std::ranges::none_of(context.world.cars, taken_by))
        return pose;
    }
  }
  return std::nullopt;
}

/// The place is behind the walls, so a runner is out of the race.
bool tow(const MatchContext& context, sim::Car& car, ai::Competitor& competitor,
         sim::Outcome& outcome) {
  const auto pose = place_beside_road(context, car, competitor);
  if (!pose) return false;
  move_car(car, *pose, "towed", outcome);
  competitor.blocks.clear();
  competitor.parked = true;
  if (car.active()) retire_car(car, "towed", outcome);
  return true;
}

/// Whether a runner waits behind the car, and the car itself waits for no other.
bool holds_up_the_race(const MatchContext& context, const sim::Car& car,
                       std::span<const Standstill> standstills,
                       std::span<const ai::Competitor> field) {
  constexpr double queueing_m = 25;
  bool holds_up = false;
  for (const sim::Car& other : context.world.cars) {
    if (&other == &car || distance(other.position(), car.position()) > queueing_m) continue;
    const ai::Competitor& competitor = field[other.id - 1];
    const double ahead_m =
        context.atlas.course().graph().ahead_m(field[car.id - 1].distance_m, competitor.distance_m);
    const bool ahead = ahead_m > 0;
    const bool crosses = std::abs(ahead_m) > 2 * queueing_m;
    // Traffic that moves in front of the car, or across its road, is what it waits for.
    const bool is_traffic = other.active() && standstills[other.id - 1].turns < patience_turns;
    if ((ahead && !competitor.blocks.empty()) || ((ahead || crosses) && is_traffic)) return false;
    holds_up =
        holds_up || (!ahead && other.active() && standstills[other.id - 1].turns >= patience_turns);
  }
  return holds_up;
}

bool is_due_for_towing(const Standstill& standstill) {
  return standstill.holding_up_turns >= (standstill.shunting ? shunting_turns : parked_turns);
}

/// Null if there is none.
sim::Car* nearest_wreck_on_the_road(const MatchContext& context, const sim::Car& runner,
                                    std::span<const ai::Competitor> field) {
  sim::Car* nearest = nullptr;
  double nearest_m = blocking_range_m;
  for (sim::Car& car : context.world.cars) {
    const double apart_m = distance(car.position(), runner.position());
    if (car.drivable() || field[car.id - 1].parked || apart_m >= nearest_m ||
        context.atlas.roads().off_road_m(car.position()) >= off_road_m)
      continue;
    nearest = &car;
    nearest_m = apart_m;
  }
  return nearest;
}

}  // namespace

void note_standstill(const sim::Car& car, Standstill& standstill) {
  ++standstill.turns;
  constexpr double reversing_speed = 0.1;
  standstill.shunting = standstill.shunting || ai::forward_speed(car.motion) < -reversing_speed;
  if (distance(standstill.at, car.position()) > standstill_m) standstill = {.at = car.position()};
}

void find_blockers(const MatchContext& context, std::span<const Standstill> standstills,
                   std::span<ai::Competitor> field) {
  constexpr int turns_between_looks = 3;
  constexpr double looked_at_m = 12;
  const auto has_stopped = [&](const sim::Car& car) {
    return !field[car.id - 1].parked &&
           (car.drivable() ? standstills[car.id - 1].turns >= patience_turns : car.speed() < 1);
  };
  std::vector<const sim::Car*> stopped;
  double widest_m = 0;
  for (const sim::Car& car : context.world.cars) {
    if (car.active())
      widest_m = std::max(widest_m, context.catalogue().chassis[car.chassis].width_m);
    if (has_stopped(car)) {
      stopped.push_back(&car);
    } else {
      field[car.id - 1].blocks.clear();
    }
  }
  if (context.turn % turns_between_looks != 0) return;

  const nav::CourseGraph& graph = context.atlas.course().graph();
  for (const sim::Car* car : stopped) {
    ai::Competitor& competitor = field[car->id - 1];
    const auto [own, along_m] = competitor.on_course;
    const Vec2 shift = context.map().terrain.shift_toward(graph.at(competitor.on_course).position,
                                                          car->position());
    std::vector<Box> bodies;
    for (const sim::Car* other : stopped) {
      if (distance(other->position(), car->position()) > looked_at_m) continue;
      bodies.push_back(sim::body_of(context.catalogue(), *other));
      bodies.back().centre -= shift;
    }
    competitor.blocks.clear();
    // The two sides of an island are two links.
    const nav::Link& link = graph.links[own];
    for (const nav::LinkId id :
         link.side == nav::Side::either ? std::vector{own} : graph.nodes[link.from].exits) {
      const nav::PathPiece near =
          link.piece.part(along_m - looked_at_m / 2, along_m + looked_at_m / 2);
      if (nav::is_blocked_by(bodies, context.map().terrain, near, widest_m, graph.links[id].side))
        competitor.blocks.push_back(id);
    }
  }
}

void clear_blockages(const MatchContext& context, std::span<Standstill> standstills,
                     std::span<ai::Competitor> field, sim::Outcome& outcome) {
  if (std::ranges::none_of(context.world.cars, &sim::Car::active)) return;
  const bool stage = !context.atlas.course().graph().loop;
  for (sim::Car& car : context.world.cars) {
    ai::Competitor& competitor = field[car.id - 1];
    if (!car.drivable() || competitor.parked) continue;
    Standstill& standstill = standstills[car.id - 1];
    const bool holds_up =
        !competitor.blocks.empty() && holds_up_the_race(context, car, standstills, field);
    standstill.holding_up_turns = holds_up ? standstill.holding_up_turns + 1 : 0;
    if (is_due_for_towing(standstill) || (stage && !car.active() && car.speed() < 1))
      tow(context, car, competitor, outcome);
  }
  for (const sim::Car& runner : context.world.cars) {
    const int stalled_turns = field[runner.id - 1].stalled_turns;
    if (!runner.active() || stalled_turns < patience_turns || stalled_turns % 2 != 0) continue;
    sim::Car* wreck = nearest_wreck_on_the_road(context, runner, field);
    if (wreck != nullptr && tow(context, *wreck, field[wreck->id - 1], outcome)) return;
  }
}

}  // namespace wreckon::game::race
