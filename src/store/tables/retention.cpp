#include "tables/retention.hpp"

#include <optional>

#include "tables/content.hpp"
#include "tables/messages.hpp"
#include "tables/tokens.hpp"

namespace wreckon::store {
namespace {

constexpr int most_matches_counted = 256;
constexpr int most_matches_deleted = 64;
constexpr int chapters_per_delete = 256;

struct ClosedMatch {
  std::string id;
  std::string owner;
  std::int64_t bytes = 0;
  std::int64_t closed_s = 0;
};

ClosedMatch closed_match_in(const Row& row) {
  return {row.bytes(0), row.bytes(1), row.number(2), row.number(3)};
}

/// One sweep. It holds the lock on the totals, so a fleet has one at a time, and commits never wait
/// for each other on a count that they share.
class Sweep {
 public:
  Sweep(Database& database, const Retention& retention, std::int64_t now_s)
      : database_(database), retention_(retention), now_s_(now_s) {
    const Row totals = database
                           .query(
                               "UPDATE totals SET now_s = CASE WHEN now_s < $1 THEN $1 ELSE now_s "
                               "END RETURNING now_s, closed_bytes, last_ordinal",
                               now_s)
                           .at(0);
    now_s_ = totals.number(0);
    closed_bytes_ = totals.number(1);
    last_ordinal_ = totals.number(2);
  }

  bool run() {
    const bool more_to_count = count_newly_closed();
    int deleted = 0;
    while (deleted < most_matches_deleted && delete_one_if_due()) ++deleted;
    database_.run("UPDATE totals SET closed_bytes = $1, last_ordinal = $2", closed_bytes_,
                  last_ordinal_);
    delete_undeliverable_messages(database_);
    const bool more_tokens =
        delete_tokens_unused_since(database_, now_s_ - retention_.unused_token_age.count());
    return more_to_count || deleted == most_matches_deleted || more_tokens;
  }

 private:
  bool count_newly_closed() {
    const Rows rows = database_.query(
        "SELECT id, owner, bytes, closed_s FROM matches WHERE status = 'closed' AND ordinal = 0 "
        "LIMIT $1",
        most_matches_counted);
    for (const Row& row : rows) {
      const ClosedMatch match = closed_match_in(row);
      // One that alone is past the limit would push out all of its owner's others first.
      if (is_over(match.bytes, retention_.closed_match_bytes)) {
        delete_match(match.id);
        continue;
      }
      database_.run("UPDATE matches SET ordinal = $2, closed_s = $3 WHERE id = $1", match.id,
                    ++last_ordinal_, now_s_);
      charge(match.owner, match.bytes);
    }
    return rows.size() == most_matches_counted;
  }

  bool delete_one_if_due() {
    const Rows oldest = database_.query(
        "SELECT id, owner, bytes, closed_s FROM matches WHERE status = 'closed' AND ordinal > 0 "
        "ORDER BY ordinal LIMIT 1");
    if (oldest.empty()) return false;
    ClosedMatch match = closed_match_in(oldest.front());
    if (now_s_ - match.closed_s <= retention_.closed_match_age.count()) {
      if (!is_over(closed_bytes_, retention_.closed_match_bytes)) return false;
      match = oldest_of_owner_over_share().value_or(match);
    }
    delete_match(match.id);
    charge(match.owner, -match.bytes);
    return true;
  }

  std::optional<ClosedMatch> oldest_of_owner_over_share() {
    const Rows rows = database_.query(
        "SELECT id, owner, bytes, closed_s FROM matches WHERE status = 'closed' AND ordinal > 0 "
        "AND owner = (SELECT owner FROM owners WHERE bytes > $1 ORDER BY bytes DESC LIMIT 1) "
        "ORDER BY owner, ordinal LIMIT 1",
        fair_share_of(retention_.closed_match_bytes));
    return rows.empty() ? std::nullopt : std::optional(closed_match_in(rows.front()));
  }

  void charge(const std::string& owner, std::int64_t bytes) {
    closed_bytes_ += bytes;
    database_.run(
        "INSERT INTO owners VALUES ($1, $2) "
        "ON CONFLICT (owner) DO UPDATE SET bytes = owners.bytes + excluded.bytes",
        owner, bytes);
    if (bytes < 0) database_.run("DELETE FROM owners WHERE owner = $1 AND bytes = 0", owner);
  }

  void delete_match(const std::string& id) {
    database_.run("DELETE FROM matches WHERE id = $1", id);
    // In pieces, so that no statement takes long enough to look like a dead server.
    while (database_
               .query("DELETE FROM history WHERE match = $1 AND first IN "
                      "(SELECT first FROM history WHERE match = $1 LIMIT $2) RETURNING 1",
                      id, chapters_per_delete)
               .size() == chapters_per_delete) {
    }
    remove_content_of(database_, id);
  }

  static bool is_over(std::int64_t bytes, std::uint64_t limit) {
    return static_cast<std::uint64_t>(bytes) > limit;
  }

  Database& database_;
  const Retention& retention_;
  std::int64_t now_s_;
  std::int64_t closed_bytes_ = 0;
  std::int64_t last_ordinal_ = 0;
};

}  // namespace

std::int64_t read_journal_time(Database& database) {
  return database.number("SELECT now_s FROM totals");
}

bool sweep(Database& database, const Retention& retention, std::int64_t now_s) {
  return Sweep(database, retention, now_s).run();
}

}  // namespace wreckon::store
