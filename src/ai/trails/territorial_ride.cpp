#include <fmt/core.h>

#include <deque>

#include "fight/tune.hpp"
#include "riders.hpp"
#include "territory.hpp"

namespace wreckon::ai::trails {
namespace {

// clang-format off
constexpr std::array<sim::Move, 2 * sim::flights_at_once> first_moves{{
    {0, slow}, {-0.05, slow}, {0.05, slow}, {-0.15, slow}, {0.15, slow}, {-0.45, slow},
    {0.45, slow}, {-1, slow}, {1, slow},
    {0, fast}, {-0.2, fast}, {0.2, fast}, {-0.45, fast}, {0.45, fast}, {-0.9, fast}, {0.9, fast}}};
constexpr std::array<sim::Move, sim::flights_at_once> racing_moves{{
    {0, slow}, {-0.45, slow}, {0.45, slow}, {-1, slow}, {1, slow},
    {0, fast}, {-0.45, fast}, {0.45, fast}}};
// clang-format on

/// The last move of a plan, and how things stand after it.
struct Step {
  const Step* before = nullptr;
  Option option;
  Board board;
  Flood enemies;
  bool as_remembered = false;
  double risk = 0;  ///< the share of its ground that it stands to lose to being cut off
  Territory territory;
  double score = 0;
};

/// A beam search: each turn ahead, only the few plans that hold the most ground go on.
class Search {
 public:
  Search(const Situation& seen, std::span<const sim::Move> remembered)
      : seen_(seen),
        remembered_(remembered),
        maze_(seen),
        board_(seen),
        threats_(maze_.threats()),
        slips_(seen.dice("misjudge")) {
    const Head now = head_of(sim::body_of(seen.setting.catalogue, seen.self));
    Cells theirs{};
    for (const Head& head : threats_.heads) theirs = theirs | board_.ahead_of(head, maze_.walls());
    contested_ = (filled(board_.ahead_of(now, maze_.walls()), board_.free()) & theirs) != Cells{};
    if (contested_) enemies_.front = theirs;
  }

  bool contested() const { return contested_; }

  /// The end of the best of the longest plans. Null if every move crashes.
  const Step* best() {
    const std::size_t depth = contested_ ? TUNED("depth", 6) : TUNED("fdepth", 6);
    const std::size_t width = contested_ ? TUNED("width", 4) : TUNED("fwidth", 4);
    std::vector<std::vector<const Step*>> waiting(depth);
    const Step* best = nullptr;
    std::size_t best_turn = 0;
    extend(nullptr, 0, waiting[0]);
    int retries = TUNED("retries", 6);
    for (std::size_t turn = 0; turn < depth;) {
      std::vector<const Step*>& steps = waiting[turn];
      if (steps.empty()) {
        // The whole beam ran into a dead end, so go back for plans that it had passed over.
        if (turn == 0 || --retries < 0) break;
        --turn;
        continue;
      }
      std::ranges::stable_sort(steps, std::greater{}, &Step::score);
      if (best == nullptr || turn > best_turn) {
        best = steps.front();
        best_turn = turn;
      }
      if (turn + 1 == depth) {
        for (const Step* step : take_beam(steps, TUNED("vw", 3))) {
          if (maze_.turns_alive(step->option, {}, TUNED("vb", 20), trail_of(step->before)) ==
              Maze::horizon_turns)
            return step;
        }
        steps.clear();
        continue;
      }
      ++turn;
      for (const Step* step : take_beam(steps, width)) extend(step, turn, waiting[turn]);
    }
    return best;
  }

 private:
  /// The best steps that differ from one another, and the one that was planned last turn.
  static std::vector<const Step*> take_beam(std::vector<const Step*>& steps, std::size_t width) {
    std::vector<const Step*> beam;
    std::erase_if(steps, [&](const Step* step) {
      const auto much_alike = [&](const Step* other) {
        const sim::Sample& a = step->option.end();
        const sim::Sample& b = other->option.end();
        return length_squared(a.position - b.position + (a.facing - b.facing) * TUNED("lever", 5)) <
               square(TUNED("alike", 4));
      };
      const bool taken =
          step->as_remembered || (beam.size() < width && std::ranges::none_of(beam, much_alike));
      if (taken) beam.push_back(step);
      return taken;
    });
    return beam;
  }

  std::vector<Segment> trail_of(const Step* last) const {
    std::vector<Segment> laid;
    for (const Step* step = last; step != nullptr; step = step->before) {
      for (const Segment& piece : maze_.trail_of(step->option)) laid.push_back(piece);
    }
    return laid;
  }

  void extend(const Step* from, std::size_t turn, std::vector<const Step*>& steps) {
    const Aabb near =
        around(from != nullptr ? from->option.end().position : seen_.self.position(), 24);
    std::vector<Segment> walls = trail_of(from);
    std::ranges::copy_if(maze_.walls(), std::back_inserter(walls),
                         [&](const Segment& wall) { return overlaps(near, bounds_of(wall)); });
    const std::span<const sim::Move> moves = from == nullptr
                                                 ? std::span<const sim::Move>(first_moves)
                                             : contested_ ? racing_moves
                                                          : basic_moves;
    std::array<Option, first_moves.size()> options;
    fight::fly_options(seen_.ground, seen_.vehicle,
                       from != nullptr ? from->option.flight.end : seen_.self.motion, moves,
                       options);
    const bool on_plan = (from == nullptr || from->as_remembered) && turn < remembered_.size();
    for (const Option& option : std::span(options).first(moves.size())) {
      // Speed wins ground from an enemy. Alone in a room, it only uses the room up.
      if ((!contested_ && option.move.throttle == fast) ||
          !keeps_clear_of(walls, *seen_.vehicle.chassis, option))
        continue;
      Step& step = steps_.emplace_back(Step{from, option, from != nullptr ? from->board : board_,
                                            from != nullptr ? from->enemies : enemies_,
                                            on_plan && option.move == remembered_[turn],
                                            from != nullptr ? from->risk : 0});
      judge(step, turn, walls);
      steps.push_back(&step);
    }
  }

  void judge(Step& step, std::size_t turn, std::span<const Segment> walls) {
    Board& board = step.board;
    const std::array<double, Threats::turns> risks{TUNED("r0", 2), TUNED("r1", .6),
                                                   TUNED("r2", .2)};
    if (turn < risks.size() && step.risk == 0 && maze_.crosses(step.option, threats_.lines[turn]))
      step.risk = risks[turn];
    for (const Segment& piece : maze_.trail_of(step.option)) board.block(piece);
    const Head head = maze_.head_after(step.option);
    if (turn > 0) advance_enemies(board, step.enemies);
    step.territory = territory_of(board, walls, head, step.enemies);
    const double slip_m2 = TUNED("tn", 3) + (1 - seen_.driver.skill) * TUNED("tslip", 200);
    step.score = step.territory.ours - TUNED("their", .15) * step.territory.theirs -
                 step.risk * (step.territory.ours + step.territory.theirs + 100) / 2 +
                 slips_.uniform(0, slip_m2);
  }

  const Situation& seen_;
  std::span<const sim::Move> remembered_;
  Maze maze_;
  Board board_;
  Threats threats_;
  Flood enemies_;
  Dice slips_;
  bool contested_ = false;
  std::deque<Step> steps_;
};

/// With no clear move, the one that crashes last.
sim::Move last_moments(const Situation& seen) {
  const Maze maze(seen);
  const auto options = fight::options_of(seen.ground, seen.vehicle, seen.self.motion, first_moves);
  seen.explain("hold out", [] { return "no move is clear"; });
  return std::ranges::max(options, {}, [&](const Option& o) { return maze.slices_clear(o); }).move;
}

}  // namespace

sim::Move territorial_ride(const Situation& seen, std::vector<sim::Move>& plan) {
  Search search(seen, plan);
  const Step* end = search.best();
  if (TUNED("LOG", 0) && end)
    fmt::print("t{} {:.0f},{:.0f} v{:.0f} c{} ours {:.0f} theirs {:.0f} risk {}\n", seen.turn,
               seen.self.position().x, seen.self.position().y, seen.self.speed(),
               search.contested(), end->territory.ours, end->territory.theirs, end->risk);
  plan.clear();
  if (end == nullptr) return last_moments(seen);

  const Step* first = end;
  for (; first->before != nullptr; first = first->before)
    plan.insert(plan.begin(), first->option.move);
  seen.explain(search.contested() ? "claim" : "fill", [&] {
    return fmt::format("after {} turns it gets to {:.0f} m² first, and its enemies to {:.0f} m²",
                       plan.size() + 1, end->territory.ours, end->territory.theirs);
  });
  return first->option.move;
}

}  // namespace wreckon::ai::trails
