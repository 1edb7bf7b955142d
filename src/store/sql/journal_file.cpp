#include "sql/engines.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>

#include "sql/files.hpp"
#include "sql/sqlite.hpp"

namespace wreckon::store {
namespace {

constexpr int application_id = 0x57524B4E;  // "WRKN"
constexpr int reader_flags = SQLITE_OPEN_READONLY | SQLITE_OPEN_URI;

// Only FULL survives a loss of power. Debian turns secure_delete on, which would write every freed
// page again.
constexpr const char* writer_settings = R"(
  PRAGMA journal_mode = WAL;
  PRAGMA synchronous = FULL;
  PRAGMA secure_delete = OFF;
  PRAGMA cache_size = -512;
  PRAGMA journal_size_limit = 16777216;
)";

// The tables `history`, `content` and `uses` are the same in both formats. The old log becomes that
// of a node that has died, so the next server takes its matches over.
constexpr const char* migration_from_1 = R"(
  DROP TRIGGER count_closed;
  DROP TRIGGER delete_match;
  DROP TRIGGER delete_unused_content;
  DROP TABLE totals;
  ALTER TABLE log RENAME TO old_log;
  ALTER TABLE matches RENAME TO old_matches;
  ALTER TABLE tokens RENAME TO old_tokens;
  {}
  INSERT INTO epochs VALUES ('format-1', 0);
  INSERT INTO nodes VALUES ('format-1', '', x'', x'', 0, 0);
  INSERT INTO log SELECT 'format-1', entry, records FROM old_log;
  INSERT INTO matches (id, status, node, tenure, listing, record)
    SELECT id, 'held', 'format-1', 0, x'', x'' FROM old_matches WHERE closed_s IS NULL;
  INSERT INTO matches (id, status, node, tenure, ordinal, closed_s, bytes, listing, record)
    SELECT id, 'closed', '', 0, row_number() OVER (ORDER BY closed_s, rowid), closed_s, bytes, x'',
           record FROM old_matches WHERE closed_s NOT NULL;
  INSERT INTO tokens (hash, player, details, used_s) SELECT * FROM old_tokens;
  INSERT INTO owners SELECT owner, sum(bytes) FROM matches GROUP BY owner;
  UPDATE totals SET
    closed_bytes = ifnull((SELECT bytes FROM owners), 0),
    last_ordinal = ifnull((SELECT max(ordinal) FROM matches), 0),
    now_s = min(CAST(strftime('%s') AS INTEGER),
                max(ifnull((SELECT max(closed_s) FROM matches), 0),
                    ifnull((SELECT max(used_s) FROM tokens), 0)));
  DROP TABLE old_log;
  DROP TABLE old_matches;
  DROP TABLE old_tokens;
)";

/// 0 if it is still empty.
std::int64_t format_of(Sqlite& database) {
  const auto id = database.number("PRAGMA application_id");
  if (id == 0 && database.number("SELECT count(*) FROM sqlite_schema") == 0) return 0;
  if (id != application_id) throw Unusable("it is not a Wreckon journal");
  const auto version = database.number("PRAGMA user_version");
  check_format(version, "it");
  return version;
}

/// Gives an empty database the tables, and brings an older one up to date.
void migrate(Sqlite& database) {
  const auto version = format_of(database);
  if (version == format_version) return;
  const std::string tables = schema_script("TEXT", "BLOB");
  database.transaction(Database::Mode::write, [&] {
    database.run_script(version == 0 ? tables : fmt::format(migration_from_1, tables));
    database.run_script(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}",
                                    application_id, format_version));
  });
}

std::string uri_of(const std::filesystem::path& file, const std::string& options) {
  std::string uri = "file:";
  for (const unsigned char byte : absolute(file).string()) uri += fmt::format("%{:02x}", byte);
  return uri + '?' + options;
}

/// Reads a journal without SQLite's locks, and so keeps servers out of its folder meanwhile.
class UnlockedReader final : public Sqlite {
 public:
  UnlockedReader(const std::filesystem::path& file, bool has_log)
      : Sqlite(uri_of(file, has_log ? "vfs=unix-none" : "immutable=1"), reader_flags),
        folder_(absolute(file).parent_path(), O_RDONLY | O_DIRECTORY) {
    if (flock(folder_.get(), LOCK_SH | LOCK_NB) != 0) {
      throw std::runtime_error("a server is writing to it, and this user may not share its locks");
    }
    sqlite3_db_config(handle(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
    run_script("PRAGMA locking_mode = EXCLUSIVE");  // keeps the log's index in memory
  }

 private:
  Descriptor folder_;
};

/// SQLite's locks need two files beside the journal, which a full or read-only disk may refuse.
std::unique_ptr<Sqlite> open_reader(const std::filesystem::path& file) {
  {
    auto database = std::make_unique<Sqlite>(uri_of(file, ""), reader_flags);
    const int result = sqlite3_exec(database->handle(), "PRAGMA schema_version", {}, {}, {});
    const bool lacks_files = result == SQLITE_CANTOPEN || result == SQLITE_READONLY ||
                             result == SQLITE_IOERR || result == SQLITE_FULL;
    if (!lacks_files) return database;
  }
  const auto log = std::filesystem::path(file).concat("-wal");
  return std::make_unique<UnlockedReader>(file, exists(log) && file_size(log) > 0);
}

/// SQLite deletes the copy when it is closed.
std::unique_ptr<Sqlite> temporary_copy(const Sqlite& original) {
  auto copy = std::make_unique<Sqlite>("", SQLITE_OPEN_READWRITE);
  sqlite3_backup* backup = sqlite3_backup_init(copy->handle(), "main", original.handle(), "main");
  const int result = backup != nullptr ? sqlite3_backup_step(backup, -1) : SQLITE_ERROR;
  sqlite3_backup_finish(backup);
  copy->check(result);
  return copy;
}

[[noreturn]] void refuse_file(const std::filesystem::path& file, const std::exception& error) {
  throw std::runtime_error(fmt::format("cannot use {}: {}", file.string(), error.what()));
}

}  // namespace

std::unique_ptr<Database> open_in_memory() {
  auto database = std::make_unique<Sqlite>(":memory:", SQLITE_OPEN_READWRITE);
  migrate(*database);
  return database;
}

std::unique_ptr<Database> open_file_to_write(const std::filesystem::path& file) try {
  // Closing a refused file must not move its write-ahead log into it.
  const bool has_log = exists(std::filesystem::path(file).concat("-wal"));
  auto database = std::make_unique<Sqlite>(absolute(file), SQLITE_OPEN_READWRITE);
  sqlite3_db_config(database->handle(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, has_log ? 1 : 0, nullptr);
  format_of(*database);
  sqlite3_db_config(database->handle(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, nullptr);
  database->run_script(writer_settings);
  migrate(*database);
  return database;
} catch (const std::runtime_error& error) {
  refuse_file(file, error);
}

std::unique_ptr<Database> open_file_to_read(const std::filesystem::path& file) try {
  auto database = open_reader(file);
  const auto version = format_of(*database);
  if (version == 0) throw Unusable("it is empty");
  if (version < format_version) {
    database = temporary_copy(*database);
    migrate(*database);
  }
  return database;
} catch (const std::runtime_error& error) {
  refuse_file(file, error);
}

void write_new_file(const std::filesystem::path& file, const std::function<void(Database&)>& fill) {
  create_whole(file, [&](int descriptor) {
    Sqlite database(std::to_string(descriptor), SQLITE_OPEN_READWRITE, descriptor_vfs());
    database.run_script("PRAGMA journal_mode = OFF");  // the file is thrown away if this fails
    migrate(database);
    database.transaction(Database::Mode::write, [&] { fill(database); });
  });
}

}  // namespace wreckon::store
