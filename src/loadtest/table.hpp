#pragma once

#include <deque>

#include "bot.hpp"

namespace wreckon::loadtest {

/// The players of one match. They send their orders together, once all have seen the last turn,
/// and start another match if theirs ends early.
class Table {
 public:
  Table(Trial& trial, int number);

  /// Seats the players, if need be, and plays until `turns` have been played in all.
  void play_to(int turns, std::function<void()> done);
  /// Has the sampled players compare their state with a fresh snapshot.
  void check(std::function<void()> done);

  int number() const { return number_; }
  int turns_played() const { return earlier_turns_ + turns_seen_; }

  // For its bots.
  const std::string& match() const { return match_; }
  bool is_created_by(const Bot& bot) const { return &bot == &bots_.front(); }
  std::string create_request() const;
  void on_created(std::string match);
  void on_turn(int turn);
  void move_on();

 private:
  Clock::duration pace() const { return std::chrono::milliseconds(trial_.plan.pace_ms); }
  void start_next_match();
  void give_orders();

  Trial& trial_;
  const int number_;
  std::deque<Bot> bots_;
  std::string match_;
  int earlier_turns_ = 0;  ///< in matches that have ended
  int turns_seen_ = 0;     ///< by every player, in this match
  int goal_turns_ = 0;
  std::function<void()> done_;

  int ordered_turn_ = 0;
  bool is_pacing_ = false;
  Clock::time_point ordered_at_;
  Clock::time_point first_turn_at_;  ///< as if every turn had kept the pace
};

}  // namespace wreckon::loadtest
