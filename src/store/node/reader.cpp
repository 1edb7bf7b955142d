#include "node/reader.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "tables/matches.hpp"
#include "tables/messages.hpp"

namespace wreckon::store {

Clock::time_point Reader::step() {
  const auto began = state_.platform.now();
  std::ranges::move(inbox_.take(), std::back_inserter(due_));
  if (began < retry_at_) return retry_at_;
  const bool repeats = began >= repeat_at_;
  if (repeats) std::ranges::move(std::exchange(postponed_, {}), std::back_inserter(due_));
  std::erase_if(due_, [&](const Lookup& lookup) {
    if (began >= lookup.deadline) lookup.give_up();
    return began >= lookup.deadline;
  });
  try {
    run_lookups();
  } catch (const std::runtime_error& error) {
    if (state_.is_fleet) {
      state_.health.fail(Health::Source::reader, error.what());
      beat_at_ = began;  // only a heartbeat shows that the trouble is over
    } else {
      spdlog::error("cannot read the journal: {}", error.what());
    }
    return retry_at_ = state_.platform.now() + heartbeat_interval;
  }
  // However many players wait for a takeover, asking again takes a small part of the time.
  constexpr Clock::duration least_pause = std::chrono::milliseconds(20);
  const auto now = state_.platform.now();
  if (repeats)
    repeat_at_ =
        now + std::clamp<Clock::duration>(4 * (now - began), least_pause, heartbeat_interval);
  return postponed_.empty() ? beat_at_ : std::min(beat_at_, repeat_at_);
}

void Reader::run_lookups() {
  for (beat_if_due(); !due_.empty(); beat_if_due()) {
    if (!due_.front().run(database_)) postponed_.push_back(std::move(due_.front()));
    due_.pop_front();
  }
}

void Reader::beat_if_due() {
  const auto began = state_.platform.now();
  if (began < beat_at_) return;
  const std::string node = state_.roster.self().node;
  std::vector<NodeRow> nodes;
  bool work_waits = false;
  database_.transaction(Database::Mode::write, [&] {
    // A node that cannot commit lets the others take its matches.
    write_heartbeat(database_, node, state_.adopted.size(),
                    !state_.health.has_lasting_trouble(Health::Source::writer));
    nodes = read_nodes(database_);
    work_waits = has_waiting_matches(database_, node) || has_messages(database_, node);
  });
  // After a slow heartbeat, lookups get their turn before the next.
  beat_at_ = std::max(began + heartbeat_interval, state_.platform.now() + heartbeat_interval / 2);
  const bool is_member = state_.roster.observe(std::move(nodes));
  if (is_member) state_.health.succeed(Health::Source::reader);
  if (work_waits || !is_member) alerts_.work_waits();
  if (!state_.roster.dead().empty()) alerts_.node_died();
}

}  // namespace wreckon::store
