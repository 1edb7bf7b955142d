#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <unordered_map>

struct sqlite3;
struct sqlite3_stmt;

namespace wreckon::store::sqlite {

/// Marks bytes that are not text.
struct Blob {
  std::string_view bytes;
};

/// The rows of one query. Views last until the next step.
class Rows {
 public:
  explicit Rows(sqlite3_stmt* statement) : statement_(statement) {}
  Rows(const Rows&) = delete;
  Rows& operator=(const Rows&) = delete;
  ~Rows();

  bool step();
  std::int64_t number(int column) const;
  std::string_view bytes(int column) const;

 private:
  sqlite3_stmt* statement_;
};

/// A connection, for one thread at a time. Everything throws std::runtime_error.
class Database {
 public:
  enum class Access { read, write };

  /// The file must exist.
  Database(const std::filesystem::path& file, Access access);

  void run_script(const std::string& sql);

  /// `sql` is a literal: its address is the key of its prepared form. Values are not copied, so
  /// they must outlive the rows.
  template <class... Values>
  Rows query(const char* sql, const Values&... values) {
    sqlite3_stmt* statement = prepared(sql);
    [[maybe_unused]] int position = 0;
    (bind(statement, ++position, values), ...);
    return Rows(statement);
  }

  /// Returns the number of rows that it changed.
  template <class... Values>
  int run(const char* sql, const Values&... values) {
    query(sql, values...).step();
    return changes();
  }

  /// The first column of the first row, or 0 if there is none.
  template <class... Values>
  std::int64_t number(const char* sql, const Values&... values) {
    Rows rows = query(sql, values...);
    return rows.step() ? rows.number(0) : 0;
  }

  template <class Work>
  void in_transaction(Work work) {
    try {
      run("BEGIN IMMEDIATE");
      work();
      run("COMMIT");
    } catch (...) {
      roll_back();
      throw;
    }
  }

  /// Closing the connection will not move the write-ahead log into the main file.
  void leave_untouched();

 private:
  struct Release {
    void operator()(sqlite3* connection) const;
    void operator()(sqlite3_stmt* statement) const;
  };

  sqlite3_stmt* prepared(const char* sql);
  static void bind(sqlite3_stmt* statement, int position, std::int64_t number);
  static void bind(sqlite3_stmt* statement, int position, std::string_view text);
  static void bind(sqlite3_stmt* statement, int position, Blob blob);
  int changes() const;
  void roll_back();

  std::unique_ptr<sqlite3, Release> connection_;
  std::unordered_map<const char*, std::unique_ptr<sqlite3_stmt, Release>> statements_;
};

}  // namespace wreckon::store::sqlite
