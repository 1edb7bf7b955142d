#pragma once

#include "records.hpp"
#include "sql/database.hpp"

// Every statement of the journal, for both engines. What writes is called in a transaction.
namespace wreckon::store {

// matches.cpp. A match reaches a node in only one way, whether it is new, resumed, taken over or
// restored: its row, with its whole record, waits for that node to take it.

/// Returns false, and changes nothing, if the id is taken.
bool insert_match(Database& database, const std::string& id, const MatchRecord& record,
                  const std::string& node);
void write_listing(Database& database, const std::string& id, const Listing& listing);
/// Each map or catalogue is stored once, and kept while a stored match has used it.
void add_content(Database& database, const std::string& id, const std::vector<Content>& content);
/// Null if it is missing or damaged.
std::shared_ptr<const std::string> read_content(Database& database, const std::string& hash);
/// Leaves a held match waiting for `node`, which may be empty.
void pass_match(Database& database, const std::string& id, const MatchRecord& record,
                const std::string& node);
/// `node` holds these from now on, each in a new tenure.
MatchRecords take_waiting_matches(Database& database, const std::string& node, std::size_t most);
void close_match(Database& database, const std::string& id, const MatchRecord& record);
ClosedMatch read_closed_match(Database& database, const std::string& id);
/// Gives a node to each open match that waits for one that has gone, or for none.
void share_out_orphans(Database& database, const std::function<std::string()>& next_node);
/// The node that holds an open match or is to take it, which may be empty.
std::optional<std::string> node_of_match(Database& database, const std::string& id);
std::int64_t count_matches_of(Database& database, const std::string& node);
std::vector<ListedMatch> list_matches(Database& database, const ListQuery& query);
/// One that is damaged comes back empty, so that its match is set aside.
MatchRecord read_record(const std::string& stored);

// nodes.cpp. A node's name lasts for one epoch, from when it joins until it is retired. Each commit
// updates the epoch's row and retiring deletes it, so the database puts the two in one order:
// either the commit is in the log that the retirer reads, or it changes nothing.

struct NodeRow {
  std::string node;
  std::string process;
  Address address;
  std::int64_t beats = 0;
  std::int64_t matches = 0;
};

enum class Fence {
  passed,
  repeated,  ///< an earlier try, whose answer was lost, has written this commit
  retired,
  behind,  ///< the database has lost commits that it acknowledged
};

void register_node(Database& database, const NodeRow& row);
/// The first thing in each commit. It writes the entry only if the fence is passed.
Fence append_to_log(Database& database, const std::string& node, const LogEntry& entry);
/// Ends an epoch, and returns how many matches that leaves as orphans; nothing if it had ended.
std::optional<std::size_t> retire_node(Database& database, const std::string& node);
/// Unless `is_well`, the write still proves the database, but other nodes see no heartbeat.
void write_heartbeat(Database& database, const std::string& node, std::size_t held, bool is_well);
std::vector<NodeRow> read_nodes(Database& database);

// log.cpp

/// The matches that a node holds, as of its last commit. One whose part of the log is damaged has
/// its last readable state, and is marked `set_aside`.
MatchRecords read_held_matches(Database& database, const std::string& node);

// messages.cpp. A message has a row for each recipient, until that has acted on it or is gone.

/// Stored as numbers. The body of `displaced` is a player, and that of `give_away` a GiveAway.
enum class MessageKind { for_match, for_node, displaced, give_away };

struct Delivery {
  MessageKind kind = MessageKind::for_match;
  std::string recipient;
  Message message;
};

/// Returns the number of recipients.
std::size_t post_message(Database& database, const std::string& sender, const Recipients& to,
                         const Message& message);
void post_to_node(Database& database, const Delivery& delivery);
/// Whether a match or a message waits for the node.
bool has_work_waiting(Database& database, const std::string& node);
/// What has not yet been delivered to a node or to the matches that it holds, in order of id.
std::vector<Delivery> take_messages(Database& database, const std::string& node);
void delete_message(Database& database, const std::string& id, const std::string& recipient);
bool is_message_pending(Database& database, const std::string& id);

// tokens.cpp. Times are on the journal's own clock.

struct StoredToken {
  std::string hash;
  Player player;
  std::int64_t used_s = 0;
};

void insert_token(Database& database, const StoredToken& token, const std::string& node);
std::optional<StoredToken> read_token(Database& database, const std::string& hash);
void record_token_use(Database& database, const std::string& hash, std::int64_t now_s);
void delete_tokens_of(Database& database, const std::string& player);
/// Makes `node` the player's, and tells the one before. Returns false if the player has no token.
bool move_player(Database& database, const std::string& player, const std::string& node,
                 const std::string& message_id);

// reports.cpp

void insert_report(Database& database, const std::string& match, const std::string& owner,
                   const Report& report);
/// It writes, since it numbers new reports first.
ResultPage page_results(Database& database, const ResultQuery& query);
std::optional<std::string> result_of_match(Database& database, const std::string& match);
std::vector<Report> exchange_reports(Database& database, const ReportExchange& exchange,
                                     const std::string& node);
/// As part of `sweep`. Returns whether there may be more to delete.
bool sweep_reports(Database& database, const Retention& retention);

// retention.cpp

/// When room runs out, an owner that holds more than this part of it is the first to lose some.
constexpr std::uint64_t fair_share_of(std::uint64_t bytes) { return bytes / 16; }
/// The journal's own clock. It runs only while a server does, so a wrong date deletes nothing.
std::int64_t read_journal_time(Database& database);
/// Moves that clock on to `now_s`, counts newly closed matches, and deletes a bounded amount of
/// what is past the limits. Returns whether there may be more to do.
bool sweep(Database& database, const Retention& retention, std::int64_t now_s);

}  // namespace wreckon::store
