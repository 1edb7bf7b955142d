#include "sqlite/database.hpp"

#include <sqlite3.h>

#include <cerrno>
#include <system_error>

namespace wreckon::store::sqlite {
namespace {

constexpr int busy_timeout_ms = 2000;

void check(sqlite3* connection, int result) {
  if (result == SQLITE_OK || result == SQLITE_ROW || result == SQLITE_DONE) return;
  std::string message = sqlite3_errmsg(connection);
  const int cause = sqlite3_system_errno(connection);
  if ((result == SQLITE_IOERR || result == SQLITE_CANTOPEN) && cause != 0) {
    message += " (" + std::generic_category().message(cause) + ")";
  }
  throw std::runtime_error(message);
}

}  // namespace

Rows::~Rows() { sqlite3_reset(statement_); }

bool Rows::step() {
  const int result = sqlite3_step(statement_);
  check(sqlite3_db_handle(statement_), result);
  return result == SQLITE_ROW;
}

std::int64_t Rows::number(int column) const { return sqlite3_column_int64(statement_, column); }

std::string_view Rows::bytes(int column) const {
  const auto* data = static_cast<const char*>(sqlite3_column_blob(statement_, column));
  return {data, static_cast<std::size_t>(sqlite3_column_bytes(statement_, column))};
}

Database::Database(const std::filesystem::path& file, Access access) {
  const int mode = access == Access::read ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE;
  sqlite3* connection = nullptr;
  // An absolute path is never taken for a URI.
  const int result =
      sqlite3_open_v2(absolute(file).c_str(), &connection, mode | SQLITE_OPEN_NOMUTEX, nullptr);
  connection_.reset(connection);
  check(connection, result);
  sqlite3_busy_timeout(connection, busy_timeout_ms);
}

void Database::run_script(const std::string& sql) {
  check(connection_.get(), sqlite3_exec(connection_.get(), sql.c_str(), nullptr, nullptr, nullptr));
}

void Database::leave_untouched() {
  sqlite3_db_config(connection_.get(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
}

void Database::Release::operator()(sqlite3* connection) const { sqlite3_close(connection); }
void Database::Release::operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }

sqlite3_stmt* Database::prepared(const char* sql) {
  auto& kept = statements_[sql];
  if (!kept) {
    sqlite3_stmt* statement = nullptr;
    check(connection_.get(), sqlite3_prepare_v3(connection_.get(), sql, -1,
                                                SQLITE_PREPARE_PERSISTENT, &statement, nullptr));
    kept.reset(statement);
  }
  return kept.get();
}

void Database::bind(sqlite3_stmt* statement, int position, std::int64_t number) {
  check(sqlite3_db_handle(statement), sqlite3_bind_int64(statement, position, number));
}

void Database::bind(sqlite3_stmt* statement, int position, std::string_view text) {
  check(sqlite3_db_handle(statement), sqlite3_bind_text64(statement, position, text.data(),
                                                          text.size(), SQLITE_STATIC, SQLITE_UTF8));
}

void Database::bind(sqlite3_stmt* statement, int position, Blob blob) {
  check(sqlite3_db_handle(statement), sqlite3_bind_blob64(statement, position, blob.bytes.data(),
                                                          blob.bytes.size(), SQLITE_STATIC));
}

int Database::changes() const { return sqlite3_changes(connection_.get()); }

// SQLite has already rolled back after some errors, and then this fails harmlessly.
void Database::roll_back() {
  sqlite3_exec(connection_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
}

}  // namespace wreckon::store::sqlite
