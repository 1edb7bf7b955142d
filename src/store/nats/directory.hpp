#pragma once

#include <map>
#include <set>

#include "nats/stream.hpp"
#include "records.hpp"

namespace wreckon::store::nats {

/// Who holds a match for one tenure. The first claim on a tenure wins, and its node may write it
/// again with a new listing. The match is whatever that node's log says, until a claim that has no
/// node closes it.
struct Claim {
  std::string match;
  std::uint32_t tenure = 0;
  std::string node;
  Address address;
  Listing listing;
  std::vector<std::string> content;
  std::int64_t closed_s = 0;
};
BOOST_DESCRIBE_STRUCT(Claim, (), (match, tenure, node, address, listing, content, closed_s))

Message as_message(const Claim& claim);
/// The claim that closes a match after `tenure`.
Message closing_claim(const std::string& match, std::uint32_t tenure,
                      std::vector<std::string> content);
/// Says that a node has a log, and when it was sealed, or 0.
Message node_notice(const std::string& node, std::int64_t sealed_s);

/// This node's copy of who holds what. Any thread may use it.
class Directory {
 public:
  struct Node {
    std::int64_t sealed_s = 0;
    std::vector<std::uint64_t> sequences;  ///< of its notices
    std::size_t matches = 0;
  };

  explicit Directory(const Stream& stream) : stream_(stream) {}

  /// Reads all that was written before the call.
  void catch_up();

  /// Nothing for a match that is closed.
  std::optional<Claim> find(const std::string& match) const;
  std::vector<Claim> claims_of(const std::string& node) const;
  std::vector<ListedMatch> list(const ListQuery& query, const std::string& except_node) const;
  std::map<std::string, Node> nodes() const;
  bool is_sealed(const std::string& node) const;
  /// By open and lately closed matches.
  std::set<std::string> content_in_use() const;

  /// Drops old notices and what was closed or sealed before `time_s`, and returns their sequences.
  std::vector<std::uint64_t> forget_before(std::int64_t time_s);

  /// How long news of a closing must stay in the stream. A copy that falls further behind than
  /// half of this is read afresh.
  static constexpr std::int64_t news_lasts_s = 600;

 private:
  struct Known {
    Claim claim;
    std::vector<std::uint64_t> sequences;
  };
  struct Copy {
    std::uint64_t next_sequence = 1;
    std::map<std::string, Known> open;
    std::map<std::string, Known> closed;
    std::set<std::pair<std::string, std::string>> seats;  ///< player and match
    std::map<std::string, Node> nodes;

    void apply(const Message& message);
    void count(const Claim& claim, bool in);
  };

  const Stream& stream_;
  std::mutex reading_;  // held while waiting for NATS, which `mutex_` never is
  std::int64_t caught_up_s_ = 0;
  mutable std::mutex mutex_;
  Copy copy_;
};

}  // namespace wreckon::store::nats
