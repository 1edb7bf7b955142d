#include <utility>

#include "tables/tables.hpp"

namespace wreckon::store {
namespace {

// In one sweep, or one statement, so that none is slow.
constexpr int most_matches_swept = 64;
constexpr int most_rows_deleted = 512;

void charge_owner(Database& database, const std::string& owner, std::int64_t bytes) {
  database.run("UPDATE totals SET closed_bytes = closed_bytes + $1", bytes);
  database.run(
      "INSERT INTO owners VALUES ($1, $2) "
      "ON CONFLICT (owner) DO UPDATE SET bytes = owners.bytes + excluded.bytes",
      owner, bytes);
  if (bytes < 0) database.run("DELETE FROM owners WHERE owner = $1 AND bytes = 0", owner);
}

void delete_match(Database& database, const std::string& id) {
  database.run("DELETE FROM matches WHERE id = $1", id);
  constexpr auto some_history =
      "DELETE FROM history WHERE match = $1 AND first IN "
      "(SELECT first FROM history WHERE match = $1 LIMIT $2) RETURNING 1";
  while (database.query(some_history, id, most_rows_deleted).size() == most_rows_deleted) continue;
  // If another node has just begun to use the content, the foreign key fails one of the two.
  for (const Row& row : database.query("DELETE FROM uses WHERE match = $1 RETURNING hash", id)) {
    database.run(
        "DELETE FROM content WHERE hash = $1 AND NOT EXISTS (SELECT 1 FROM uses WHERE hash = $1)",
        row.bytes(0));
  }
}

bool count_newly_closed(Database& database, std::int64_t limit) {
  const Rows rows = database.query(
      "SELECT id, owner, bytes FROM matches WHERE status = 'closed' AND ordinal = 0 LIMIT $1",
      most_matches_swept);
  for (const Row& row : rows) {
    // One that alone is past the limit would push out all of its owner's others first.
    if (row.number(2) > limit) {
      delete_match(database, row.bytes(0));
      continue;
    }
    database.run("UPDATE totals SET last_ordinal = last_ordinal + 1");
    database.run(
        "UPDATE matches SET (ordinal, closed_s) = (SELECT last_ordinal, now_s FROM totals) "
        "WHERE id = $1",
        row.bytes(0));
    charge_owner(database, row.bytes(1), row.number(2));
  }
  return rows.size() == most_matches_swept;
}

bool delete_one_if_due(Database& database, const Retention& retention) {
  Rows due = database.query(
      "SELECT id, owner, bytes, (SELECT now_s FROM totals) - closed_s, (SELECT closed_bytes FROM "
      "totals) "
      "FROM matches WHERE status = 'closed' AND ordinal > 0 ORDER BY ordinal LIMIT 1");
  if (due.empty()) return false;
  if (due[0].number(3) <= retention.closed_match_age.count()) {
    if (std::cmp_less_equal(due[0].number(4), retention.closed_match_bytes)) return false;
    const Rows over_share = database.query(
        "SELECT id, owner, bytes FROM matches WHERE ordinal > 0 AND owner = (SELECT owner "
        "FROM owners WHERE bytes > $1 ORDER BY bytes DESC LIMIT 1) ORDER BY ordinal LIMIT 1",
        fair_share_of(retention.closed_match_bytes));
    if (!over_share.empty()) due = over_share;
  }
  delete_match(database, due[0].bytes(0));
  charge_owner(database, due[0].bytes(1), -due[0].number(2));
  return true;
}

}  // namespace

std::int64_t read_journal_time(Database& database) {
  return database.number("SELECT now_s FROM totals");
}

// Commits leave the counting to this, so that they never wait for each other on the totals.
bool sweep(Database& database, const Retention& retention, std::int64_t now_s) {
  // This locks the totals, so a fleet has one sweep at a time.
  database.run("UPDATE totals SET now_s = CASE WHEN now_s < $1 THEN $1 ELSE now_s END", now_s);
  const bool more_to_count =
      count_newly_closed(database, static_cast<std::int64_t>(retention.closed_match_bytes));
  int deleted = 0;
  while (deleted < most_matches_swept && delete_one_if_due(database, retention)) ++deleted;
  database.run(
      "DELETE FROM messages WHERE CASE kind WHEN 0 THEN NOT EXISTS (SELECT 1 FROM matches "
      "WHERE matches.id = recipient AND status <> 'closed') "
      "ELSE recipient NOT IN (SELECT node FROM epochs) END");
  const Rows tokens = database.query(
      "DELETE FROM tokens WHERE hash IN (SELECT hash FROM tokens AS unused WHERE used_s < $1 AND "
      "NOT EXISTS (SELECT 1 FROM players WHERE player = unused.player) LIMIT $2) RETURNING 1",
      now_s - retention.unused_token_age.count(), most_rows_deleted);
  const bool more_reports = sweep_reports(database, retention);
  return more_to_count || more_reports || deleted == most_matches_swept ||
         tokens.size() == most_rows_deleted;
}

}  // namespace wreckon::store
