#include "tables/tables.hpp"

#include <algorithm>
#include <limits>

#include "compression.hpp"
#include "wreckon/core/codec.hpp"
#include "wreckon/store/damage.hpp"

namespace wreckon::store {
namespace {

void add_players(Database& database, const std::string& id, const Listing& listing) {
  for (const std::string& player : listing.players) {
    database.run("INSERT INTO players VALUES ($1, $2) ON CONFLICT DO NOTHING", player, id);
  }
}

}  // namespace

// The tenure is -1, so that the first node to take it has the tenure 0.
bool insert_match(Database& database, const std::string& id, const MatchRecord& record,
                  const std::string& node) {
  const bool is_new = database.number(
                          "INSERT INTO matches (id, status, node, tenure, owner, hidden, listing, "
                          "record) VALUES ($1, 'waiting', $2, -1, $3, $4, $5, $6) "
                          "ON CONFLICT DO NOTHING RETURNING 1",
                          id, node, record.owner, record.listing.hidden,
                          Blob{encode(record.listing)}, Blob{encode(record)}) == 1;
  if (is_new) add_players(database, id, record.listing);
  return is_new;
}

void write_listing(Database& database, const std::string& id, const Listing& listing) {
  database.run("UPDATE matches SET hidden = $2, listing = $3 WHERE id = $1", id, listing.hidden,
               Blob{encode(listing)});
  database.run("DELETE FROM players WHERE match = $1", id);
  add_players(database, id, listing);
}

void add_content(Database& database, const std::string& id, const std::vector<Content>& content) {
  for (const Content& item : content) {
    if (database.number("SELECT 1 FROM content WHERE hash = $1", item.hash) == 0) {
      database.run("INSERT INTO content VALUES ($1, $2) ON CONFLICT DO NOTHING", item.hash,
                   Blob{compress(*item.bytes, Effort::lasting)});
    }
    database.run("INSERT INTO uses VALUES ($1, $2) ON CONFLICT DO NOTHING", id, item.hash);
  }
}

std::shared_ptr<const std::string> read_content(Database& database, const std::string& hash) {
  const Rows rows = database.query("SELECT packed FROM content WHERE hash = $1", hash);
  auto bytes = rows.empty() ? std::nullopt : unless_damaged(decompress, rows[0].bytes(0));
  return bytes ? std::make_shared<std::string>(std::move(*bytes)) : nullptr;
}

void pass_match(Database& database, const std::string& id, const MatchRecord& record,
                const std::string& node) {
  database.run(
      "UPDATE matches SET status = 'waiting', node = $2, tenure = $3, record = $4 WHERE id = $1",
      id, node, record.tenure, Blob{encode(record)});
  database.run("UPDATE messages SET delivered = 0 WHERE recipient = $1 AND kind = 0", id);
}

MatchRecords take_waiting_matches(Database& database, const std::string& node, std::size_t most) {
  MatchRecords taken;
  for (const Row& row : database.query(
           "UPDATE matches SET status = 'held', tenure = tenure + 1 WHERE node = $1 AND id IN "
           "(SELECT id FROM matches WHERE status = 'waiting' AND node = $1 LIMIT $2) "
           "RETURNING id, tenure, record, length(listing)",
           node, most)) {
    MatchRecord& record = taken[row.bytes(0)] = read_record(row.bytes(2));
    record.tenure = static_cast<std::uint32_t>(row.number(1));
    // Format 1 kept the listing only in the record.
    if (row.number(3) == 0) write_listing(database, row.bytes(0), record.listing);
  }
  return taken;
}

void close_match(Database& database, const std::string& id, const MatchRecord& record) {
  const std::string stored = encode(record);
  database.run(
      "UPDATE matches SET status = 'closed', node = '', bytes = $2, record = $3 WHERE id = $1", id,
      stored.size() + record.history_bytes, Blob{stored});
  database.run("DELETE FROM players WHERE match = $1", id);
}

ClosedMatch read_closed_match(Database& database, const std::string& id) {
  ClosedMatch closed{.result = result_of_match(database, id)};
  const Rows rows =
      database.query("SELECT record FROM matches WHERE id = $1 AND status = 'closed'", id);
  if (rows.empty()) return closed;
  const MatchRecord record = read_record(rows[0].bytes(0));
  // It may crash the server again.
  if (record.set_aside) return closed;
  for (const std::string& hash : record.content) {
    closed.content.push_back({hash, read_content(database, hash)});
    if (!closed.content.back().bytes) return closed;
  }
  closed.state = unless_damaged(decompress, record.state).value_or("");
  return closed;
}

MatchRecord read_record(const std::string& stored) {
  return unless_damaged(decode<MatchRecord>, stored).value_or(MatchRecord{});
}

void share_out_orphans(Database& database, const std::function<std::string()>& next_node) {
  Rows orphans = database.query(
      "SELECT id, node FROM matches WHERE status = 'waiting' "
      "AND node NOT IN (SELECT node FROM epochs)");
  std::ranges::sort(orphans, {}, &Row::cells);  // so that two nodes lock them in the same order
  for (const Row& orphan : orphans) {
    // To test for 'waiting' would have PostgreSQL read all of that index for each.
    database.run(
        "UPDATE matches SET node = $3 WHERE id = $1 AND node = $2 AND status NOT IN ('held', "
        "'closed')",
        orphan.bytes(0), orphan.bytes(1), next_node());
  }
}

std::optional<std::string> node_of_match(Database& database, const std::string& id) {
  const Rows rows =
      database.query("SELECT node FROM matches WHERE id = $1 AND status <> 'closed'", id);
  return rows.empty() ? std::nullopt : std::optional(rows.front().bytes(0));
}

std::int64_t count_matches_of(Database& database, const std::string& node) {
  return database.number("SELECT count(*) FROM matches WHERE status <> 'closed' AND node = $1",
                         node);
}

std::vector<ListedMatch> list_matches(Database& database, const ListQuery& query) {
  const auto limit = std::min<std::size_t>(query.limit, std::numeric_limits<std::int32_t>::max());
  const Rows rows =
      query.player.empty()
          ? database.query(
                "SELECT id, listing, tcp, url FROM matches LEFT JOIN nodes USING (node) "
                "WHERE status <> 'closed' AND id > $1 AND hidden <= $2 ORDER BY id LIMIT $3",
                query.after, query.with_hidden, limit)
          : database.query(
                "SELECT id, listing, tcp, url FROM players JOIN matches ON id = match "
                "LEFT JOIN nodes USING (node) WHERE player = $1 AND match > $2 "
                "ORDER BY match LIMIT $3",
                query.player, query.after, limit);
  std::vector<ListedMatch> listed;
  for (const Row& row : rows) {
    // A match from format 1 has no listing until it is taken.
    if (auto listing = unless_damaged(decode<Listing>, row.bytes(1)))
      listed.push_back({row.bytes(0), std::move(*listing), {row.bytes(2), row.bytes(3)}});
  }
  return listed;
}

}  // namespace wreckon::store
