#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "wreckon/protocol/messages.hpp"
#include "wreckon/server/records.hpp"
#include "wreckon/store/journal.hpp"

namespace wreckon::server {

/// What is known of a match outside its own thread, on this node and on others.
struct Row {
  protocol::MatchSummary summary;
  std::string creator;
  std::string invitation;
  std::vector<std::string> seated;  ///< players who hold a seat and have not left
  std::vector<std::string> left;    ///< players who have left or resigned, or have yet to come
  std::string owner;
  std::int64_t created_us = 0;
  /// Absent unless the match is running, and is slow or has a player away.
  std::optional<std::vector<protocol::AwaitedSeat>> awaited;
  std::int64_t opened_us = 0;  ///< Unix time at which the turn that awaits them opened

  const std::string& id() const { return summary.match; }
  bool is_finished() const { return summary.phase == game::Phase::finished; }
  bool seats(const std::string& player) const;
  bool was_left_by(const std::string& player) const;
  bool is_found_by(const std::string& player) const {
    return player == creator || seats(player) || was_left_by(player);
  }
  /// The names that it is found by: its creator, its owner, all who hold a seat, and its
  /// `quick_play_name` while quick play may fill it.
  std::vector<std::string> names() const;
};
BOOST_DESCRIBE_STRUCT(Row, (),
                      (summary, creator, invitation, seated, left, owner, created_us, awaited,
                       opened_us))

using RowPtr = std::shared_ptr<const Row>;

inline std::string quick_play_name(const std::string& setup) { return "quick_play:" + setup; }
/// For a waiting match.
std::string team_of_seat(const game::Match& match, std::size_t seat);

Row row_of(const std::string& id, const Header& header, const game::Match& match,
           const std::vector<SeatHolder>& seats);
store::Listing listing_of(const Row& row);
/// In order of id. Where both have a match, this node's own row is the newer.
std::vector<Row> merge_rows(std::vector<Row> own, const std::vector<store::ListedMatch>& fleet);

/// The matches on this node, and which worker has each. Safe from any thread. A change under an
/// earlier lease does nothing, since a match may leave and come back to another worker.
class Directory {
 public:
  void add(const store::Lease& lease, Row row, std::size_t worker);
  /// Takes effect at once for the server's own use. Lists show it after `confirm`.
  void update(const store::Lease& lease, RowPtr row);
  /// The match is durable as far as this turn, and with this row if that has changed.
  void confirm(const store::Lease& lease, int turn, const RowPtr& row);
  void erase(const store::Lease& lease);

  std::optional<std::size_t> worker_of(const std::string& id) const;
  /// In order of id, from the first after `after`.
  std::vector<Row> page(const std::string& after, std::size_t most, bool with_private) const;
  /// Those that have a player or an owner among their `names`.
  std::vector<Row> named(const std::string& name) const;
  /// The same as far as they are durable, to tell a client.
  std::vector<Row> confirmed_named(const std::string& name) const;
  /// Nothing if it is not on this node.
  std::optional<Row> confirmed(const std::string& id) const;
  /// Those that the player created or is seated in.
  int unfinished_of_player(const std::string& player) const;
  EnumArray<game::Phase, int> counts() const;

  /// Gives a match a name that is easy to type.
  void set_alias(const std::string& alias, const std::string& id);
  std::string resolve(const std::string& alias_or_id) const;

 private:
  struct Entry {
    RowPtr row;
    RowPtr confirmed;  ///< mostly the same
    int confirmed_turn = 0;
    std::uint32_t tenure = 0;
    std::size_t worker = 0;

    /// With the summary that is durable.
    Row as_listed(Row listed) const;
  };
  struct Involvement {
    std::set<std::string_view> matches;  ///< each is the id in its entry's `row`
    int unfinished = 0;
  };

  Entry* find(const store::Lease& lease);
  /// `change` is 1 to add the row to the indexes, and -1 to take it out.
  void index(const Row& row, int change);

  mutable std::mutex mutex_;
  std::map<std::string, Entry, std::less<>> entries_;
  std::unordered_map<std::string, Involvement> by_name_;
  std::map<std::string, std::string> aliases_;
  EnumArray<game::Phase, int> counts_;
};

}  // namespace wreckon::server
