#include "sqlite/files.hpp"
#include "sqlite/open.hpp"
#include "sqlite/tables.hpp"
#include "wreckon/core/codec.hpp"

namespace wreckon::store::sqlite {
namespace {

/// No query stays open while a caller works, since the server's write-ahead log would grow for as
/// long as it did.
class SqliteArchive final : public Archive {
 public:
  explicit SqliteArchive(const std::filesystem::path& file)
      : database_(open_tables(file, Database::Access::read)) {
    database_.run("BEGIN");
    open_ = read_log(database_).open_matches;
    database_.run("COMMIT");
  }

  void for_each_match(const std::function<void(const StoredMatch&)>& visit) override {
    for (const auto& [id, match] : open_) visit(as_stored(id, match, true));
    for (auto closed = closed_after(""); closed; closed = closed_after(closed->id)) {
      if (!open_.contains(closed->id)) visit(*closed);
    }
  }

  void read_history(const std::string& match,
                    const std::function<void(const std::string&)>& visit) override {
    HistoryReader reader(visit);
    for (auto chapter = chapter_from(match, 0); chapter;
         chapter = chapter_from(match, chapter->first + 1)) {
      reader.read(*chapter);
    }
    // Asked last, in case retention took the match meanwhile.
    if (database_.number("SELECT 1 FROM matches WHERE id = ?", match) == 0) {
      throw std::runtime_error("the journal has no match " + match);
    }
    if (const auto open = open_.find(match); open != open_.end()) {
      reader.read({match, open->second.archived, open->second.history});
    }
  }

  std::string content(const std::string& hash) override { return read_content(database_, hash); }

 private:
  std::optional<StoredMatch> closed_after(const std::string& id) {
    Rows rows = database_.query(
        "SELECT id, record FROM matches WHERE id > ? AND closed_s NOT NULL ORDER BY id LIMIT 1",
        id);
    if (!rows.step()) return std::nullopt;
    return as_stored(std::string(rows.bytes(0)), decode<MatchRecord>(rows.bytes(1)), false);
  }

  std::optional<Chapter> chapter_from(const std::string& match, std::uint64_t first) {
    Rows rows = database_.query(
        "SELECT chapter FROM history WHERE match = ? AND first >= ? ORDER BY first LIMIT 1", match,
        first);
    return rows.step() ? std::optional(decode<Chapter>(rows.bytes(0))) : std::nullopt;
  }

  Database database_;
  MatchRecords open_;
};

}  // namespace

std::unique_ptr<Archive> open_archive(const std::filesystem::path& folder_or_file) {
  return std::make_unique<SqliteArchive>(existing_journal(folder_or_file));
}

}  // namespace wreckon::store::sqlite
