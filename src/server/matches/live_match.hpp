#pragma once

#include <memory>
#include <optional>

#include "fairness/quotas.hpp"
#include "matches/history_writer.hpp"
#include "matches/missed_turns.hpp"
#include "net/loop.hpp"
#include "status/metrics.hpp"

namespace wreckon::server {

/// A match, what its viewers have been told, and the history that is not yet stored. It has no
/// clock, client or journal, so `publish` may run on any thread.
class LiveMatch {
 public:
  /// What to make known.
  struct Occasion {
    std::optional<game::Inputs> turn;  ///< to play first; absent for a change between turns
    std::span<const protocol::Occupant> occupants;
    std::optional<int> remaining_ms;
    protocol::RoomStatus status;
    std::vector<std::size_t> missed_by;  ///< the seats that keep the turn for later
    std::vector<std::size_t> just_back;  ///< those that may yet read what was kept for them
    bool is_watched = false;
    bool with_decisions = false;
    std::optional<SavedMatch> to_save;  ///< asks for a checkpoint, with all but the match itself
  };

  struct Publication {
    protocol::Broadcast broadcast;
    std::shared_ptr<const std::string> decisions;
    std::optional<store::Checkpoint> checkpoint;
    std::optional<std::string> fault_in_trial;  ///< why new content was not adopted
    EnumArray<TurnPhase, net::Duration> took;
  };

  LiveMatch(game::Match match, std::span<const protocol::Occupant> occupants, bool seed_is_public,
            bool is_stored, std::vector<MissedTurn> missed = {});

  const game::Match& match() const { return *match_; }
  /// The match as it is now, for another thread to read.
  std::shared_ptr<const game::Match> share() const { return match_; }
  /// Copies the match first, if it is shared. Call it before a turn is published, too.
  game::Match& edit();

  MissedTurns& missed() { return missed_; }

  /// As of the last `publish`.
  std::string snapshot(protocol::Viewer viewer, const protocol::SnapshotHeader& header,
                       const protocol::RequestId& id) const;
  Publication publish(const std::string& id, Occasion& occasion, const net::Loop& clock);
  /// True when so much history has gathered that it should not wait for the next turn.
  bool is_history_overdue() const { return history_ && history_->is_overdue(); }

 private:
  /// Call it before the turn. Each has only its snapshot.
  std::vector<MissedTurn> prepare_missed(const std::string& id, const Occasion& occasion) const;

  std::shared_ptr<game::Match> match_;
  protocol::Broadcaster broadcaster_;
  MissedTurns missed_;
  std::optional<HistoryWriter> history_;  ///< absent where nothing is stored
};

/// About how much memory a match takes in a server.
std::int64_t memory_for_cars(std::int64_t cars);
std::int64_t memory_for_lists(const game::Setup& setup);
Usage usage_of(const game::Match& match);

}  // namespace wreckon::server
