#include "durable_journal.hpp"

#include <spdlog/spdlog.h>

#include "compression.hpp"
#include "notify.hpp"
#include "wreckon/store/backup.hpp"

namespace wreckon::store {
namespace {

constexpr int most_crashes = 2;
constexpr auto write_retry_interval = std::chrono::milliseconds(200);

/// A commit costs much the same for one change as for dozens, so a busy node spaces them out. One
/// that has few matches, or whose changes come one at a time, would gain nothing by it.
Clock::duration gap_between_commits(std::int64_t matches, std::int64_t changes) {
  using std::chrono::microseconds;
  constexpr microseconds per_match{50};
  constexpr microseconds per_further_change{2000};
  constexpr microseconds longest{10'000};
  return std::min({per_match * matches, per_further_change * (changes - 1), longest});
}

}  // namespace

template <class Change>
void DurableJournal::change_match(const Lease& lease, Done done, Change change) {
  writer_.post([this, lease, done = std::move(done), change = std::move(change)]() mutable {
    if (!ledger_.holds(lease)) return;
    change(lease.match);
    waiters_.push_back({std::move(done), true});
  });
}

void DurableJournal::create(std::string match, Checkpoint first, Answer<bool> created) {
  bid(first_bid(std::move(match), std::move(first), std::move(created)));
}

void DurableJournal::note(const Lease& lease, std::string bytes, Done done) {
  change_match(lease, std::move(done), [this, bytes = std::move(bytes)](auto& match) mutable {
    ledger_.note(match, std::move(bytes));
  });
}

void DurableJournal::checkpoint(const Lease& lease, Checkpoint checkpoint, Done done) {
  // On the caller's thread, whose cache holds the bytes, and of which there are several.
  PackedCheckpoint packed(std::move(checkpoint));
  change_match(lease, std::move(done), [this, next = std::move(packed)](auto& match) mutable {
    bound_history(match, next.advanced.history);
    ledger_.checkpoint(match, std::move(next));
  });
}

void DurableJournal::close(const Lease& lease, Done done) {
  writer_.post([this, lease] {
    if (ledger_.holds(lease) && !ledger_.is_settled(lease.match)) commit();
  });
  change_match(lease, std::move(done), [this](auto& match) { close_now(match, false); });
}

void DurableJournal::blame(const Lease& lease, Done done) {
  change_match(lease, std::move(done), [this](auto& match) {
    spdlog::critical("match {} crashed the server", match);
    ledger_.blame(match);
  });
}

void DurableJournal::add_token(std::string token_hash, Player player, Done done) {
  TokenChange token{TokenChange::Kind::add, std::move(token_hash), std::move(player)};
  change([token = std::move(token)](Ledger& ledger) { ledger.change(token); }, std::move(done));
}

void DurableJournal::revoke_tokens(std::string player, Done done) {
  TokenChange token{.kind = TokenChange::Kind::revoke_all, .player = {std::move(player)}};
  change([token = std::move(token)](Ledger& ledger) { ledger.change(token); }, std::move(done));
}

void DurableJournal::back_up(std::filesystem::path file,
                             Answer<std::optional<std::string>> answer) {
  copier_.post([this, file = std::move(file), answer = std::move(answer)] {
    try {
      store::back_up(options_, file);
    } catch (const std::exception& error) {
      return answer(error.what());
    }
    answer(std::nullopt);
  });
}

void DurableJournal::resume(MatchRecords matches, const LogExtent& log,
                            const std::function<Content(const std::string&)>& load_content) {
  ledger_ = Ledger(std::move(matches), log);
  for (const Lease& lease : ledger_.leases()) {
    const auto load_all = [&] {
      std::vector<Content> content;
      for (const auto& hash : ledger_.record(lease.match).content) {
        content.push_back(load_content(hash));
      }
      return content;
    };
    adopt(lease.match, load_all, false);
  }
}

void DurableJournal::start_writing(Worker::Task tick, Clock::duration interval) {
  writer_.post([] {});  // commits whatever `resume` set aside
  writer_.start("journal", {[this] { commit_and_gather(); }, std::move(tick), interval});
  copier_.start("journal-backup", {});
}

void DurableJournal::bid(Bid bid) {
  writer_.post([this, bid = std::move(bid)]() mutable {
    // An earlier bid for the match has to be settled first.
    if (ledger_.holds(bid.match) && !has_adopted(bid.match)) commit();
    if (ledger_.holds(bid.match)) return notify(bid.answer, false);
    ledger_.bid(std::move(bid));
  });
}

void DurableJournal::release(std::vector<std::string> matches) {
  writer_.post([this, matches = std::move(matches)] {
    for (const std::string& match : matches) {
      if (std::unique_lock lock(adopted_mutex_); adopted_.erase(match) == 0) continue;
      notify(events_.lost, Lease{match, ledger_.record(match).tenure});
      ledger_.release(match);
    }
  });
}

void DurableJournal::change(std::function<void(Ledger&)> change, Done done) {
  writer_.post([this, change = std::move(change), done = std::move(done)]() mutable {
    change(ledger_);
    waiters_.push_back({std::move(done)});
  });
}

bool DurableJournal::has_adopted(const std::string& match) const {
  const std::lock_guard lock(adopted_mutex_);
  return adopted_.contains(match);
}

std::size_t DurableJournal::adopted_count() const {
  const std::lock_guard lock(adopted_mutex_);
  return adopted_.size();
}

std::vector<std::string> DurableJournal::adopted_matches() const {
  const std::lock_guard lock(adopted_mutex_);
  return {adopted_.begin(), adopted_.end()};
}

// So that one endless match cannot fill the disk. Its replay would not be kept anyway.
void DurableJournal::bound_history(const std::string& match, std::string& addition) const {
  constexpr std::uint64_t least_bound = 16 << 20;
  const std::uint64_t bound = std::max(options_.retention.closed_match_bytes, least_bound);
  const std::uint64_t kept = ledger_.record(match).history_bytes;
  if (kept > bound) return addition.clear();
  if (kept + addition.size() > bound) {
    spdlog::warn("the history of match {} has outgrown --keep-mb, so its replay ends here", match);
  }
}

void DurableJournal::close_now(const std::string& match, bool set_aside) {
  ledger_.close(match, set_aside);
  const std::lock_guard lock(adopted_mutex_);
  adopted_.erase(match);
}

void DurableJournal::commit_and_gather() {
  const auto began = Clock::now();
  const auto gap = gap_between_commits(std::ssize(ledger_), std::ssize(waiters_));
  commit();
  std::this_thread::sleep_until(began + gap);
}

void DurableJournal::commit() {
  const auto began = Clock::now();
  Commit commit = ledger_.cut();
  std::vector<Waiter> waiters = std::exchange(waiters_, {});
  try {
    if (!write_until_done(commit)) return;
  } catch (const Sealed& sealed) {
    spdlog::warn("{}, so it gives up its matches and joins afresh", sealed.what());
    std::erase_if(waiters, [](const Waiter& waiter) { return waiter.needs_lease; });
    waiters_ = std::move(waiters);
    return lose_every_match(commit);
  }
  set_paused(std::nullopt);
  if (!commit.records.empty() || !commit.tokens.empty()) {
    const std::chrono::duration<double> took = Clock::now() - began;
    notify(events_.committed, took.count(), commit.records.size());
  }
  for (Bid& bid : commit.bids) settle(bid);
  for (const Waiter& waiter : waiters) notify(waiter.done);
}

bool DurableJournal::write_until_done(Commit& commit) {
  if (commit.records.empty() && commit.tokens.empty() && commit.content.empty()) return !gave_up_;
  const auto began = Clock::now();
  while (!gave_up_) {
    try {
      write(commit);
      return true;
    } catch (const Sealed&) {
      throw;
    } catch (const std::exception& error) {
      if (Clock::now() - began >= patience_) set_paused(error.what());
      gave_up_ = !writer_.rest(write_retry_interval);
      if (gave_up_)
        spdlog::warn("stopping without writes that nobody was told of: {}", error.what());
    }
  }
  return false;
}

void DurableJournal::settle(Bid& bid) {
  if (bid.won) {
    adopt(bid.match, [&] { return std::move(bid.content); }, bid.is_new);
  } else {
    ledger_.forget(bid.match);
  }
  notify(bid.answer, bid.won);
}

void DurableJournal::adopt(const std::string& match,
                           const std::function<std::vector<Content>()>& load_content, bool is_new) {
  const MatchRecord& record = ledger_.record(match);
  AdoptedMatch adopted{.lease = {match, record.tenure}, .notes = record.notes, .is_new = is_new};
  try {
    if (record.crashes >= most_crashes) throw std::runtime_error("it crashed the server twice");
    adopted.state = decompress(record.state);
    adopted.content = load_content();
  } catch (const std::exception& error) {
    spdlog::error("match {} is set aside, for `wreckon replay`: {}", match, error.what());
    close_now(match, true);
    return writer_.post([] {});
  }
  notify(events_.adopted, std::move(adopted));
  const std::lock_guard lock(adopted_mutex_);
  adopted_.insert(match);
}

void DurableJournal::lose_every_match(Commit& unwritten) {
  for (const Lease& lease : std::exchange(ledger_, Ledger()).leases()) {
    if (has_adopted(lease.match)) notify(events_.lost, lease);
  }
  {
    const std::lock_guard lock(adopted_mutex_);
    adopted_.clear();
  }
  // What needs no lease goes into the new log.
  ledger_.insist_on_entry();
  ledger_.keep(std::move(unwritten.content));
  for (TokenChange& token : unwritten.tokens) ledger_.change(std::move(token));
  for (Bid& bid : unwritten.bids) ledger_.bid(std::move(bid));
  writer_.post([] {});
}

void DurableJournal::set_paused(const std::optional<std::string>& why) {
  if (std::exchange(paused_, why.has_value()) == why.has_value()) return;
  if (why) {
    notify(events_.paused, *why);
  } else {
    notify(events_.resumed);
  }
}

}  // namespace wreckon::store
