#include "sqlite/files.hpp"
#include "sqlite/open.hpp"
#include "sqlite/tables.hpp"
#include "wreckon/core/codec.hpp"

namespace wreckon::store::sqlite {
namespace {

class SqliteArchive final : public Archive {
 public:
  explicit SqliteArchive(const std::filesystem::path& file)
      : database_(open_tables(file, Database::Access::read)) {
    database_.run("BEGIN");  // all that follows sees one moment
    open_ = read_log(database_).open_matches;
  }

  void for_each_match(const std::function<void(const StoredMatch&)>& visit) override {
    for (const auto& [id, match] : open_) visit(as_stored(id, match, true));
    Rows rows = database_.query("SELECT id, record FROM matches WHERE closed_s NOT NULL");
    while (rows.step()) {
      visit(as_stored(std::string(rows.bytes(0)), decode<MatchRecord>(rows.bytes(1)), false));
    }
  }

  void read_history(const std::string& match,
                    const std::function<void(const std::string&)>& visit) override {
    if (database_.number("SELECT 1 FROM matches WHERE id = ?", match) == 0) {
      throw std::runtime_error("the journal has no match " + match);
    }
    HistoryReader reader(visit);
    Rows rows =
        database_.query("SELECT chapter FROM history WHERE match = ? ORDER BY first", match);
    while (rows.step()) reader.read(decode<Chapter>(rows.bytes(0)));
    if (const auto open = open_.find(match); open != open_.end()) {
      reader.read({match, open->second.archived, open->second.history});
    }
  }

  std::string content(const std::string& hash) override { return read_content(database_, hash); }

 private:
  Database database_;
  MatchRecords open_;
};

}  // namespace

std::unique_ptr<Archive> open_archive(const std::filesystem::path& folder_or_file) {
  const auto file = is_directory(folder_or_file) ? journal_file_in(folder_or_file) : folder_or_file;
  if (!exists(file)) {
    throw std::runtime_error("there is no journal in " + folder_or_file.string() +
                             ": give the server's --state");
  }
  return std::make_unique<SqliteArchive>(file);
}

}  // namespace wreckon::store::sqlite
