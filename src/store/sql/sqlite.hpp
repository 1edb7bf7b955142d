#pragma once

#include <sqlite3.h>

#include <memory>
#include <unordered_map>

#include "sql/database.hpp"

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
  sqlite3_stmt* prepared(const char* sql);

  std::unique_ptr<sqlite3, decltype(&sqlite3_close)> connection_{nullptr, sqlite3_close};
  std::unordered_map<const char*, std::shared_ptr<sqlite3_stmt>> statements_;
};

/// Names a SQLite file system in which a database's name is the number of an open descriptor, since
/// SQLite's own cannot open a file that has no name. It has no locks, syncs or rollback journal.
const char* descriptor_vfs();

}  // namespace wreckon::store
