#pragma once

#include "sql/database.hpp"
#include "wreckon/store/journal.hpp"

// The nodes, and the fence. A node's name lasts for one epoch: from when it joins until it is
// retired. Every commit updates the epoch's row and retiring deletes it, so the database puts the
// two in one order: either the commit is in the log that the retirer reads, or it changes nothing.
namespace wreckon::store {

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
/// The first thing in each commit. A node numbers its commits from 1.
Fence pass_fence(Database& database, const std::string& node, std::uint64_t entry);
/// Ends the node's epoch, and leaves its matches as orphans. Returns how many, or nothing if the
/// epoch had ended already.
std::optional<std::size_t> retire_node(Database& database, const std::string& node);
std::vector<std::string> nodes_with_epochs(Database& database);

/// Unless `is_well`, it still proves the database to this node, but the others see no heartbeat.
void write_heartbeat(Database& database, const std::string& node, std::size_t matches,
                     bool is_well);
std::vector<NodeRow> read_nodes(Database& database);

}  // namespace wreckon::store
