#pragma once

#include <optional>
#include <string>
#include <vector>

#include "content/stored_content.hpp"
#include "wreckon/protocol/broadcaster.hpp"

namespace wreckon::server {

/// Gathers what happens to a match, and turns it into checkpoints for the journal.
class HistoryWriter {
 public:
  /// Call just before the first turn, with a spectator's snapshot.
  void open_history(const game::Match& match, const std::string& snapshot);
  void add_turn(int turn, game::Inputs inputs);
  /// What spectators were sent.
  void add_message(const game::Match& match, const protocol::Push& push);
  /// True when so many messages have gathered that they should not wait for the next turn.
  bool is_overdue() const;

  store::Checkpoint checkpoint(const game::Match& match, SavedMatch rest);

 private:
  HistoryEntry entry_;
  nav::AtlasPtr new_atlas_;
};

}  // namespace wreckon::server
