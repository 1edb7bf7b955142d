#include "matches/live_match.hpp"

#include "wreckon/protocol/messages.hpp"

namespace wreckon::server {

LiveMatch::LiveMatch(game::Match match, std::span<const protocol::Occupant> occupants,
                     bool seed_is_public, bool is_stored, std::vector<MissedTurn> missed)
    : match_(std::make_shared<game::Match>(std::move(match))),
      broadcaster_(*match_, occupants, seed_is_public),
      missed_(std::move(missed)) {
  if (is_stored) history_.emplace();
}

game::Match& LiveMatch::edit() {
  if (match_.use_count() > 1) match_ = std::make_shared<game::Match>(*match_);
  return *match_;
}

std::string LiveMatch::snapshot(protocol::Viewer viewer, const protocol::SnapshotHeader& header,
                                const protocol::RequestId& id) const {
  return broadcaster_.snapshot(viewer, header, id);
}

std::vector<MissedTurn> LiveMatch::prepare_missed(const std::string& id,
                                                  const Occasion& occasion) const {
  std::vector<MissedTurn> missed;
  if (!MissedTurns::fit(occasion.missed_by.size(), match_->world().cars.size())) return missed;
  for (const std::size_t seat : occasion.missed_by) {
    missed.push_back({seat, snapshot(seat, {.match = id, .orders = occasion.turn->orders}, {})});
  }
  return missed;
}

LiveMatch::Publication LiveMatch::publish(const std::string& id, Occasion& occasion,
                                          const net::Loop& clock) {
  Publication result;
  auto finished = [&, since = clock.now()](TurnPhase phase) mutable {
    const net::Time now = clock.now();
    result.took[phase] = now - std::exchange(since, now);
  };
  game::Match& match = *match_;
  const int turn = match.turn();

  std::optional<sim::Outcome> outcome;
  std::vector<ai::Explanation> explanations;
  std::vector<MissedTurn> missed;
  if (occasion.turn) {
    missed = prepare_missed(id, occasion);
    if (history_ && turn == 1)
      history_->open_history(match, snapshot(protocol::spectator, {id}, {}));
    result.fault_in_trial = match.fault_in_trial(*occasion.turn);
    if (result.fault_in_trial) occasion.turn->new_atlas = nullptr;
    outcome = match.advance(*occasion.turn, occasion.with_decisions ? &explanations : nullptr);
    if (occasion.turn->new_atlas != match.atlas()) occasion.turn->new_atlas = nullptr;
  }
  finished(TurnPhase::simulate);

  const bool is_over = match.phase() == game::Phase::finished;
  const protocol::Room room{occasion.occupants, is_over ? std::nullopt : occasion.remaining_ms,
                            history_ || occasion.is_watched, occasion.status};
  result.broadcast =
      outcome ? broadcaster_.turn(match, *outcome, room) : broadcaster_.update(match, room);
  if (outcome && occasion.with_decisions) {
    result.decisions = std::make_shared<std::string>(protocol::write_decisions(turn, explanations));
  }
  for (MissedTurn& kept : missed) kept.turn = result.broadcast.seats[kept.seat].text();
  if (outcome) missed_.add(std::move(missed), occasion.just_back);
  finished(TurnPhase::encode);

  if (history_) {
    if (outcome) history_->add_turn(turn, *occasion.turn);
    history_->add_message(match, result.broadcast.spectators);
    if (occasion.to_save) {
      occasion.to_save->missed = missed_.all();
      result.checkpoint = history_->checkpoint(match, std::move(*occasion.to_save));
    }
  }
  finished(TurnPhase::save);
  return result;
}

// The figures cover the match, its scenes, and a checkpoint on its way to the disk.
std::int64_t memory_for_cars(std::int64_t cars) {
  constexpr std::int64_t match_bytes = 16 << 10;
  constexpr std::int64_t car_bytes = 6 << 10;
  return match_bytes + car_bytes * cars;
}

std::int64_t memory_for_lists(const game::Setup& setup) {
  constexpr std::int64_t item_bytes = 256;
  std::int64_t items =
      std::ssize(setup.drivers) + std::ssize(setup.chassis) + 2 * std::ssize(setup.options);
  for (const content::Entry& entry : setup.entries) {
    items += 1 + (entry.loadout.weapons ? std::ssize(*entry.loadout.weapons) : 0);
  }
  return item_bytes * items;
}

Usage usage_of(const game::Match& match) {
  constexpr std::int64_t object_bytes = 512;
  constexpr std::int64_t trail_point_bytes = 128;
  const sim::World& world = match.world();
  std::int64_t bytes = memory_for_cars(std::ssize(world.cars)) + memory_for_lists(match.setup()) +
                       object_bytes * std::ssize(world.objects);
  for (const sim::Trail& trail : world.trails)
    bytes += trail_point_bytes * std::ssize(trail.points);
  return {.matches = match.phase() == game::Phase::finished ? 0 : 1, .match_bytes = bytes};
}

}  // namespace wreckon::server
