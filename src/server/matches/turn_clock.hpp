#pragma once

#include <optional>

#include "matches/order_book.hpp"
#include "net/loop.hpp"
#include "wreckon/server/records.hpp"

namespace wreckon::server {

enum class Playback { play, pause, step };

/// Says when a match's open turn is due: at its deadline, at its pace, or as soon as may be.
class TurnClock {
 public:
  TurnClock(const Header& header, int least_pace_ms);

  /// A turn is being played, or play begins. The pace counts from now, and nothing is due until
  /// `open`.
  void restart(net::Time now);
  /// Clients have been told of the turn, so its deadline counts from now.
  void open(net::Time now) { opened_at_ = now; }

  SavedClock save(net::Time now, std::int64_t unix_time_us) const;
  /// Goes on from where a stored clock would be by now. False if it could not tell where that is.
  bool restore(const SavedClock& saved, net::Time now, std::int64_t unix_time_us);
  /// Takes no account of a time in which nobody could play.
  void skip(net::Duration pause, net::Time now);
  /// Gives players time to come back after an outage, and says whether that moved the deadline. It
  /// moves once a turn, so that no number of outages can hold it off.
  bool allow_for_return(net::Time now);

  /// Stops the turns of a match that has no players, or lets one or all of them come.
  void set_playback(Playback playback) { playback_ = playback; }
  bool is_stopped() const { return playback_ != Playback::play; }
  bool owes_turn() const { return playback_ == Playback::step; }

  std::optional<net::Time> due(OrderBook::Wait wait) const;
  /// Until the deadline, if there is one.
  std::optional<int> remaining_ms(net::Time now) const;

 private:
  std::chrono::milliseconds deadline_;
  std::chrono::milliseconds pace_;
  std::chrono::milliseconds least_pace_;
  net::Time restarted_at_;
  std::optional<net::Time> opened_at_;
  Playback playback_ = Playback::play;
  bool was_extended_ = false;
};

}  // namespace wreckon::server
