#include "tables/tables.hpp"
#include "wreckon/core/codec.hpp"

namespace wreckon::store {
namespace {

Fence pass_fence(Database& database, const std::string& node, std::int64_t entry) {
  constexpr auto raise =
      "UPDATE epochs SET entry = $2 WHERE node = $1 AND entry = $2 - 1 RETURNING 1";
  if (database.number(raise, node, entry) == 1) return Fence::passed;
  // A write, since only that waits until the standby has the earlier try.
  const Rows last =
      database.query("UPDATE epochs SET entry = entry WHERE node = $1 RETURNING entry", node);
  if (last.empty()) return Fence::retired;
  return last.front().number(0) == entry ? Fence::repeated : Fence::behind;
}

}  // namespace

void register_node(Database& database, const NodeRow& row) {
  database.run("INSERT INTO epochs VALUES ($1, 0) ON CONFLICT DO NOTHING", row.node);
  database.run("INSERT INTO nodes VALUES ($1, $2, $3, $4, 0, 0) ON CONFLICT DO NOTHING", row.node,
               row.process, Blob{row.address.tcp}, Blob{row.address.url});
}

Fence append_to_log(Database& database, const std::string& node, const LogEntry& entry) {
  const Fence fence = pass_fence(database, node, entry.number);
  if (fence != Fence::passed) return fence;
  if (entry.needless_from < entry.needless_until) {
    database.run("DELETE FROM log WHERE node = $1 AND entry >= $2 AND entry < $3", node,
                 entry.needless_from, entry.needless_until);
  }
  if (!entry.records.empty()) {
    database.run("INSERT INTO log VALUES ($1, $2, $3)", node, entry.number, Blob{entry.records});
  }
  for (const Chapter& chapter : entry.chapters) {
    database.run(
        "INSERT INTO history VALUES ($1, $2, $3) "
        "ON CONFLICT (match, first) DO UPDATE SET chapter = excluded.chapter",
        chapter.match, chapter.first, Blob{encode(chapter)});
  }
  return fence;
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

void write_heartbeat(Database& database, const std::string& node, std::size_t held, bool is_well) {
  database.run(
      "UPDATE nodes SET beats = beats + $3, matches = $2 + "
      "(SELECT count(*) FROM matches WHERE status = 'waiting' AND node = $1) WHERE node = $1",
      node, held, is_well);
}

std::vector<NodeRow> read_nodes(Database& database) {
  std::vector<NodeRow> nodes;
  for (const Row& row : database.query("SELECT * FROM nodes")) {
    nodes.push_back(
        {row.bytes(0), row.bytes(1), {row.bytes(2), row.bytes(3)}, row.number(4), row.number(5)});
  }
  return nodes;
}

}  // namespace wreckon::store
