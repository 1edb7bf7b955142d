#include "compression.hpp"
#include "platform.hpp"
#include "tables/tables.hpp"
#include "wreckon/core/codec.hpp"
#include "wreckon/store/damage.hpp"

namespace wreckon::store {
namespace {

constexpr int archive_rows_per_read = 64;

StoredMatch as_stored(const std::string& id, const MatchRecord& match, bool open) {
  auto state = unless_damaged(decompress, match.state);
  StoredMatch stored{id, match.created_s, open, match.set_aside || !state};
  if (state) stored.state = std::move(*state);
  return stored;
}

/// No transaction stays open while a caller works, since the database could reuse no room for as
/// long as it did.
class SqlArchive final : public Archive {
 public:
  explicit SqlArchive(std::unique_ptr<Database> database) : database_(std::move(database)) {
    database_->transaction(Database::Mode::snapshot, [&] {
      for (const NodeRow& row : read_nodes(*database_))
        open_.merge(read_held_matches(*database_, row.node));
      for (const Row& row :
           database_->query("SELECT id, record FROM matches WHERE status = 'waiting'")) {
        open_[row.bytes(0)] = read_record(row.bytes(1));
      }
    });
  }

  void for_each_match(const std::function<void(const StoredMatch&)>& visit) override {
    for (const auto& [id, match] : open_) visit(as_stored(id, match, true));
    for (Rows rows = matches_after(""); !rows.empty(); rows = matches_after(rows.back().bytes(0))) {
      for (const Row& row : rows) {
        if (row.bytes(2) != "closed" || open_.contains(row.bytes(0))) continue;
        visit(as_stored(row.bytes(0), read_record(row.bytes(1)), false));
      }
    }
  }

  bool read_history(const std::string& match,
                    const std::function<void(const std::string&)>& visit) override {
    // Chapters may overlap each other, and the record that was read before them.
    std::uint64_t next = 0;
    const auto read = [&](const Chapter& chapter) {
      if (chapter.first > next) {
        throw std::runtime_error("part of the history of match " + match + " is no longer stored");
      }
      for (; next < chapter.first + chapter.items.size(); ++next) {
        visit(decompress(chapter.items[next - chapter.first]));
      }
    };
    for (Rows rows = chapters_after(match, -1); !rows.empty();
         rows = chapters_after(match, rows.back().number(0))) {
      for (const Row& row : rows) read(decode<Chapter>(row.bytes(1)));
    }
    // Asked last, in case retention took the match meanwhile.
    const Rows stored = database_->query("SELECT record FROM matches WHERE id = $1", match);
    if (stored.empty()) throw std::runtime_error("the journal has no match " + match);
    const auto open = open_.find(match);
    const MatchRecord record = open != open_.end() ? open->second : read_record(stored[0].bytes(0));
    read({match, record.archived, record.history});
    return !record.is_cut_short;
  }

  std::string content(const std::string& hash) override {
    if (const auto bytes = read_content(*database_, hash)) return *bytes;
    throw std::runtime_error("the map or catalogue " + hash + " is missing or damaged");
  }

 private:
  Rows matches_after(const std::string& id) {
    return database_->query(
        "SELECT id, record, status FROM matches WHERE id > $1 ORDER BY id LIMIT $2", id,
        archive_rows_per_read);
  }

  Rows chapters_after(const std::string& match, std::int64_t first) {
    return database_->query(
        "SELECT first, chapter FROM history WHERE match = $1 AND first > $2 ORDER BY first LIMIT "
        "$3",
        match, first, archive_rows_per_read);
  }

  std::unique_ptr<Database> database_;
  MatchRecords open_;
};

}  // namespace

std::unique_ptr<Archive> open_sql_archive(std::unique_ptr<Database> database) {
  return std::make_unique<SqlArchive>(std::move(database));
}

}  // namespace wreckon::store
