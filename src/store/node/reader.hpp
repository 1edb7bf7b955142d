#pragma once

#include <deque>

#include "node/inbox.hpp"
#include "node/node_state.hpp"

namespace wreckon::store {

struct Lookup {
  /// Answers and returns true, or returns false to be run again shortly. After a failure of the
  /// database it is run again too.
  std::function<bool(Database&)> run;
  Clock::time_point deadline = never;
  Journal::Done give_up;
};

/// Answers questions on a connection of its own, so that none waits for a commit. In a fleet it
/// also writes the heartbeat, and reads how the other nodes are.
class Reader {
 public:
  struct Alerts {
    std::function<void()> work_waits;  ///< for this node's next commit, or the node is fenced
    std::function<void()> node_died;
  };

  Reader(NodeState& state, Worker& worker, Database& database, Alerts alerts)
      : state_(state), database_(database), alerts_(std::move(alerts)), inbox_(worker) {}

  /// Any thread may call it.
  void look_up(Lookup lookup) { inbox_.push(std::move(lookup)); }

  Clock::time_point step();

 private:
  void beat_if_due();
  void run_lookups();

  NodeState& state_;
  Database& database_;
  const Alerts alerts_;
  Inbox<Lookup> inbox_;
  std::deque<Lookup> due_;
  std::deque<Lookup> postponed_;
  Clock::time_point repeat_at_;
  Clock::time_point beat_at_ = state_.is_fleet ? Clock::time_point() : never;
  Clock::time_point retry_at_;
};

}  // namespace wreckon::store
