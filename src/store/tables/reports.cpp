#include <spdlog/spdlog.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "compression.hpp"
#include "tables/tables.hpp"
#include "wreckon/store/damage.hpp"

namespace wreckon::store {
namespace reporting {
namespace {

constexpr std::size_t row_bytes = 256;  // about what a row and its indexes take beside the body
constexpr std::int64_t most_page_bytes = 8 << 20;
constexpr int most_in_one_statement = 512;
constexpr int most_swept = 64;

/// Until the transaction ends, no other node numbers, sends or deletes reports.
void lock(Database& database) { database.run("UPDATE totals SET now_s = now_s"); }

void charge(Database& database, const std::string& owner, std::int64_t bytes) {
  database.run("UPDATE totals SET result_bytes = result_bytes + $1", bytes);
  database.run(
      "INSERT INTO result_owners VALUES ($1, $2) "
      "ON CONFLICT (owner) DO UPDATE SET bytes = result_owners.bytes + excluded.bytes",
      owner, bytes);
  if (bytes < 0) database.run("DELETE FROM result_owners WHERE owner = $1 AND bytes = 0", owner);
}

/// Commits on several nodes finish in any order, so a number that one of them chose could appear
/// behind a reader's cursor. Instead, reports are numbered once they are visible, under the lock.
void number_new_reports(Database& database) {
  while (database.number("SELECT 1 FROM reports WHERE position = 0 LIMIT 1") == 1) {
    lock(database);
    std::int64_t position = database.number("SELECT last_position FROM totals");
    for (const Row& row : database.query(
             "SELECT id, match, owner, is_result, bytes, date_us FROM reports WHERE position = 0 "
             "ORDER BY date_us LIMIT $1",
             most_in_one_statement)) {
      // Keeping up with the date lets a cursor outlive a return to an older backup.
      position = std::max(position + 1, row.number(5));
      database.run("DELETE FROM reports WHERE match = $1 AND is_result = 0 AND position > 0",
                   row.bytes(1));
      database.run(
          "UPDATE reports SET position = $2, stored_s = (SELECT now_s FROM totals) WHERE id = $1",
          row.bytes(0), position);
      if (row.number(3) == 1) charge(database, row.bytes(2), row.number(4));
    }
    database.run("UPDATE totals SET last_position = $1", position);
  }
}

// These two give a result's id, owner, bytes and position, or no row.

Rows result_in_the_way(Database& database, const Retention& retention) {
  Rows of_largest_owner = database.query(
      "SELECT id, owner, bytes, position FROM reports WHERE is_result = 1 AND position > 0 AND "
      "owner = (SELECT owner FROM result_owners WHERE bytes > $1 ORDER BY bytes DESC LIMIT 1) "
      "ORDER BY position LIMIT 1",
      fair_share_of(retention.result_bytes()));
  if (!of_largest_owner.empty()) return of_largest_owner;
  return database.query(
      "SELECT id, owner, bytes, position FROM reports WHERE is_result = 1 AND position > 0 "
      "ORDER BY position LIMIT 1");
}

/// Age does not delete what a webhook is still trying to deliver.
Rows result_too_old(Database& database, const Retention& retention) {
  return database.query(
      "SELECT id, owner, bytes, position FROM (SELECT * FROM reports WHERE is_result = 1 AND "
      "position > 0 AND is_due * tries = 0 ORDER BY stored_s LIMIT 1) AS oldest "
      "WHERE stored_s < (SELECT now_s FROM totals) - $1",
      retention.result_age().count());
}

void record_tries(Database& database, const ReportExchange& exchange) {
  for (const std::string& id : exchange.delivered) {
    database.run("DELETE FROM reports WHERE id = $1 AND is_result = 0", id);
    database.run("UPDATE reports SET is_due = 0, sender = '' WHERE id = $1", id);
  }
  for (const std::string& id : exchange.failed) {
    database.run("UPDATE reports SET tries = tries + 1, sender = '' WHERE id = $1", id);
  }
}

/// A node's claim lasts as long as its epoch. Its own are offered again, in case it never heard.
Rows reports_to_send(Database& database, const ReportExchange& exchange, const std::string& node) {
  return database.query(
      "SELECT id, is_result, packed, date_us FROM reports WHERE is_due = 1 AND position > 0 AND "
      "tries BETWEEN $1 AND $2 AND (sender = $3 OR sender NOT IN (SELECT node FROM epochs)) "
      "ORDER BY tries, position LIMIT $4",
      exchange.for_retries, exchange.for_retries ? std::numeric_limits<std::int64_t>::max() : 0,
      node, exchange.limit);
}

}  // namespace
}  // namespace reporting

void insert_report(Database& database, const std::string& match, const std::string& owner,
                   const Report& report) {
  database.run(
      "INSERT INTO reports (id, match, owner, is_result, date_us, bytes, packed) "
      "VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT DO NOTHING",
      report.id, match, owner, report.is_result, report.date_us,
      report.body.size() + reporting::row_bytes, Blob{compress(report.body, Effort::lasting)});
}

ResultPage page_results(Database& database, const ResultQuery& query) {
  reporting::number_new_reports(database);
  ResultPage page{.next = query.after};
  std::int64_t bytes = 0;
  for (const Row& row : database.query("SELECT position, bytes FROM reports WHERE position > $1 "
                                       "AND is_result = 1 ORDER BY position LIMIT $2",
                                       query.after, query.limit)) {
    if (bytes > reporting::most_page_bytes) break;
    page.next = row.number(0);
    bytes += row.number(1);
  }
  for (const Row& row : database.query("SELECT packed FROM reports WHERE position > $1 AND "
                                       "position <= $2 AND is_result = 1 ORDER BY position",
                                       query.after, page.next)) {
    auto body = unless_damaged(decompress, row.bytes(0));
    if (body) page.bodies.push_back(std::move(*body));
    page.has_gap |= !body;
  }
  page.has_gap |=
      query.after > 0 && query.after < database.number("SELECT last_deleted_position FROM totals");
  return page;
}

std::optional<std::string> result_of_match(Database& database, const std::string& match) {
  const Rows rows = database.query(
      "SELECT packed FROM reports WHERE match = $1 AND is_result = 1 ORDER BY date_us DESC LIMIT 1",
      match);
  return rows.empty() ? std::nullopt : unless_damaged(decompress, rows[0].bytes(0));
}

std::vector<Report> exchange_reports(Database& database, const ReportExchange& exchange,
                                     const std::string& node) {
  reporting::number_new_reports(database);
  const bool has_news = !exchange.delivered.empty() || !exchange.failed.empty();
  // So that an idle node writes nothing.
  if (!has_news && reporting::reports_to_send(database, exchange, node).empty()) return {};
  reporting::lock(database);
  reporting::record_tries(database, exchange);
  std::vector<Report> reports;
  for (const Row& row : reporting::reports_to_send(database, exchange, node)) {
    auto body = unless_damaged(decompress, row.bytes(2));
    if (!body) {
      spdlog::error("report {} is damaged, and will not be sent", row.bytes(0));
      reporting::record_tries(database, {.delivered = {row.bytes(0)}});
      continue;
    }
    database.run("UPDATE reports SET sender = $2 WHERE id = $1", row.bytes(0), node);
    reports.push_back({row.bytes(0), row.number(1) == 1, std::move(*body), row.number(3)});
  }
  return reports;
}

bool sweep_reports(Database& database, const Retention& retention) {
  reporting::number_new_reports(database);
  for (int deleted = 0; deleted < reporting::most_swept; ++deleted) {
    const bool needs_room = std::cmp_greater(database.number("SELECT result_bytes FROM totals"),
                                             retention.result_bytes());
    const Rows due = needs_room ? reporting::result_in_the_way(database, retention)
                                : reporting::result_too_old(database, retention);
    if (due.empty()) return false;
    database.run("DELETE FROM reports WHERE id = $1", due[0].bytes(0));
    database.run("UPDATE totals SET last_deleted_position = $1 WHERE last_deleted_position < $1",
                 due[0].number(3));
    reporting::charge(database, due[0].bytes(1), -due[0].number(2));
  }
  return true;
}

}  // namespace wreckon::store
