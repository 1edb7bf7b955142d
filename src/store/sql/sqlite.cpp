#include "sql/sqlite.hpp"

#include <algorithm>
#include <system_error>

namespace wreckon::store {
namespace {

constexpr int busy_timeout_ms = 2000;

int bind_parameter(sqlite3_stmt* statement, int position, const Parameter& parameter) {
  if (const auto* number = std::get_if<std::int64_t>(&parameter)) {
    return sqlite3_bind_int64(statement, position, *number);
  }
  if (const auto* blob = std::get_if<Blob>(&parameter)) {
    return sqlite3_bind_blob64(statement, position, blob->bytes.data(), blob->bytes.size(),
                               SQLITE_STATIC);
  }
  const auto text = std::get<std::string_view>(parameter);
  return sqlite3_bind_text64(statement, position, text.data(), text.size(), SQLITE_STATIC,
                             SQLITE_UTF8);
}

Row current_row(sqlite3_stmt* statement) {
  Row row;
  row.cells.resize(sqlite3_column_count(statement));
  for (int column = 0; auto& cell : row.cells) {
    if (sqlite3_column_type(statement, column) == SQLITE_INTEGER) {
      cell = sqlite3_column_int64(statement, column);
    } else {
      const auto* data = static_cast<const char*>(sqlite3_column_blob(statement, column));
      cell = std::string(std::string_view(data, sqlite3_column_bytes(statement, column)));
    }
    ++column;
  }
  return row;
}

}  // namespace

Sqlite::Sqlite(const std::string& name, int flags, const char* file_system) {
  sqlite3* connection = nullptr;
  const int result =
      sqlite3_open_v2(name.c_str(), &connection, flags | SQLITE_OPEN_NOMUTEX, file_system);
  connection_.reset(connection);
  check(result);
  sqlite3_busy_timeout(connection, busy_timeout_ms);
}

void Sqlite::run_script(const std::string& sql) {
  check(sqlite3_exec(handle(), sql.c_str(), nullptr, nullptr, nullptr));
}

void Sqlite::check(int result) const {
  if (result == SQLITE_OK || result == SQLITE_ROW || result == SQLITE_DONE) return;
  std::string message = sqlite3_errmsg(handle());
  const int cause = sqlite3_system_errno(handle());
  if ((result == SQLITE_IOERR || result == SQLITE_CANTOPEN) && cause != 0) {
    message += " (" + std::generic_category().message(cause) + ")";
  }
  throw std::runtime_error(message);
}

Rows Sqlite::fetch(const char* sql, const std::vector<Parameter>& parameters) {
  const std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_reset)> statement(prepared(sql),
                                                                          sqlite3_reset);
  for (int position = 0; const Parameter& parameter : parameters) {
    check(bind_parameter(statement.get(), ++position, parameter));
  }
  Rows rows;
  int result = 0;
  while ((result = sqlite3_step(statement.get())) == SQLITE_ROW) {
    rows.push_back(current_row(statement.get()));
  }
  check(result);
  return rows;
}

// SQLite has already rolled back after some errors, and then this fails harmlessly.
void Sqlite::roll_back() noexcept { sqlite3_exec(handle(), "ROLLBACK", nullptr, nullptr, nullptr); }

sqlite3_stmt* Sqlite::prepared(const char* sql) {
  auto& kept = statements_[sql];
  if (!kept) {
    std::string numbered = sql;
    std::ranges::replace(numbered, '$', '?');  // to SQLite, $1 is a name
    sqlite3_stmt* statement = nullptr;
    check(sqlite3_prepare_v3(handle(), numbered.c_str(), -1, SQLITE_PREPARE_PERSISTENT, &statement,
                             nullptr));
    kept.reset(statement, sqlite3_finalize);
  }
  return kept.get();
}

}  // namespace wreckon::store
