#include "tables/nodes.hpp"

#include "tables/matches.hpp"

namespace wreckon::store {

void register_node(Database& database, const NodeRow& row) {
  database.run("INSERT INTO epochs VALUES ($1, 0) ON CONFLICT DO NOTHING", row.node);
  database.run(
      "INSERT INTO nodes (node, process, tcp, url) VALUES ($1, $2, $3, $4) "
      "ON CONFLICT (node) DO UPDATE SET beats = nodes.beats + 1",
      row.node, row.process, Blob{row.address.tcp}, Blob{row.address.url});
}

Fence pass_fence(Database& database, const std::string& node, std::uint64_t entry) {
  if (database.number("UPDATE epochs SET entry = $2 WHERE node = $1 AND entry = $2 - 1 RETURNING 1",
                      node, entry) == 1) {
    return Fence::passed;
  }
  // A write, since only that waits until the standby has the earlier try.
  const Rows last =
      database.query("UPDATE epochs SET entry = entry WHERE node = $1 RETURNING entry", node);
  if (last.empty()) return Fence::retired;
  return last.front().number(0) == static_cast<std::int64_t>(entry) ? Fence::repeated
                                                                    : Fence::behind;
}

std::optional<std::size_t> retire_node(Database& database, const std::string& node) {
  if (database.number("DELETE FROM epochs WHERE node = $1 RETURNING 1", node) == 0) return {};
  const MatchRecords held = read_held_matches(database, node);
  database.run("DELETE FROM log WHERE node = $1", node);
  for (const auto& [id, record] : held) pass_match(database, id, record, "");
  database.run("DELETE FROM nodes WHERE node = $1", node);
  database.run("DELETE FROM messages WHERE recipient = $1 AND kind <> 0", node);
  return held.size();
}

std::vector<std::string> nodes_with_epochs(Database& database) {
  std::vector<std::string> nodes;
  for (const Row& row : database.query("SELECT node FROM epochs")) nodes.push_back(row.bytes(0));
  return nodes;
}

void write_heartbeat(Database& database, const std::string& node, std::size_t matches,
                     bool is_well) {
  database.run(
      "UPDATE nodes SET beats = beats + $3, matches = $2 + "
      "(SELECT count(*) FROM matches WHERE status = 'waiting' AND node = $1) WHERE node = $1",
      node, matches, is_well);
}

std::vector<NodeRow> read_nodes(Database& database) {
  std::vector<NodeRow> nodes;
  for (const Row& row :
       database.query("SELECT node, process, tcp, url, beats, matches FROM nodes ORDER BY node")) {
    nodes.push_back(
        {row.bytes(0), row.bytes(1), {row.bytes(2), row.bytes(3)}, row.number(4), row.number(5)});
  }
  return nodes;
}

}  // namespace wreckon::store
