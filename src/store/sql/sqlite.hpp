#pragma once

#include <memory>
#include <unordered_map>

#include "sql/database.hpp"

struct sqlite3;
struct sqlite3_stmt;

namespace wreckon::store {

class Sqlite : public Database {
 public:
  /// `name` and `flags` are as for sqlite3_open_v2.
  Sqlite(const std::string& name, int flags, const char* file_system = nullptr);

  void run_script(const std::string& sql);
  sqlite3* handle() const { return connection_.get(); }
  /// Throws unless `result` is one of SQLite's codes for success.
  void check(int result) const;

  Rows fetch(const char* sql, const std::vector<Parameter>& parameters) override;
  void submit(const char* sql, const std::vector<Parameter>& parameters) override {
    fetch(sql, parameters);
  }
  void begin(Mode mode) override { run(mode == Mode::write ? "BEGIN IMMEDIATE" : "BEGIN"); }
  void commit() override { run("COMMIT"); }
  void roll_back() noexcept override;

 private:
  struct Release {
    void operator()(sqlite3* connection) const;
    void operator()(sqlite3_stmt* statement) const;
  };

  sqlite3_stmt* prepared(const char* sql);

  std::unique_ptr<sqlite3, Release> connection_;
  std::unordered_map<const char*, std::unique_ptr<sqlite3_stmt, Release>> statements_;
};

}  // namespace wreckon::store
