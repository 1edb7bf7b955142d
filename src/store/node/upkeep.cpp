#include "node/upkeep.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <utility>

#include "tables/retention.hpp"

namespace wreckon::store {
namespace {

constexpr std::chrono::seconds shortest_upkeep_interval{1};
constexpr std::chrono::seconds longest_sweep_interval{60};

}  // namespace

Clock::time_point Upkeep::step() {
  if (state_.is_fleet) {
    for (const NodeRow& dead : state_.roster.dead()) {
      attempt("take over a dead node's matches", [&] { retire(dead); });
    }
    attempt("look for matches that have no node", [&] {
      database_.transaction(Database::Mode::write, [&] { state_.place_orphans(database_); });
    });
  }
  const auto now = state_.platform.now();
  if (!swept_at_ || now >= sweep_due())
    attempt("delete old matches and tokens", [&] { sweep_once(); });
  return std::min(sweep_due(), state_.is_fleet ? now + shortest_upkeep_interval : never);
}

void Upkeep::retire(const NodeRow& dead) {
  // It may be frozen in the middle of a commit.
  if (dead.process != state_.platform.process_name()) database_.disconnect(dead.process);
  std::optional<std::size_t> matches;
  database_.transaction(Database::Mode::write, [&] {
    matches = retire_node(database_, dead.node);
    state_.place_orphans(database_);
  });
  if (matches) spdlog::warn("node {} has gone silent, with {} matches", dead.node, *matches);
}

Clock::time_point Upkeep::sweep_due() const {
  if (!swept_at_) return state_.platform.now();
  if (state_.has_closed_matches) return *swept_at_ + shortest_upkeep_interval;
  const auto age = std::min(state_.retention.closed_match_age, state_.retention.unused_token_age);
  return *swept_at_ + std::clamp(age, shortest_upkeep_interval, longest_sweep_interval);
}

void Upkeep::sweep_once() {
  swept_at_ = state_.platform.now();
  state_.has_closed_matches = false;
  bool has_more = false;
  database_.transaction(Database::Mode::write, [&] {
    const std::int64_t stored_s = read_journal_time(database_);
    if (stored_s > state_.journal_time_s()) state_.set_journal_time(stored_s);
    has_more = sweep(database_, state_.retention, state_.journal_time_s());
  });
  if (has_more) swept_at_.reset();
}

void Upkeep::attempt(const char* what, const std::function<void()>& work) {
  try {
    work();
  } catch (const std::runtime_error& error) {
    if (std::exchange(last_failure_, error.what()) == error.what()) return;
    spdlog::warn("cannot {} now: {}", what, error.what());
  }
}

}  // namespace wreckon::store
