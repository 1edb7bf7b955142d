#pragma once

#include "node/node_state.hpp"

namespace wreckon::store {

/// One transaction. `done` is told whether it was committed.
struct Job {
  std::function<void(Database&)> run;
  std::function<void(bool)> done;
};

/// The work that any one node may do for all: it retires dead nodes, deletes what is too old, and
/// numbers and hands out reports. In a fleet, this may wait for another node, and no commit does.
class Upkeep {
 public:
  Upkeep(NodeState& state, StepRunner& runner, Database& database)
      : state_(state), database_(database), inbox_(runner) {}

  /// Any thread may call it.
  void submit(Job job) { inbox_.push(std::move(job)); }

  Clock::time_point step() {
    // The heartbeat is already trying the database, and logging why it fails.
    if (state_.health->has_failed_for(Purpose::reader, {})) {
      for (const Job& job : inbox_.take()) job.done(false);
      return state_.platform.now() + shortest_interval;
    }
    if (state_.is_fleet) {
      const std::vector<NodeRow> dead = state_.roster->dead();
      for (const NodeRow& node : dead) attempt("take over from a dead node", [&] { retire(node); });
      attempt("look for matches that have no node", [&] { state_.place_orphans(database_); });
    }
    // After one failure the rest would only wait as long, and hold up a takeover.
    bool is_sound = true;
    for (const Job& job : inbox_.take()) {
      is_sound = is_sound && attempt("read or hand out results", [&] { job.run(database_); });
      job.done(is_sound);
    }
    const auto now = state_.platform.now();
    if (now >= sweep_due()) sweep_once(now);
    return std::min(sweep_due(), state_.is_fleet ? now + shortest_interval : never);
  }

 private:
  static constexpr std::chrono::seconds shortest_interval{1};
  static constexpr std::chrono::seconds longest_interval{60};

  void retire(const NodeRow& dead) {
    // It may be frozen in the middle of a commit.
    if (dead.process != state_.platform.process_name()) database_.disconnect(dead.process);
    const auto matches = retire_node(database_, dead.node);
    state_.place_orphans(database_);
    if (matches) spdlog::warn("node {} has gone silent, with {} matches", dead.node, *matches);
  }

  Clock::time_point sweep_due() const {
    if (has_more_to_sweep_) return {};
    if (state_.needs_sweep) return swept_at_ + shortest_interval;
    const auto age = std::min(state_.retention.closed_match_age, state_.retention.unused_token_age);
    return swept_at_ + std::clamp(age, shortest_interval, longest_interval);
  }

  void sweep_once(Clock::time_point now) {
    swept_at_ = now;
    state_.needs_sweep = false;
    bool has_more = false;
    const bool is_done = attempt("delete old matches and tokens", [&] {
      const std::int64_t stored_s = read_journal_time(database_);
      if (stored_s > state_.journal_time_s()) state_.set_journal_time(stored_s);
      has_more = sweep(database_, state_.retention, state_.journal_time_s());
    });
    has_more_to_sweep_ = is_done && has_more;
    if (!is_done) state_.needs_sweep = true;  // so that it is tried again soon
  }

  bool attempt(const char* what, const std::function<void()>& work) try {
    database_.transaction(Database::Mode::write, work);
    return true;
  } catch (const std::runtime_error& error) {
    const bool is_news = std::exchange(last_failure_, error.what()) != error.what();
    if (is_news) spdlog::warn("cannot {} now: {}", what, error.what());
    return false;
  }

  NodeState& state_;
  Database& database_;
  Inbox<Job> inbox_;
  Clock::time_point swept_at_;
  bool has_more_to_sweep_ = true;
  std::string last_failure_;
};

}  // namespace wreckon::store
