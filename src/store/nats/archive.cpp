#include "nats/fleet.hpp"
#include "nats/node_log.hpp"
#include "nats/open.hpp"
#include "wreckon/core/codec.hpp"

namespace wreckon::store::nats {
namespace {

class FleetArchive final : public Archive {
 public:
  explicit FleetArchive(const Options& options) : fleet_(options) {
    fleet_.require_existing();
    fleet_.directory.catch_up();
  }

  void for_each_match(const std::function<void(const StoredMatch&)>& visit) override {
    std::set<std::string> visited;
    for (const auto& [name, node] : fleet_.directory.nodes()) {
      for (const Claim& claim : fleet_.directory.claims_of(name)) {
        if (const MatchRecord* record = open_record(claim)) {
          visit(as_stored(claim.match, *record, true));
          visited.insert(claim.match);
        }
      }
    }
    for (const std::string& key : fleet_.streams.archive.keys(closed_key("*") + ".0")) {
      const std::string match = key_part(key, 1);
      if (visited.contains(match)) continue;
      if (const auto record = closed_record(match)) visit(as_stored(match, *record, false));
    }
    has_listed_ = true;
  }

  void read_history(const std::string& match,
                    const std::function<void(const std::string&)>& visit) override {
    const auto claim = fleet_.directory.find(match);
    const MatchRecord* open = claim ? open_record(*claim) : nullptr;
    const auto record = open != nullptr ? *open : closed_record(match);
    if (!record) throw std::runtime_error("the journal has no match " + match);

    HistoryReader reader(visit);
    for (const auto& [first, key] : chapters_of(match)) {
      if (const auto bytes = fleet_.streams.archive.join_pieces(key)) {
        reader.read(decode<Chapter>(*bytes));
      }
    }
    reader.read({match, record->archived, record->history});
  }

  std::string content(const std::string& hash) override {
    return *fleet_.content.load({hash}).front().bytes;
  }

 private:
  using ChapterKeys = std::multimap<std::uint64_t, std::string>;

  /// NATS goes through all its keys to find any, so a reader of every match asks just once.
  const ChapterKeys& chapters_of(const std::string& match) {
    if (!knows_all_chapters_) {
      chapters_.clear();
      const std::string pattern = history_key(has_listed_ ? "*" : match) + ".*.*.0";
      for (const std::string& key : fleet_.streams.archive.keys(pattern)) {
        chapters_[key_part(key, 1)].emplace(std::stoull(key_part(key, 2)),
                                            key.substr(0, key.rfind('.')));
      }
      knows_all_chapters_ = has_listed_;
    }
    return chapters_[match];
  }

  const MatchRecord* open_record(const Claim& claim) {
    if (!logs_.contains(claim.node)) {
      logs_.emplace(claim.node, read_log_so_far(fleet_.streams.logs, claim.node));
    }
    const MatchRecords& log = logs_.at(claim.node);
    const auto found = log.find(claim.match);
    return found == log.end() ? nullptr : &found->second;
  }

  std::optional<MatchRecord> closed_record(const std::string& match) const {
    if (!is_plain_name(match)) return std::nullopt;
    const auto bytes = fleet_.streams.archive.join_pieces(closed_key(match));
    return bytes ? std::optional(decode<MatchRecord>(*bytes)) : std::nullopt;
  }

  Fleet fleet_;
  std::map<std::string, MatchRecords> logs_;
  std::map<std::string, ChapterKeys> chapters_;
  bool has_listed_ = false;
  bool knows_all_chapters_ = false;
};

}  // namespace

std::unique_ptr<Archive> open_archive(const Options& options) {
  return std::make_unique<FleetArchive>(options);
}

}  // namespace wreckon::store::nats
