#include "sqlite/tables.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "compression.hpp"
#include "wreckon/core/codec.hpp"

namespace wreckon::store::sqlite {
namespace {

constexpr int application_id = 0x57524B4E;  // "WRKN"
constexpr int most_matches_swept = 64;
constexpr int most_tokens_swept = 1024;

constexpr const char* schema = R"(
  CREATE TABLE log (entry INTEGER PRIMARY KEY, records BLOB NOT NULL);
  -- While a match is open, closed_s is null and its record is in the log.
  CREATE TABLE matches (id TEXT PRIMARY KEY, closed_s INTEGER, bytes INTEGER, record BLOB);
  CREATE INDEX matches_by_age ON matches (closed_s);
  CREATE TABLE history (match TEXT, first INTEGER, chapter BLOB, PRIMARY KEY (match, first));
  CREATE TABLE content (hash TEXT PRIMARY KEY, packed BLOB NOT NULL);
  CREATE TABLE uses (match TEXT, hash TEXT, PRIMARY KEY (match, hash)) WITHOUT ROWID;
  CREATE INDEX uses_by_hash ON uses (hash);
  CREATE TABLE tokens (hash TEXT PRIMARY KEY, player TEXT, details BLOB, used_s INTEGER);
  CREATE INDEX tokens_by_player ON tokens (player);
  CREATE INDEX tokens_by_age ON tokens (used_s);

  CREATE TABLE totals (closed_bytes INTEGER NOT NULL);
  INSERT INTO totals VALUES (0);
  CREATE TRIGGER count_closed AFTER UPDATE OF bytes ON matches BEGIN
    UPDATE totals SET closed_bytes = closed_bytes + new.bytes - ifnull(old.bytes, 0);
  END;
  CREATE TRIGGER delete_match AFTER DELETE ON matches BEGIN
    UPDATE totals SET closed_bytes = closed_bytes - ifnull(old.bytes, 0);
    DELETE FROM history WHERE match = old.id;
    DELETE FROM uses WHERE match = old.id;
  END;
  CREATE TRIGGER delete_unused_content AFTER DELETE ON uses
    WHEN NOT EXISTS (SELECT 1 FROM uses WHERE hash = old.hash) BEGIN
    DELETE FROM content WHERE hash = old.hash;
  END;
)";

// Only FULL survives a loss of power. Debian turns secure_delete on, which would write every freed
// page again.
constexpr const char* writer_settings = R"(
  PRAGMA journal_mode = WAL;
  PRAGMA synchronous = FULL;
  PRAGMA secure_delete = OFF;
  PRAGMA cache_size = -512;
  PRAGMA journal_size_limit = 16777216;
)";

void write_uses(Database& database, const std::string& id, const MatchRecord& match,
                const Commit& commit) {
  for (const std::string& hash : match.content) {
    database.run("INSERT OR IGNORE INTO uses VALUES (?, ?)", id, hash);
  }
  for (const Content& content : commit.content) {
    if (std::ranges::count(match.content, content.hash) > 0) write_content(database, content);
  }
}

void write_token(Database& database, const TokenChange& token) {
  switch (token.kind) {
    case TokenChange::Kind::add:
      database.run("REPLACE INTO tokens VALUES (?, ?, ?, ?)", token.hash, token.player.id,
                   Blob{token.player.details}, token.used_s);
      break;
    case TokenChange::Kind::use:
      database.run("UPDATE tokens SET used_s = ? WHERE hash = ?", token.used_s, token.hash);
      break;
    case TokenChange::Kind::revoke_all:
      database.run("DELETE FROM tokens WHERE player = ?", token.player.id);
      break;
  }
}

/// Returns whether the file is still empty.
bool check_identity(Database& database) {
  const auto id = database.number("PRAGMA application_id");
  if (id == 0 && database.number("SELECT count(*) FROM sqlite_schema") == 0) return true;
  if (id != application_id) throw std::runtime_error("it is not a Wreckon journal");
  check_format(static_cast<int>(database.number("PRAGMA user_version")), "it");
  return false;
}

}  // namespace

Database open_tables(const std::filesystem::path& file, Database::Access access) try {
  const bool was_closed_cleanly = !exists(std::filesystem::path(file).concat("-wal"));
  Database database(file, access);
  bool is_empty = false;
  try {
    is_empty = check_identity(database);
  } catch (const std::runtime_error&) {
    if (!was_closed_cleanly) database.leave_untouched();
    throw;
  }
  if (access == Database::Access::write) {
    database.run_script(writer_settings);
    if (is_empty) {
      database.run_script(
          fmt::format("BEGIN; {} PRAGMA application_id = {}; PRAGMA user_version = {}; COMMIT",
                      schema, application_id, format_version));
    }
  } else if (is_empty) {
    throw std::runtime_error("it is empty");
  }
  return database;
} catch (const std::runtime_error& error) {
  throw std::runtime_error(fmt::format("cannot use {}: {}", file.string(), error.what()));
}

StoredLog read_log(Database& database) {
  StoredLog log;
  MatchRecords logged;
  for (Rows rows = database.query("SELECT entry, records FROM log ORDER BY entry"); rows.step();) {
    if (log.extent.bytes == 0) log.extent.first_entry = rows.number(0);
    log.extent.next_entry = rows.number(0) + 1;
    log.extent.bytes += rows.bytes(1).size();
    replay_entry(logged, rows.bytes(1));
  }
  for (Rows rows = database.query("SELECT id FROM matches WHERE closed_s IS NULL"); rows.step();) {
    // One that a damaged log has lost gets an empty record, and so is set aside.
    const std::string id(rows.bytes(0));
    log.open_matches[id] = std::move(logged[id]);
  }
  return log;
}

std::string read_content(Database& database, const std::string& hash) {
  Rows rows = database.query("SELECT packed FROM content WHERE hash = ?", hash);
  if (!rows.step()) throw std::runtime_error("the journal has no map or catalogue " + hash);
  return decompress(rows.bytes(0));
}

void write_content(Database& database, const Content& content) {
  if (database.number("SELECT 1 FROM content WHERE hash = ?", content.hash) != 0) return;
  database.run("INSERT INTO content VALUES (?, ?)", content.hash,
               Blob{compress(*content.bytes, Effort::lasting)});
}

void write_commit(Database& database, Commit& commit) {
  if (!commit.records.empty()) {
    database.run("DELETE FROM log WHERE entry < ?", commit.oldest_entry);
    database.run("REPLACE INTO log VALUES (?, ?)", commit.entry, Blob{commit.records});
  }
  for (Bid& bid : commit.bids) {
    bid.won = database.run("INSERT OR IGNORE INTO matches (id) VALUES (?)", bid.match) == 1;
    if (bid.won) write_uses(database, bid.match, bid.record, commit);
  }
  for (const auto& [id, match] : commit.relisted) write_uses(database, id, match, commit);
  for (const Chapter& chapter : commit.chapters) {
    database.run("REPLACE INTO history VALUES (?, ?, ?)", chapter.match, chapter.first,
                 Blob{encode(chapter)});
  }
  for (const auto& [id, match] : commit.closed) {
    database.run(
        "UPDATE matches SET closed_s = ?2, record = ?3, bytes = length(?3) + "
        "(SELECT ifnull(sum(length(chapter)), 0) FROM history WHERE match = ?1) WHERE id = ?1",
        id, unix_seconds(), Blob{encode(match)});
  }
  for (const TokenChange& token : commit.tokens) write_token(database, token);
}

void drop_if_oversized(Database& database, const std::string& match, const Retention& retention) {
  database.run("DELETE FROM matches WHERE id = ? AND bytes > ?", match,
               retention.closed_match_bytes);
}

bool sweep(Database& database, const Retention& retention) {
  const std::int64_t now_s = unix_seconds();
  const auto delete_oldest_match_if_due = [&] {
    return database.run(
               "DELETE FROM matches WHERE rowid = "
               "(SELECT rowid FROM matches WHERE closed_s NOT NULL ORDER BY closed_s LIMIT 1) "
               "AND (closed_s < ? OR (SELECT closed_bytes FROM totals) > ?)",
               now_s - retention.closed_match_age.count(), retention.closed_match_bytes) > 0;
  };
  int matches = 0;
  while (matches < most_matches_swept && delete_oldest_match_if_due()) ++matches;
  const int tokens = database.run(
      "DELETE FROM tokens WHERE rowid IN (SELECT rowid FROM tokens WHERE used_s < ? LIMIT ?)",
      now_s - retention.unused_token_age.count(), most_tokens_swept);
  return matches == most_matches_swept || tokens == most_tokens_swept;
}

}  // namespace wreckon::store::sqlite
