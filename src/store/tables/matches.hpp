#pragma once

#include "records.hpp"
#include "sql/database.hpp"

// The directory of matches. A match reaches a node in only one way, whether it is new, resumed,
// taken over, handed over or restored: its row, with its whole record, waits for that node to take
// it.
namespace wreckon::store {

/// Returns false, and changes nothing, if the id is taken.
bool insert_match(Database& database, const std::string& id, const MatchRecord& record,
                  const std::string& node);
void write_listing(Database& database, const std::string& id, const Listing& listing);
void write_log_entry(Database& database, const std::string& node, const LogEntry& entry);
/// Leaves a held match waiting for `node`, which may be empty.
void pass_match(Database& database, const std::string& id, const MatchRecord& record,
                const std::string& node);
/// `node` holds these from now on, each in a new tenure.
MatchRecords take_waiting_matches(Database& database, const std::string& node, std::size_t most);
void close_match(Database& database, const std::string& id, const MatchRecord& record);

/// A record that is damaged comes back empty, so that its match is set aside.
MatchRecord read_record(const std::string& stored);
/// The matches that a node holds, as of its last commit.
MatchRecords read_held_matches(Database& database, const std::string& node);

bool has_waiting_matches(Database& database, const std::string& node);
/// Gives a node to each open match that waits for one that has gone, or for none.
void share_out_orphans(Database& database, const std::function<std::string()>& next_node);

/// The node that holds an open match or is to take it, which may be empty.
std::optional<std::string> node_of_match(Database& database, const std::string& id);
/// By node.
std::map<std::string, std::int64_t> count_open_matches(Database& database);
std::vector<ListedMatch> list_matches(Database& database, const ListQuery& query);

}  // namespace wreckon::store
