#include "referee.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "batch.hpp"
#include "program_seat.hpp"
#include "wreckon/content/fitting.hpp"

namespace wreckon::cli::tournament {
namespace {

// Each hang costs a whole deadline, and a tournament has hundreds of matches.
constexpr int most_hangs_in_a_row = 3;

/// For each car that is entered, 0 or 1; or nothing unless they are in exactly two teams. A script
/// may add others.
std::vector<std::size_t> sides_in(const nav::AtlasPtr& atlas, const game::Setup& setup) {
  const game::Match match = game::Match::create(atlas, setup, 0);
  std::vector<std::size_t> sides;
  std::set<TeamId> teams;
  for (const sim::Car& car : std::span(match.world().cars).first(*match.setup().cars)) {
    teams.insert(car.team);
    sides.push_back(car.team == match.world().cars.front().team ? 0 : 1);
  }
  return teams.size() == 2 ? sides : std::vector<std::size_t>{};
}

/// Says on standard error, every few seconds, how far a long run has got.
class MatchCounter {
 public:
  MatchCounter(int done, int more) : done_(done), total_(done + more) {}

  void count() {
    ++done_;
    if (Clock::now() < due_) return;
    due_ = Clock::now() + interval;
    fmt::print(stderr, "{} matches played, {} to go in this round\n", done_, total_ - done_);
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::seconds interval{5};

  int done_;
  int total_;
  Clock::time_point due_ = Clock::now() + interval;
};

}  // namespace

Referee::Referee(Conditions conditions) : conditions_(std::move(conditions)) {
  game::Setup& setup = conditions_.setup;
  const game::Mode mode = setup.mode.value_or(conditions_.atlas->map().mode);
  const auto no_two_sides = [&] {
    return std::runtime_error(fmt::format(
        "a tournament needs two sides, and this setup of {} mode has none", name_of(mode)));
  };
  if (mode.traits().reads_wilderness) throw no_two_sides();
  // Teams that the map or the mode makes are kept. Otherwise it is a duel.
  side_of_car_ = sides_in(conditions_.atlas, setup);
  if (side_of_car_.empty() && !setup.teams) {
    setup.cars = setup.cars.value_or(2);
    setup.teams = 2;
    side_of_car_ = sides_in(conditions_.atlas, setup);
  }
  if (side_of_car_.empty()) throw no_two_sides();
  setup.cars = static_cast<int>(side_of_car_.size());
  // An outside program may bring its own loadout, within the budget.
  if (!setup.locked) setup.locked.emplace();
}

std::vector<Record> Referee::play(std::span<const Pairing> pairings) {
  std::vector<int> starts;
  int total = 0;
  for (const Pairing& pairing : pairings) {
    starts.push_back(total);
    total += pairing.matches;
  }
  const auto play_one = [&](int index) {
    const auto which = std::ranges::upper_bound(starts, index) - starts.begin() - 1;
    const Pairing& pairing = pairings[which];
    const int match = index - starts[which];
    const std::uint64_t seed = pairing.first_seed + match / 2;
    return std::pair(which, match % 2 == 0
                                ? play_match({pairing.entrant, pairing.opponent}, seed)
                                : play_match({pairing.opponent, pairing.entrant}, seed).reversed());
  };

  std::vector<Record> records(pairings.size());
  MatchCounter counter(matches_played_, total);
  play_in_order(total, conditions_.threads, play_one, [&](const auto& played) {
    records[played.first] += played.second;
    counter.count();
  });
  matches_played_ += total;
  return records;
}

game::Match Referee::create(const Sides& sides, std::uint64_t seed) const {
  game::Setup setup = conditions_.setup;
  for (const std::size_t side : side_of_car_) {
    const Entrant& entrant = *sides[side];
    // In full, so that nothing is left to the map's spawns.
    content::Entry& entry = setup.entries.emplace_back(
        content::completed(catalogue(), entrant.loadout), entrant.driver);
    if (!entrant.command.empty()) entry.player = protocol::seat_name(side);
  }
  return game::Match::create(conditions_.atlas, setup, seed);
}

Record Referee::play_match(const Sides& sides, std::uint64_t seed) {
  game::Match match = create(sides, seed);
  if (match.seats().empty()) {
    while (match.phase() == game::Phase::running) match.advance({});
  } else if (const auto forfeit = host_programs(sides, match)) {
    const Record lost{.losses = 1, .forfeits = {{forfeit->reason, 1}}};
    return forfeit->side == 0 ? lost : lost.reversed();
  }
  if (const auto& error = match.result()->error)
    throw std::runtime_error(fmt::format("{} (with seed {})", *error, seed));
  return record_of(*match.result());
}

Record Referee::record_of(const game::Result& result) const {
  std::array<bool, 2> won{};
  for (const CarId car : result.winners) {
    if (car <= side_of_car_.size()) won[side_of_car_[car - 1]] = true;
  }
  if (won[0] == won[1]) return {.draws = 1};
  return won[0] ? Record{.wins = 1} : Record{.losses = 1};
}

std::optional<Referee::Forfeit> Referee::host_programs(const Sides& sides, game::Match& match) {
  const auto side_of = [&](std::size_t seat) {
    return side_of_car_[match.seats()[seat].cars.front() - 1];
  };
  std::vector<protocol::Occupant> occupants;
  for (std::size_t seat = 0; seat < match.seats().size(); ++seat) {
    const std::scoped_lock lock(mutex_);
    if (hangs_in_a_row_[sides[side_of(seat)]] >= most_hangs_in_a_row) {
      return Forfeit{side_of(seat), fmt::format("had hung {} times in a row", most_hangs_in_a_row)};
    }
    occupants.push_back({protocol::seat_name(seat), sides[side_of(seat)]->name, true});
  }

  HostedMatch hosted{match, {match, occupants}, {}, conditions_.deadline};
  const protocol::Room room{occupants, static_cast<int>(conditions_.deadline.count())};
  std::vector<std::unique_ptr<ProgramSeat>> programs;
  programs.reserve(occupants.size());
  for (std::size_t seat = 0; seat < occupants.size(); ++seat) {
    programs.push_back(
        std::make_unique<ProgramSeat>(hosted, seat, *sides[side_of(seat)], conditions_.folder));
  }
  std::size_t seat = 0;
  const auto each_program = [&](auto act) {
    for (seat = 0; seat < programs.size(); ++seat) std::invoke(act, *programs[seat]);
  };
  try {
    each_program(&ProgramSeat::wait_for_join);
    match.start();
    hosted.broadcaster.update(match, room);
    each_program(&ProgramSeat::send_first_snapshot);
    while (match.phase() == game::Phase::running) {
      each_program(&ProgramSeat::wait_for_orders);
      const sim::Outcome outcome = match.advance({std::exchange(hosted.orders, {})});
      const protocol::Broadcast news = hosted.broadcaster.turn(match, outcome, room);
      each_program([&](ProgramSeat& program) { program.tell(news); });
    }
  } catch (const ProgramFault& fault) {
    const std::scoped_lock lock(mutex_);
    int& hangs = hangs_in_a_row_[sides[side_of(seat)]];
    hangs = fault.hung() ? hangs + 1 : 0;
    return Forfeit{side_of(seat), fault.what()};
  }
  each_program(&ProgramSeat::finish);
  const std::scoped_lock lock(mutex_);
  for (const Entrant* entrant : sides) hangs_in_a_row_[entrant] = 0;
  return std::nullopt;
}

}  // namespace wreckon::cli::tournament
