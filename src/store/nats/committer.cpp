#include "nats/committer.hpp"

#include "durable_journal.hpp"
#include "nats/bequest.hpp"
#include "nats/tokens.hpp"
#include "wreckon/core/codec.hpp"

namespace wreckon::store::nats {

// Every step may be repeated. What comes before the log entry is harmless if the entry never
// follows, and what comes after it is either done again by an heir or was never promised.
void Committer::write(Commit& commit) {
  fleet_.content.store(commit.content);
  archive_history(commit);
  if (!commit.records.empty()) append(commit);
  write_tokens(fleet_.streams.tokens, commit.tokens);
  settle_bids(commit.bids);
  std::vector<Message> listings;
  listings.reserve(commit.relisted.size());
  for (const auto& [match, record] : commit.relisted) {
    listings.push_back(as_message(claim_on(match, record)));
  }
  fleet_.streams.directory.put(std::move(listings));
  close_matches(commit.closed);
  bequeath(fleet_, commit.released);
}

void Committer::trim() {
  std::unique_lock lock(needless_mutex_);
  const std::vector<std::uint64_t> sequences = needless_;
  lock.unlock();
  fleet_.streams.logs.erase(sequences);
  lock.lock();
  needless_.erase(needless_.begin(), needless_.begin() + std::ssize(sequences));
}

void Committer::archive_history(Commit& commit) const {
  std::vector<Message> messages;
  for (const Chapter& chapter : commit.chapters) {
    fleet_.streams.archive.add_pieces(messages, chapter_key(chapter), encode(chapter));
  }
  fleet_.streams.archive.put(std::move(messages));
  commit.chapters.clear();
}

void Committer::append(const Commit& commit) {
  if (!is_announced_) fleet_.streams.directory.put({node_notice(log_.node(), 0)});
  is_announced_ = true;
  try {
    log_.append(commit);
  } catch (const Sealed&) {
    log_ = LogWriter(fleet_.streams.logs, fleet_.roster.start_afresh());
    is_announced_ = false;
    throw;
  }
  const std::lock_guard lock(needless_mutex_);
  for (const std::uint64_t sequence : log_.take_needless()) needless_.push_back(sequence);
}

void Committer::settle_bids(std::vector<Bid>& bids) const {
  // The directory soon forgets a closed match, while its id stays taken in the archive.
  std::vector<std::string> keys;
  keys.reserve(bids.size());
  for (const Bid& bid : bids) keys.push_back(closed_key(bid.match) + ".0");
  const auto archived = fleet_.streams.archive.last(keys);

  std::vector<Bid*> bidding;
  std::vector<Message> claims;
  for (std::size_t i = 0; i < bids.size(); ++i) {
    if (bids[i].is_new && archived[i]) continue;
    bidding.push_back(&bids[i]);
    claims.push_back(as_message(claim_on(bids[i].match, bids[i].record)));
  }
  const auto sequences = fleet_.streams.directory.race(claims);
  for (std::size_t i = 0; i < bidding.size(); ++i) bidding[i]->won = sequences[i] != 0;
}

void Committer::close_matches(const MatchRecords& closed) const {
  std::vector<Message> records;
  std::vector<Message> claims;
  for (const auto& [match, record] : closed) {
    fleet_.streams.archive.add_pieces(records, closed_key(match), encode(record));
    claims.push_back(closing_claim(match, record.tenure, record.content));
  }
  fleet_.streams.archive.put(std::move(records));
  fleet_.streams.directory.race(claims);
}

Claim Committer::claim_on(const std::string& match, const MatchRecord& record) const {
  return {match,          record.tenure, log_.node(), fleet_.roster.self().address,
          record.listing, record.content};
}

}  // namespace wreckon::store::nats
