#include "wreckon/ai/road.hpp"

// Which way to go at a junction, and when to turn round.
namespace wreckon::ai::road {
namespace {

constexpr double most_stray_chance = 0.3;
/// A metre across country counts as this many by road.
constexpr double cross_country_cost = 4;
/// Of two ways that keep the same lead, the one that ends farther off is better by this much a
/// metre.
constexpr double worth_of_distance = 0.25;

double cost_m(const nav::RoadDistance& way) {
  return way.driven_m + cross_country_cost * way.missed_m;
}

/// The lead that a driver would have at the far end of `exit`, over a threat that knows the roads.
double safety_m(const nav::RoadGraph& graph, const nav::Leg& exit, const nav::RoadPlace& threat) {
  const nav::RoadPlace end{exit, graph.length_m(exit)};
  const double threat_m = std::min(cost_m(graph.distance_by_road(threat, end)),
                                   cost_m(graph.distance_by_road(graph.reversed(threat), end)));
  return threat_m - end.along_m +
         worth_of_distance * distance(graph.end_of(exit), graph.at(threat).position);
}

template <class Score>
nav::Leg best_of(std::span<const nav::Leg> exits, Score score) {
  std::vector<double> scores(exits.size());
  std::ranges::transform(exits, scores.begin(), score);
  return exits[std::ranges::max_element(scores) - scores.begin()];
}

/// The drive to the next place where there is a choice of ways, if that is within `limit_m`.
double to_next_branch_m(const nav::RoadGraph& graph, const nav::RoadPlace& from, double limit_m) {
  double driven_m = graph.length_m(from.leg) - from.along_m;
  for (auto exits = graph.exits_after(from.leg); exits.size() == 1 && driven_m < limit_m;
       exits = graph.exits_after(exits.front())) {
    driven_m += graph.length_m(exits.front());
  }
  return driven_m;
}

/// Running past a threat beats turning round in front of it.
bool should_turn_from(const nav::RoadGraph& graph, const nav::RoadPlace& here,
                      const nav::RoadPlace& threat) {
  constexpr double room_to_turn_m = 110;
  constexpr double in_the_way_m = 300;
  const double ahead_m = cost_m(graph.distance_by_road(here, threat));
  const nav::RoadPlace back = graph.reversed(here);
  return ahead_m > room_to_turn_m && ahead_m < in_the_way_m && !graph.dead_end(back.leg) &&
         ahead_m < to_next_branch_m(graph, here, in_the_way_m) + room_to_turn_m / 2 &&
         ahead_m < cost_m(graph.distance_by_road(back, threat));
}

}  // namespace

double stray_chance_of(std::uint64_t seed, CarId car) {
  return Dice(seed, 0, car, "stray").uniform(0, most_stray_chance);
}

nav::Leg choose_branch(const nav::RoadGraph& graph, std::span<const nav::Leg> exits, const Aim& aim,
                       Dice& dice) {
  std::vector<nav::Leg> through(exits.begin(), exits.end());
  std::erase_if(through, [&](const nav::Leg& exit) { return graph.dead_end(exit); });
  const std::span<const nav::Leg> open = through.empty() ? exits : through;

  if (aim.kind == Aim::Kind::roam || dice.chance(aim.stray_chance)) {
    return open[dice.below(open.size())];
  }
  if (aim.kind == Aim::Kind::away) {
    return best_of(open, [&](const nav::Leg& exit) { return safety_m(graph, exit, aim.place); });
  }
  return best_of(exits, [&](const nav::Leg& exit) {
    return -cost_m(graph.distance_by_road({exit}, aim.place));
  });
}

void rethink(const nav::RoadGraph& graph, Journey& journey, const sim::SeenCar& car,
             const Aim& aim) {
  if (aim.kind == Aim::Kind::roam) {
    journey.cut_off = false;
    return;
  }
  constexpr double committed_share = 0.55;
  const double committed_m = journey.along_m + committed_share * horizon_m(car.speed());
  while (journey.legs.size() > 1 &&
         length_m(graph, journey) - graph.length_m(journey.legs.back()) > committed_m) {
    journey.legs.pop_back();
  }

  const nav::RoadPlace here = place_at(graph, journey, journey.along_m);
  const nav::RoadPlace back = graph.reversed(here);
  if (aim.kind == Aim::Kind::away) {
    if (should_turn_from(graph, here, aim.place)) journey = journey_from(back);
    journey.cut_off = false;
    return;
  }

  // A car that has yet to turn round can undo that choice for nothing.
  const bool facing_back = dot(graph.at(here).tangent, direction(car.motion.pose.heading)) < 0;
  const nav::RoadDistance onward = graph.distance_by_road(here, aim.place);
  const nav::RoadDistance turned = graph.distance_by_road(back, aim.place);
  if (cost_m(turned) + (facing_back ? 0 : nav::turning_round_m) < cost_m(onward)) {
    journey = journey_from(back);
  }
  constexpr double as_near_m = 60;
  const double missed_m = std::min(onward.missed_m, turned.missed_m);
  journey.cut_off =
      missed_m > 0 && distance(car.position(), graph.at(aim.place).position) < missed_m + as_near_m;
}

void plan_ahead(const nav::RoadGraph& graph, Journey& journey, const sim::SeenCar& car,
                const Aim& aim, Dice dice) {
  extend(graph, journey, horizon_m(car.speed()), [&](std::span<const nav::Leg> exits) {
    // Beyond its goal, a driver does not plan to come round to it again.
    const bool beyond = aim.kind == Aim::Kind::toward && passes(graph, journey, aim.place);
    return choose_branch(graph, exits, beyond ? Aim{} : aim, dice);
  });
}

}  // namespace wreckon::ai::road
