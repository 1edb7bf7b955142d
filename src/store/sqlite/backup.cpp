#include "sqlite/backup.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include "sqlite/files.hpp"
#include "sqlite/tables.hpp"
#include "wreckon/core/codec.hpp"

namespace wreckon::store::sqlite {
namespace {

class FileCopy final : public JournalCopy {
 public:
  explicit FileCopy(Database& database) : database_(database) {}

  void add_content(const Content& content) override { write_content(database_, content); }
  void add_chapter(Chapter chapter) override { write({.chapters = {std::move(chapter)}}); }
  void add_open_match(const std::string& id, MatchRecord record) override {
    write({.entry = ++entries_,
           .records = encode(std::vector{LogRecord{id, record}}),
           .bids = {{id, std::move(record)}}});
  }
  void add_closed_match(const std::string& id, MatchRecord record) override {
    write({.closed = {{id, record}}, .bids = {{id, std::move(record)}}});
  }
  void add_token(TokenChange token) override { write({.tokens = {std::move(token)}}); }

 private:
  void write(Commit commit) { write_commit(database_, commit); }

  Database& database_;
  std::uint64_t entries_ = 0;
};

Inventory count_stored(Database& database) {
  return {database.number("SELECT count(*) FROM matches WHERE closed_s IS NULL"),
          database.number("SELECT count(*) FROM matches WHERE closed_s NOT NULL"),
          database.number("SELECT count(*) FROM tokens")};
}

/// So that what root restores is the service's to write.
void give_to_owner_of_folder(const std::filesystem::path& file) {
  struct stat folder{};
  if (geteuid() != 0 || stat(file.parent_path().c_str(), &folder) != 0) return;
  if (chown(file.c_str(), folder.st_uid, folder.st_gid) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot hand over " + file.string());
  }
}

}  // namespace

void copy_journal(const std::filesystem::path& folder, const std::filesystem::path& file) {
  Database journal = open_tables(existing_journal(folder), Database::Access::read);
  create_whole(file, [&](const std::filesystem::path& empty) {
    journal.run("VACUUM INTO ?", empty.native());
  });
}

void install_backup(const std::filesystem::path& file, const std::filesystem::path& folder) {
  const StateFolder locked(folder);
  {
    // Closing it as its last writer also removes its write-ahead log.
    Database present = open_tables(locked.journal_file(), Database::Access::write);
    const Inventory held = count_stored(present);
    if (held.open_matches + held.closed_matches + held.tokens > 0) {
      throw std::runtime_error(folder.string() +
                               " holds a journal already: move the folder aside, or name another");
    }
  }
  remove(locked.journal_file());
  copy_journal(file, locked.journal_file());
  give_to_owner_of_folder(locked.journal_file());
}

void write_backup(const std::filesystem::path& file, const FillCopy& fill) {
  create_whole(file, [&](const std::filesystem::path& empty) {
    Database database = open_tables(empty, Database::Access::write);
    database.run_script("PRAGMA journal_mode = OFF");  // the file is thrown away if this fails
    database.in_transaction([&] {
      FileCopy copy(database);
      fill(copy);
      database.run("DELETE FROM history WHERE match NOT IN (SELECT id FROM matches)");
    });
  });
}

void read_backup(const std::filesystem::path& file, JournalCopy& copy) {
  Database database = open_tables(file, Database::Access::read);
  database.run("BEGIN");
  const auto add_history = [&](const std::string& id) {
    for (Rows rows =
             database.query("SELECT chapter FROM history WHERE match = ? ORDER BY first", id);
         rows.step();) {
      copy.add_chapter(decode<Chapter>(rows.bytes(0)));
    }
  };
  for (Rows rows = database.query("SELECT hash FROM content"); rows.step();) {
    const std::string hash(rows.bytes(0));
    copy.add_content({hash, std::make_shared<std::string>(read_content(database, hash))});
  }
  for (Rows rows = database.query("SELECT hash, player, details, used_s FROM tokens");
       rows.step();) {
    copy.add_token({.hash = std::string(rows.bytes(0)),
                    .player = {std::string(rows.bytes(1)), std::string(rows.bytes(2))},
                    .used_s = rows.number(3)});
  }
  for (Rows rows = database.query(
           "SELECT id, record FROM matches WHERE closed_s NOT NULL ORDER BY closed_s");
       rows.step();) {
    const std::string id(rows.bytes(0));
    add_history(id);
    copy.add_closed_match(id, decode<MatchRecord>(rows.bytes(1)));
  }
  for (auto& [id, record] : read_log(database).open_matches) {
    add_history(id);
    copy.add_open_match(id, std::move(record));
  }
}

void require_sound(const std::filesystem::path& file) {
  Database database = open_tables(file, Database::Access::read);
  if (database.number("SELECT quick_check = 'ok' FROM pragma_quick_check") == 0) {
    throw std::runtime_error("cannot use " + file.string() + ": it is damaged");
  }
}

Inventory inventory_of(const std::filesystem::path& file) {
  Database database = open_tables(file, Database::Access::read);
  return count_stored(database);
}

}  // namespace wreckon::store::sqlite
