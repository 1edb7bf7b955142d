#pragma once

#include "matches/seats.hpp"

namespace wreckon::server {

/// Keeps a match's row up to date, in this node's directory and in the journal.
///
/// The row says who is awaited only while someone may ask from outside the match: in a slow one, or
/// one with a player away. To say it in every turn of every match would double the writes.
class RowKeeper {
 public:
  RowKeeper(Directory& directory, const store::Lease& lease, const Header& header,
            const Seats& seats)
      : directory_(directory), lease_(lease), header_(header), seats_(seats) {}

  /// Takes effect at once for the server's own use, and is stored with the next checkpoint.
  void update(const game::Match& match);
  /// Call it when the turn or its orders change. True if the row needs a checkpoint for that.
  bool note_awaited(int turn);
  /// The row for this checkpoint, or null if it is the same. `opened_us` is when the turn opened.
  RowPtr take_changed(const game::Match& match, std::int64_t opened_us);

 private:
  RowPtr row(const game::Match& match) const;

  Directory& directory_;
  const store::Lease& lease_;
  const Header& header_;
  const Seats& seats_;
  std::optional<std::vector<std::size_t>> awaited_;
  int turn_ = 0;
  std::int64_t opened_us_ = 0;
  bool has_changed_ = false;
};

}  // namespace wreckon::server
