#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "wreckon/protocol/messages.hpp"
#include "wreckon/server/records.hpp"
#include "wreckon/store/journal.hpp"

namespace wreckon::server {

class Worker;

/// What is known of a match outside its own thread, on this node and on others.
struct Row {
  protocol::MatchSummary summary;
  std::string creator;
  std::string invitation;
  std::vector<std::string> seated;  ///< players who hold a seat and have not left

  bool is_finished() const { return summary.phase == game::Phase::finished; }
  bool seats(const std::string& player) const;
  /// The creator and the seated.
  std::vector<std::string> players() const;
};
BOOST_DESCRIBE_STRUCT(Row, (), (summary, creator, invitation, seated))

Row row_of(const std::string& id, const Header& header, const game::Match& match,
           const std::vector<SeatHolder>& seats);
store::Listing listing_of(const Row& row);

/// The matches on this node, and which worker has each. Safe from any thread.
class Directory {
 public:
  void put(Row row, Worker& worker);
  void set_turn(const std::string& id, int turn);
  void erase(const std::string& id);

  /// Null if the match is not here.
  Worker* worker_of(const std::string& id) const;
  /// In order of id, from the first after `after`.
  std::vector<Row> page(const std::string& after, std::size_t most, bool with_private) const;
  /// Those that the player created or is seated in.
  std::vector<Row> of_player(const std::string& player) const;
  int unfinished_of_player(const std::string& player) const;
  EnumArray<game::Phase, int> counts() const;

  /// Gives a match a name that is easy to type.
  void set_alias(const std::string& alias, const std::string& id);
  std::string resolve(const std::string& alias_or_id) const;

 private:
  struct Entry {
    Row row;
    Worker* worker = nullptr;
  };
  struct Involvement {
    std::set<std::string> matches;
    int unfinished = 0;
  };

  void index(const Row& row);
  void unindex(const Row& row);

  mutable std::mutex mutex_;
  std::map<std::string, Entry> entries_;
  std::unordered_map<std::string, Involvement> by_player_;
  std::map<std::string, std::string> aliases_;
  EnumArray<game::Phase, int> counts_;
};

}  // namespace wreckon::server
