#pragma once

#include <deque>

#include "node/writer.hpp"

namespace wreckon::store {

struct Lookup {
  /// Answers and returns true, or else is run again shortly, as it is after a failure.
  std::function<bool(Database&)> run;
  Clock::time_point deadline = never;
  Journal::Done give_up;
};

/// Answers questions on a connection of its own, so that none waits for a commit. In a fleet it
/// also writes the heartbeat, and wakes the writer or the upkeep when there is work for them.
class Reader {
 public:
  Reader(NodeState& state, StepRunner& runner, Database& database, Writer& writer,
         StepRunner& upkeep)
      : state_(state), database_(database), writer_(writer), upkeep_(upkeep), inbox_(runner) {}

  /// Any thread may call it.
  void look_up(Lookup lookup) { inbox_.push(std::move(lookup)); }

  Clock::time_point step() try {
    const auto began = state_.platform.now();
    std::ranges::move(inbox_.take(), std::back_inserter(due_));
    if (began < retry_at_) return retry_at_;
    const bool repeats = began >= repeat_at_;
    if (repeats) std::ranges::move(std::exchange(postponed_, {}), std::back_inserter(due_));
    std::erase_if(due_, [&](const Lookup& lookup) {
      if (began >= lookup.deadline) lookup.give_up();
      return began >= lookup.deadline;
    });
    for (beat_if_due(); !due_.empty(); beat_if_due()) {
      if (!due_.front().run(database_)) postponed_.push_back(std::move(due_.front()));
      due_.pop_front();
    }
    // However many players wait for a takeover, asking again takes a small part of the time.
    const auto now = state_.platform.now();
    const auto pause =
        std::clamp<Clock::duration>(4 * (now - began), least_pause, heartbeat_interval);
    if (repeats) repeat_at_ = now + pause;
    return postponed_.empty() ? beat_at_ : std::min(beat_at_, repeat_at_);
  } catch (const std::runtime_error& error) {
    state_.is_fleet ? state_.health->fail(Purpose::reader, error.what())
                    : spdlog::error("cannot read the journal: {}", error.what());
    return retry_at_ = state_.platform.now() + heartbeat_interval;
  }

 private:
  static constexpr std::chrono::milliseconds least_pause{20};
  /// A node that cannot commit for this long lets the others take its matches.
  static constexpr std::chrono::seconds longest_failure{3};

  void beat_if_due() {
    const auto began = state_.platform.now();
    if (began < beat_at_) return;
    const std::string node = state_.roster->self().node;
    const std::size_t held = state_.adopted->size();
    const bool is_well = !state_.health->has_failed_for(Purpose::writer, longest_failure);
    std::vector<NodeRow> nodes;
    bool has_work = false;
    database_.transaction(Database::Mode::write, [&] {
      write_heartbeat(database_, node, held, is_well);
      nodes = read_nodes(database_);
      has_work = has_work_waiting(database_, node);
    });
    // After a slow heartbeat, lookups get their turn before the next.
    beat_at_ = std::max(began + heartbeat_interval, state_.platform.now() + heartbeat_interval / 2);
    const bool is_member = state_.roster->observe(nodes, began);
    if (is_member) state_.health->succeed(Purpose::reader);
    if (has_work || !is_member) writer_.collect();
    if (!state_.roster->dead().empty()) upkeep_.wake();
  }

  NodeState& state_;
  Database& database_;
  Writer& writer_;
  StepRunner& upkeep_;
  Inbox<Lookup> inbox_;
  std::deque<Lookup> due_;
  std::deque<Lookup> postponed_;
  Clock::time_point repeat_at_;
  Clock::time_point retry_at_;
  Clock::time_point beat_at_ = state_.is_fleet ? Clock::time_point() : never;
};

}  // namespace wreckon::store
