#include <fmt/core.h>

#include "board.hpp"
#include "fight/tune.hpp"
#include "maze.hpp"
#include "riders.hpp"

namespace wreckon::ai::trails {
namespace {

constexpr std::array<sim::Move, sim::flights_at_once> further_moves{{{-0.05, slow},
                                                                     {0.05, slow},
                                                                     {-0.2, fast},
                                                                     {0.2, fast},
                                                                     {-0.5, fast},
                                                                     {0.5, fast},
                                                                     {-0.9, fast},
                                                                     {0.9, fast}}};

/// Two turns' moves, and the ground that they win.
struct Plan {
  const Option* first = nullptr;
  Option second;
  Territory territory;
  double score = 0;
};

}  // namespace

sim::Move territorial_ride(const Situation& seen) {
  Maze maze(seen);
  const Board board(seen);
  Threats threats = maze.threats();
  const Box body = sim::body_of(seen.setting.catalogue, seen.self);
  const bool contested =
      board.connects(body.centre + body.facing * body.half_length, threats.heads);
  if (!contested) threats.heads.clear();

  std::array<Option, basic_moves.size() + further_moves.size()> firsts;
  fight::fly_options(seen.ground, seen.vehicle, seen.self.motion, basic_moves, firsts);
  fight::fly_options(seen.ground, seen.vehicle, seen.self.motion, further_moves,
                     std::span(firsts).subspan(basic_moves.size()));

  Dice slips = seen.dice("misjudge");
  std::vector<Plan> plans;
  for (const Option& first : firsts) {
    if ((!contested && first.move.throttle == fast) || !maze.is_clear(first)) continue;
    const auto seconds =
        fight::options_of(seen.ground, seen.vehicle, first.flight.end, basic_moves);
    std::vector<const Option*> clear;
    for (const Option& second : seconds) {
      if ((contested || second.move.throttle == slow) && maze.is_clear(second))
        clear.push_back(&second);
    }
    if (clear.empty()) continue;
    // Going on as straight as it can, and going on turning.
    const auto nearest = [&](double steer) {
      return *std::ranges::min_element(clear, {}, [&](const Option* o) {
        return std::abs(o->move.steer - steer) - 0.01 * o->move.throttle * first.move.throttle;
      });
    };
    std::vector<const Option*> picks{nearest(0)};
    if (nearest(first.move.steer) != picks[0]) picks.push_back(nearest(first.move.steer));
    for (const Option* second : picks) {
      Board after = board;
      for (const Segment& piece : maze.trail_of(first)) after.block(piece);
      for (const Segment& piece : maze.trail_of(*second)) after.block(piece);
      const Vec2 nose = maze.nose_after(*second);
      after.block({maze.trail_of(*second)[1].b, second->end().position});
      const Territory territory = after.share_out(nose, threats.heads, T("hs", 8));
      plans.push_back(
          {&first, *second, territory,
           territory.ours - T("their", 1) * territory.theirs +
               slips.uniform() * (T("tn", 3) + (1 - seen.driver.skill) * T("tslip", 200))});
    }
  }
  std::ranges::sort(plans, std::greater{}, &Plan::score);

  const Plan* best = nullptr;
  double best_value = -infinity;
  int best_alive = 0;
  for (const Plan& plan : plans) {
    const std::array<const Option*, 2> moves{plan.first, &plan.second};
    const double stake = std::max(plan.territory.ours, 300.0);
    if (plan.score <= best_value) break;
    const int safe = maze.turns_alive(moves, threats, T("budget", 30));
    const int alive = safe == Maze::horizon_turns || threats.lines.empty()
                          ? safe
                          : maze.turns_alive(moves, {}, T("budget", 30));
    double value = plan.score;
    if (alive < Maze::horizon_turns) value = -1e7 + 1e5 * alive + plan.score;
    if (safe < alive)
      value -= stake * (safe == 0 ? T("r0", 3) : safe == 1 ? T("r1", 1) : T("r2", .5));
    if (value > best_value) {
      best = &plan;
      best_value = value;
      best_alive = alive;
    }
  }
  if (best == nullptr || best_alive < Maze::horizon_turns) {
    const Option* longest = best != nullptr ? best->first : &firsts[0];
    int most = best_alive * sim::slices_per_turn;
    for (const Option& first : firsts) {
      const Option* plan = &first;
      const int slices =
          maze.is_clear(first)
              ? sim::slices_per_turn * maze.turns_alive({&plan, 1}, {}, 2 * T("budget", 30))
              : maze.slices_clear(first);
      if (slices > most) {
        most = slices;
        longest = &first;
      }
      if (most == Maze::horizon_turns * sim::slices_per_turn) break;
    }
    seen.explain("survive",
                 [&] { return fmt::format("it can last {} turns", most / sim::slices_per_turn); });
    return longest->move;
  }
  seen.explain(contested ? "claim" : "fill", [&] {
    return fmt::format("it reaches {:.0f} m² first, and its enemies {:.0f} m²",
                       best->territory.ours, best->territory.theirs);
  });
  return best->first->move;
}

}  // namespace wreckon::ai::trails
