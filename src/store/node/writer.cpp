#include "node/writer.hpp"

#include "compression.hpp"
#include "wreckon/core/codec.hpp"
#include "wreckon/store/damage.hpp"

namespace wreckon::store {
namespace {

using Done = Journal::Done;

constexpr int most_crashes = 2;
constexpr std::size_t most_content_bytes = 8 << 20;
constexpr std::size_t most_taken_at_once = 256;
constexpr std::chrono::milliseconds write_retry_interval{200};

/// A commit costs much the same for one change as for dozens, so a busy node spaces them out. One
/// that has few matches, or whose changes come one at a time, would gain nothing by it.
Clock::duration gap_between_commits(std::int64_t matches, std::int64_t changes, bool is_fleet) {
  using std::chrono::microseconds;
  const microseconds per_match{is_fleet ? 200 : 50};  // a replicated commit costs more
  constexpr microseconds per_further_change{2000};
  constexpr microseconds longest{10'000};
  return std::min({per_match * matches, per_further_change * (changes - 1), longest});
}

}  // namespace

template <class Change>
void Writer::change_match(const Lease& lease, Done done, Change change) {
  inbox_.push([this, lease, done = std::move(done), change = std::move(change)]() mutable {
    if (!ledger_.holds(lease)) return;
    change(lease.match);
    writes_.push_back({.done = std::move(done)});
  });
}

void Writer::create(std::string match, MatchRecord record, std::vector<Content> content,
                    const Journal::Answer<Creation>& answer) {
  const auto result = std::make_shared<Creation>();
  const auto insert = [this, match = std::move(match), record = std::move(record),
                       content = std::move(content), result, holder = std::string()](
                          Database& database, const std::string& node) mutable {
    if (holder.empty()) holder = state_.roster->take_lightest();
    *result = insert_match(database, match, record, holder) ? Creation::created : Creation::exists;
    if (*result == Creation::exists) return;
    add_content(database, match, content);
    if (holder != node) return;
    for (const Content& item : content) content_[item.hash] = item.bytes;
    unwritten_->collects = true;
  };
  write({.apply = insert,
         .done = [answer, result] { notify(answer, *result); },
         .dropped = [answer] { notify(answer, Creation::dropped); }});
}

void Writer::note(const Lease& lease, std::string bytes, Done done) {
  change_match(lease, std::move(done), [this, bytes = std::move(bytes)](auto& match) mutable {
    ledger_.note(match, std::move(bytes));
  });
}

void Writer::checkpoint(const Lease& lease, PackedCheckpoint checkpoint, Done done) {
  change_match(lease, std::move(done), [this, next = std::move(checkpoint)](auto& match) mutable {
    ledger_.checkpoint(match, next);
    for (Report& report : next.reports) add_report(match, std::move(report));
    if (!next.listing && next.content.empty()) return;
    writes_.push_back({[match, listing = std::move(next.listing),
                        content = std::move(next.content)](Database& database, auto& /*node*/) {
      if (listing) write_listing(database, match, *listing);
      add_content(database, match, content);
    }});
  });
}

void Writer::close(const Lease& lease, std::optional<Report> result, Done done) {
  change_match(lease, std::move(done), [this, result = std::move(result)](auto& match) {
    if (result) add_report(match, *result);
    close_now(match, false);
  });
}

void Writer::blame(const Lease& lease, Done done) {
  change_match(lease, std::move(done), [this](auto& match) {
    spdlog::critical("match {} crashed the server", match);
    ledger_.blame(match);
  });
}

void Writer::acknowledge(const Lease& lease, std::string message_id) {
  change_match(lease, {}, [this, id = std::move(message_id)](auto& match) {
    writes_.push_back(
        {[id, match](Database& database, auto& /*node*/) { delete_message(database, id, match); }});
  });
}

void Writer::write(Write write) {
  inbox_.push([this, write = std::move(write), asked_at = times_fenced_.load()]() mutable {
    if (asked_at != times_fenced_ && !write.outlives_epoch) return notify(write.dropped);
    writes_.push_back(std::move(write));
  });
}

void Writer::collect() {
  inbox_.push([this] { collects_ = true; });
}

void Writer::start() {
  while (gather()) {
    if (try_commit()) continue;
    if (refusal_) std::rethrow_exception(refusal_);
    return state_.health->pause(Purpose::writer);
  }
}

Clock::time_point Writer::step() {
  const auto began = state_.platform.now();
  if (began < not_before_) return not_before_;
  if (!gather()) return never;
  const auto gap =
      gap_between_commits(std::ssize(ledger_), std::ssize(unwritten_->writes), state_.is_fleet);
  if (try_commit()) return not_before_ = began + gap;
  // A connection that broke while it was idle fails once.
  return not_before_ = failed_tries_ == 1 ? began : state_.platform.now() + write_retry_interval;
}

bool Writer::finish() {
  // One commit may be under way with another behind it, and the connection may have broken.
  collects_ = state_.is_fleet;
  for (int round = 0; round < 3 && gather(); ++round) {
    if (!try_commit() && failed_tries_ > 1) break;
  }
  if (unwritten_) spdlog::warn("stopping without writes that nobody was told of");
  return !unwritten_;
}

bool Writer::gather() {
  if (unwritten_) return true;
  for (const auto& task : inbox_.take()) task();
  if (writes_.empty() && !collects_) return false;
  unwritten_ = Commit{.entry = ledger_.cut(),
                      .writes = std::exchange(writes_, {}),
                      .collects = std::exchange(collects_, false)};
  return true;
}

bool Writer::try_commit() {
  const auto began = state_.platform.now();
  Fence fence{};
  try {
    if (!has_joined_) join();
    database_.transaction(Database::Mode::write, [&] { fence = write_commit(*unwritten_); });
  } catch (const std::runtime_error& error) {
    ++failed_tries_;
    if (dynamic_cast<const Unusable*>(&error) != nullptr) refusal_ = std::current_exception();
    state_.health->fail(Purpose::writer, error.what());
    return false;
  }
  failed_tries_ = 0;
  Commit commit = *std::exchange(unwritten_, std::nullopt);
  if (fence == Fence::retired || fence == Fence::behind) {
    spdlog::error("{}, so this node gives up its matches and joins afresh",
                  fence == Fence::retired ? "the fleet took this node for dead"
                                          : "the database has lost commits that it acknowledged");
    leave_epoch(commit);
    return true;
  }
  state_.health->succeed(Purpose::writer);
  const std::chrono::duration<double> took = state_.platform.now() - began;
  notify(state_.events.committed, took.count(), commit.entry.records.size());
  report(commit);
  return true;
}

void Writer::join() {
  database_.transaction(Database::Mode::write, [&] {
    // A single node has the folder's lock, so any other is dead.
    for (const NodeRow& row : read_nodes(database_)) {
      const bool is_dead = state_.is_fleet ? row.node == earlier_node_ : row.node != node_;
      if (is_dead) retire_node(database_, row.node);
    }
    const NodeRow self = state_.roster->self();
    register_node(database_, self);
    state_.place_orphans(database_);
    state_.set_journal_time(read_journal_time(database_));
  });
  has_joined_ = true;
  if (state_.is_fleet) spdlog::info("joined the fleet as node {}", node_);
}

Fence Writer::write_commit(Commit& commit) {
  const Fence fence = append_to_log(database_, node_, commit.entry);
  if (fence != Fence::passed) return fence;  // if repeated, the earlier try's results stand
  for (const Write& write : commit.writes) notify(write.apply, database_, node_);
  if (!commit.collects) return fence;
  // Each of the writes may have created one.
  commit.taken = take_waiting_matches(database_, node_, most_taken_at_once + commit.writes.size());
  for (const auto& [id, record] : commit.taken) {
    for (const std::string& hash : record.content) {
      if (!content_[hash]) content_[hash] = read_content(database_, hash);
    }
  }
  commit.deliveries = take_messages(database_, node_);
  return fence;
}

void Writer::report(Commit& commit) {
  collects_ = commit.taken.size() >= most_taken_at_once;
  for (auto& [id, record] : commit.taken) adopt(id, std::move(record));
  std::size_t content_bytes = 0;
  for (const auto& [hash, bytes] : content_) content_bytes += bytes ? bytes->size() : 0;
  if (content_bytes > most_content_bytes) content_.clear();
  for (const Write& write : commit.writes) notify(write.done);
  for (const Delivery& delivery : commit.deliveries) deliver(delivery);
}

void Writer::adopt(const std::string& match, MatchRecord record) {
  ledger_.add(match, std::move(record));
  const MatchRecord& held = ledger_.record(match);
  AdoptedMatch adopted{
      .lease = {match, held.tenure}, .notes = held.notes, .is_new = held.tenure == 0};
  try {
    adopted.state = decompress(held.state);
    if (held.set_aside) throw std::runtime_error("part of its log is damaged");
    if (held.crashes >= most_crashes) throw std::runtime_error("it crashed the server twice");
    for (const std::string& hash : held.content) {
      if (!content_[hash]) throw std::runtime_error("its map or catalogue is missing or damaged");
      adopted.content.push_back({hash, content_[hash]});
    }
  } catch (const std::runtime_error& error) {
    spdlog::error("match {} is set aside, for `wreckon replay`: {}", match, error.what());
    if (state_.events.set_aside) add_report(match, state_.events.set_aside(match, adopted.state));
    return close_now(match, true);
  }
  notify(state_.events.adopted, std::move(adopted));
  state_.adopted->insert(match);
}

void Writer::deliver(const Delivery& delivery) {
  const auto& [kind, recipient, message] = delivery;
  switch (kind) {
    case MessageKind::for_match:
      if (!ledger_.holds(recipient)) return;
      return notify(state_.events.received, Lease{recipient, ledger_.record(recipient).tenure},
                    message);
    case MessageKind::for_node:
      notify(state_.events.heard, message.body);
      break;
    case MessageKind::displaced:
      notify(state_.events.displaced, message.body);
      break;
    case MessageKind::give_away: {
      const auto gift = unless_damaged(decode<GiveAway>, message.body).value_or(GiveAway{});
      std::vector<Lease> leases = ledger_.leases();
      leases.resize(std::min<std::size_t>(leases.size(), gift.matches));
      spdlog::info("matches given to node {}: {}", gift.node, leases.size());
      for (const Lease& lease : leases) {
        lose(lease);
        writes_.push_back({[lease, record = ledger_.remove(lease.match), to = gift.node](
                               Database& database, auto& /*node*/) {
          pass_match(database, lease.match, record, to);
        }});
      }
    }
  }
  writes_.push_back({[id = message.id](Database& database, const std::string& node) {
    delete_message(database, id, node);
  }});
}

void Writer::add_report(const std::string& match, Report report) {
  // Reports are numbered in order of date, so this node's must differ.
  report.date_us = last_report_us_ =
      std::max(last_report_us_ + 1, microseconds_of(state_.platform.date()));
  writes_.push_back(
      {[match, owner = ledger_.record(match).owner, report = std::move(report)](
           Database& database, auto& /*node*/) { insert_report(database, match, owner, report); },
       [this] {
         state_.needs_sweep = true;
         notify(state_.events.reported);
       }});
}

void Writer::close_now(const std::string& match, bool set_aside) {
  state_.adopted->erase(match);
  MatchRecord record = ledger_.remove(match);
  record.set_aside = set_aside;
  writes_.push_back({[match, record = std::move(record)](Database& database, auto& /*node*/) {
                       close_match(database, match, record);
                     },
                     [this] { state_.needs_sweep = true; }});
}

void Writer::lose(const Lease& lease) {
  state_.adopted->erase(lease.match);
  notify(state_.events.lost, lease);
}

void Writer::leave_epoch(Commit& unwritten) {
  state_.health->pause(Purpose::writer);  // until it has joined again
  for (const Lease& lease : std::exchange(ledger_, Ledger(state_.retention)).leases()) lose(lease);
  notify(state_.events.fenced);
  ++times_fenced_;
  for (Write& write : unwritten.writes) {
    write.outlives_epoch ? writes_.push_back(std::move(write)) : notify(write.dropped);
  }
  state_.roster->begin_epoch();
  earlier_node_ = std::exchange(node_, state_.roster->self().node);
  has_joined_ = false;
  collects_ = true;
}

}  // namespace wreckon::store
