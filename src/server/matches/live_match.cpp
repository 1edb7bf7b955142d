#include "matches/live_match.hpp"

#include "wreckon/protocol/messages.hpp"

namespace wreckon::server {

LiveMatch::LiveMatch(game::Match match, std::span<const protocol::Occupant> occupants,
                     bool seed_is_public, bool is_stored)
    : match_(std::make_shared<game::Match>(std::move(match))),
      broadcaster_(*match_, occupants, seed_is_public) {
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
  if (occasion.turn) {
    if (history_ && turn == 1)
      history_->open_history(match, snapshot(protocol::spectator, {id}, {}));
    outcome = match.advance(*occasion.turn, occasion.with_decisions ? &explanations : nullptr);
    if (occasion.turn->new_atlas != match.atlas()) occasion.turn->new_atlas = nullptr;
  }
  finished(TurnPhase::simulate);

  const bool awaits_players = match.phase() == game::Phase::running && !match.seats().empty();
  const protocol::Room room{occasion.occupants,
                            awaits_players ? occasion.remaining_ms : std::nullopt,
                            history_ || occasion.is_watched};
  result.broadcast =
      outcome ? broadcaster_.turn(match, *outcome, room) : broadcaster_.update(match, room);
  if (outcome && occasion.with_decisions) {
    result.decisions = std::make_shared<std::string>(protocol::write_decisions(turn, explanations));
  }
  finished(TurnPhase::encode);

  if (history_) {
    if (outcome) history_->add_turn(turn, *occasion.turn);
    history_->add_message(match, result.broadcast.spectators);
    if (occasion.to_save)
      result.checkpoint = history_->checkpoint(match, std::move(*occasion.to_save));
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
  std::int64_t items = std::ssize(setup.drivers) + std::ssize(setup.chassis);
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
