#include <fmt/core.h>

#include <deque>
#include <memory_resource>
#include <utility>

#include "riders.hpp"
#include "territory.hpp"
#include "wreckon/ai/chase.hpp"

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

constexpr std::size_t turns_when_contested = 5;
constexpr std::size_t turns_when_alone = 8;
constexpr std::size_t turns_when_far_off = 2;
constexpr int most_retreats = 6;
constexpr int positions_past_the_plan = 20;
constexpr double plan_reach_m = 125;

/// What it stakes, as a share of the ground in play, by being within an enemy's reach in each turn.
constexpr std::array<double, Threats::turns> stakes{1, 0.4, 0.15};
constexpr double least_ground_in_play_m2 = 100;
constexpr double worth_of_denying_ground = 0.7;
constexpr double least_slip_m2 = 3;
constexpr double slip_without_skill_m2 = 200;

struct Effort {
  std::size_t beam_width;
  /// With no enemy this near, little ground is won or lost within a plan, and a short one will do.
  double far_off_m;
};

Effort effort_of(const content::Driver& driver) {
  constexpr double high_skill = 0.8;
  return driver.skill >= high_skill ? Effort{6, 150} : Effort{4, 70};
}

/// The last move of a plan, and how things stand after it.
struct Step {
  Board board;
  Cells enemies;
  const Step* before = nullptr;
  std::size_t turns = 0;
  Candidate candidate;
  bool as_remembered = true;
  double stake = 0;
  Territory territory;
  double score = 0;
};

bool much_alike(const Step& a, const Step& b) {
  constexpr double ahead_m = 5;
  constexpr double apart_m = 1.7;
  const auto aim = [](const Step& step) {
    return step.candidate.path.back().position + step.candidate.path.back().facing * ahead_m;
  };
  return distance(aim(a), aim(b)) < apart_m;
}

/// Takes out the best steps that differ from one another, and the one that was planned last turn.
std::vector<const Step*> take_beam(std::vector<const Step*>& steps, std::size_t beam_width) {
  std::ranges::stable_sort(steps, std::greater{}, &Step::score);
  std::vector<const Step*> beam;
  std::vector<const Step*> passed_over;
  for (const Step* step : steps) {
    const auto like_it = [&](const Step* other) { return much_alike(*step, *other); };
    const bool adds_something = beam.size() < beam_width && std::ranges::none_of(beam, like_it);
    (adds_something || step->as_remembered ? beam : passed_over).push_back(step);
  }
  steps = std::move(passed_over);
  return beam;
}

/// A beam search: each turn ahead, only the few plans that hold the most ground go on.
class Search {
 public:
  Search(const Situation& seen, std::span<const sim::Move> remembered)
      : seen_(seen),
        effort_(effort_of(seen.driver)),
        remembered_(remembered),
        survival_(seen, plan_reach_m),
        threats_(survival_.threats()),
        slips_(seen.dice("misjudge")),
        now_{.board = Board(survival_.look()), .candidate = {.end = seen.self.motion}} {
    const Board& board = now_.board;
    const Head ours = head_of(sim::body_of(seen.setting.catalogue, seen.self));
    Cells theirs;
    for (const Head& head : threats_.heads) {
      std::ranges::transform(theirs.words, board.ahead_of(head, survival_.walls()).words,
                             theirs.words.begin(), std::bit_or{});
    }
    contested_ = is_connected(board, board.ahead_of(ours, survival_.walls()), theirs);
    if (contested_) now_.enemies = theirs;
  }

  const LookAhead& look() const { return survival_.look(); }
  bool contested() const { return contested_; }

  /// The end of the best plan that has a way on, or else of the longest. Null if every move
  /// crashes.
  const Step* best() {
    const std::size_t full_length = turns_to_plan();
    std::vector<std::vector<const Step*>> waiting(full_length + 1);
    waiting[0] = {&now_};
    const Step* longest = &now_;
    for (int turns = 0, retreats = 0; turns >= 0 && retreats <= most_retreats;) {
      const std::vector<const Step*> beam = take_beam(waiting[turns], beam_width_after(turns));
      if (beam.empty()) {
        // The whole beam ran into a dead end, so go back for plans that it had passed over.
        --turns;
        ++retreats;
        continue;
      }
      if (beam.front()->turns > longest->turns) longest = beam.front();
      if (beam.front()->turns < full_length) {
        ++turns;
        extend(beam, moves_after(*beam.front()), waiting[turns]);
        continue;
      }
      for (const Step* step : beam) {
        if (has_a_way_on(*step)) return step;
      }
      waiting[turns].clear();
    }
    return longest != &now_ ? longest : nullptr;
  }

  /// The end of last turn's plan, if it will do for this turn too. Little changes for a car that is
  /// walled off from its enemies, so it searches only in every other turn.
  const Step* remembered_plan() {
    if (contested() || remembered_.size() + 1 != turns_when_alone) return nullptr;
    std::vector<const Step*> steps{&now_};
    for (const sim::Move& move : remembered_) {
      extend(std::exchange(steps, {}), {&move, 1}, steps);
      if (steps.empty() || steps.front()->stake > 0) return nullptr;
    }
    return steps.front();
  }

  /// The move that crashes last.
  sim::Move last_resort() const {
    const auto candidates =
        candidates_of(seen_.ground, seen_.vehicle, {seen_.self.motion}, first_moves);
    return std::ranges::max(candidates, {},
                            [&](const Candidate& o) {
                              return survival_.first_crash(o).value_or(Contact{.t = 1}).t;
                            })
        .move;
  }

 private:
  std::size_t turns_to_plan() const {
    if (!contested()) return turns_when_alone;
    const sim::SeenCar* enemy = nearest_enemy(seen_);
    const bool near =
        enemy != nullptr && distance(enemy->position(), seen_.self.position()) < effort_.far_off_m;
    return near ? turns_when_contested : turns_when_far_off;
  }

  /// Against an enemy, the later turns of a plan are less sure, and so get less care.
  std::size_t beam_width_after(std::size_t turns) const {
    const std::size_t widest = effort_.beam_width;
    return contested() ? std::clamp(widest + 1 - std::min(turns, widest), widest / 2, widest)
                       : widest;
  }

  std::span<const sim::Move> moves_after(const Step& step) const {
    if (&step == &now_) return first_moves;
    return contested() ? racing_moves : basic_moves;
  }

  /// Gives the number of pieces.
  std::size_t lay_trail_up_to(const Step& last) {
    std::size_t pieces = 0;
    for (const Step* step = &last; step != &now_; step = step->before) {
      const auto trail = survival_.trail_of(step->candidate);
      survival_.walls().lay(trail);
      pieces += trail.size();
    }
    return pieces;
  }

  bool has_a_way_on(const Step& end) {
    const std::size_t pieces = lay_trail_up_to(*end.before);
    const int turns = survival_.turns_alive(end.candidate, {}, positions_past_the_plan);
    survival_.walls().take_up(pieces);
    return turns == Survival::horizon_turns;
  }

  /// The whole beam is flown together, since that costs much less than plan by plan.
  void extend(std::span<const Step* const> beam, std::span<const sim::Move> moves,
              std::vector<const Step*>& steps) {
    std::vector<sim::Attempt> attempts;
    attempts.reserve(beam.size() * moves.size());
    for (const Step* from : beam) {
      for (const sim::Move move : moves) {
        // Speed wins ground from an enemy. Alone in a room, it only uses the room up.
        if (move.throttle != fast || contested())
          attempts.push_back({&seen_.vehicle, from->candidate.end, move});
      }
    }
    candidates_.resize(attempts.size());
    fly_candidates(seen_.ground, attempts, candidates_);

    const std::size_t each = attempts.size() / beam.size();
    for (std::size_t i = 0; i < beam.size(); ++i) {
      const std::size_t pieces = lay_trail_up_to(*beam[i]);
      for (const Candidate& candidate : std::span(candidates_).subspan(i * each, each)) {
        if (!survival_.walls().are_touched_by(candidate.sweep(), wall_gap))
          steps.push_back(&step_on(*beam[i], candidate));
      }
      survival_.walls().take_up(pieces);
    }
  }

  const Step& step_on(const Step& from, const Candidate& candidate) {
    Step& step = steps_.emplace_back(from);
    step.before = &from;
    step.turns = from.turns + 1;
    step.candidate = candidate;
    step.as_remembered = from.as_remembered && from.turns < remembered_.size() &&
                         candidate.move == remembered_[from.turns];
    if (step.stake == 0 && from.turns < stakes.size() &&
        survival_.crosses(candidate, threats_.lines[from.turns])) {
      step.stake = stakes[from.turns];
    }
    for (const Segment& piece : survival_.trail_of(candidate)) step.board.block(piece);
    // The enemies' flood starts from where they could be after the first turn.
    if (contested() && from.turns > 0) advance_enemies(step.board, step.enemies, from.turns);

    step.territory =
        territory_of(step.board, survival_.walls(), survival_.head_after(candidate), step.enemies);
    const auto [ours, theirs] = step.territory;
    step.score =
        ours - worth_of_denying_ground * theirs -
        step.stake * (ours + theirs + least_ground_in_play_m2) +
        slips_.uniform(0, least_slip_m2 + (1 - seen_.driver.skill) * slip_without_skill_m2);
    return step;
  }

  const Situation& seen_;
  Effort effort_;
  std::span<const sim::Move> remembered_;
  Survival survival_;
  Threats threats_;
  Dice slips_;
  Step now_;
  bool contested_ = false;
  std::vector<Candidate> candidates_;
  std::pmr::monotonic_buffer_resource memory_;
  std::pmr::deque<Step> steps_{&memory_};
};

}  // namespace

sim::Move territorial_ride(const Situation& seen, std::vector<sim::Move>& plan) {
  Search search(seen, plan);
  const Step* end = search.remembered_plan();
  if (end == nullptr) end = search.best();
  plan.clear();
  if (end == nullptr) {
    seen.explain("hold out", [] { return "no move is clear"; });
    return search.last_resort();
  }
  const Step* first = end;
  for (; first->turns > 1; first = first->before) plan.insert(plan.begin(), first->candidate.move);
  search.look().explain(first->candidate.path);
  seen.explain(search.contested() ? "claim" : "fill", [&] {
    return fmt::format("after {} turns its ground is worth {:.0f} m², and its enemies' {:.0f} m²",
                       end->turns, end->territory.ours, end->territory.theirs);
  });
  return first->candidate.move;
}

}  // namespace wreckon::ai::trails
