#include "nats/backup.hpp"

#include <algorithm>
#include <utility>

#include "nats/bequest.hpp"
#include "nats/node_log.hpp"
#include "nats/tokens.hpp"
#include "wreckon/core/codec.hpp"

namespace wreckon::store::nats {
namespace {

/// The matches that were open at the call, and have not closed since.
MatchRecords read_open_matches(Fleet& fleet) {
  fleet.directory.catch_up();
  std::vector<Claim> unread;
  for (const auto& [name, node] : fleet.directory.nodes()) {
    std::ranges::move(fleet.directory.claims_of(name), std::back_inserter(unread));
  }
  MatchRecords open;
  while (!unread.empty()) {
    std::map<std::string, MatchRecords> logs;
    std::vector<Claim> missed;
    for (Claim& claim : std::exchange(unread, {})) {
      const auto [log, is_new] = logs.try_emplace(claim.node);
      if (is_new) log->second = read_log_so_far(fleet.streams.logs, claim.node);
      if (!open.insert(log->second.extract(claim.match)).inserted) {
        missed.push_back(std::move(claim));
      }
    }
    // A match that has left its owner's log has either closed or moved.
    fleet.directory.catch_up();
    for (const Claim& was : missed) {
      const auto now = fleet.directory.find(was.match);
      if (now && now->tenure > was.tenure) unread.push_back(*now);
    }
  }
  return open;
}

class FleetCopy final : public JournalCopy {
 public:
  explicit FleetCopy(Fleet& fleet) : fleet_(fleet) {}

  void add_content(const Content& content) override { fleet_.content.store({content}); }
  void add_chapter(Chapter chapter) override { archive(chapter_key(chapter), encode(chapter)); }
  void add_open_match(const std::string& id, MatchRecord record) override {
    open_[id] = std::move(record);
  }
  void add_closed_match(const std::string& id, MatchRecord record) override {
    archive(closed_key(id), encode(record));
  }
  void add_token(TokenChange token) override { tokens_.push_back(std::move(token)); }

  /// The open matches go last, so that whoever takes one over finds all that it needs.
  void finish() {
    fleet_.streams.archive.put(std::move(unwritten_));
    write_tokens(fleet_.streams.tokens, tokens_);
    bequeath(fleet_, std::move(open_));
  }

 private:
  void archive(const std::string& key, std::string_view bytes) {
    constexpr std::size_t written_at_once = 128;
    fleet_.streams.archive.add_pieces(unwritten_, key, bytes);
    if (unwritten_.size() >= written_at_once) {
      fleet_.streams.archive.put(std::exchange(unwritten_, {}));
    }
  }

  Fleet& fleet_;
  std::vector<Message> unwritten_;
  std::vector<TokenChange> tokens_;
  MatchRecords open_;
};

}  // namespace

void read_fleet(const Options& options, JournalCopy& copy) {
  Fleet fleet(options);
  fleet.require_existing();

  std::set<std::string> copied_content;
  const auto add_content_of = [&](const MatchRecord& record) {
    for (const std::string& hash : record.content) {
      if (copied_content.insert(hash).second) copy.add_content(fleet.content.load({hash}).front());
    }
  };

  // Read first, since a match's history and its players' tokens are written before its record.
  MatchRecords open = read_open_matches(fleet);
  std::map<std::pair<std::string, std::uint64_t>, std::size_t> longest_chapters;
  fleet.streams.archive.read_joined([&](const std::string& key, const std::string& bytes) {
    const std::string id = key_part(key, 1);
    const auto taken = open.find(id);
    if (key == closed_key(id)) {
      if (taken != open.end()) return;
      auto record = decode<MatchRecord>(bytes);
      add_content_of(record);
      return copy.add_closed_match(id, std::move(record));
    }
    auto chapter = decode<Chapter>(bytes);
    if (taken != open.end() && chapter.first >= taken->second.archived) return;  // played since
    // Two owners may each have begun a chapter at the same turn.
    std::size_t& longest = longest_chapters[{id, chapter.first}];
    if (chapter.items.size() <= longest) return;
    longest = chapter.items.size();
    copy.add_chapter(std::move(chapter));
  });
  for (auto& [id, record] : open) {
    add_content_of(record);
    copy.add_open_match(id, std::move(record));
  }
  for (TokenChange& token : read_tokens(fleet.streams.tokens)) copy.add_token(std::move(token));
}

void write_fleet(const Options& options, const FillCopy& fill) {
  Fleet fleet(options);
  // Asked first, since establishing a fleet would change its retention limits.
  if (fleet.streams.tokens.exists() &&
      (fleet.streams.directory.last("match.>") || fleet.streams.archive.last(">"))) {
    throw std::runtime_error("the fleet \"" + options.nats.fleet +
                             "\" holds matches already: restore to a new --nats-fleet name");
  }
  fleet.streams.establish(options);
  FleetCopy copy(fleet);
  fill(copy);
  copy.finish();
}

}  // namespace wreckon::store::nats
