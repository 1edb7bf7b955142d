#pragma once

#include <memory>
#include <unordered_map>

#include "sql/database.hpp"

struct pg_conn;

namespace wreckon::store {

/// One connection to PostgreSQL, which sends many statements in one round trip. Everything throws
/// std::runtime_error, after which the connection is of no more use.
class Pipeline {
 public:
  /// Throws Unusable, without quoting the URL, if libpq cannot read it.
  static void check_url(const std::string& url);

  /// If there is an `on_delay`, it is called after a second of silence from the server, and five
  /// seconds of silence are a failure.
  Pipeline(const std::string& url, std::function<void()> on_delay);

  void add(const char* sql, const std::vector<Parameter>& parameters);
  /// Waits for all that was added, and returns the rows of the last statement.
  Rows finish();
  /// Only when nothing has been added since the last `finish`.
  void run_script(const std::string& sql);

 private:
  struct Release {
    void operator()(pg_conn* connection) const;
  };

  const std::string& prepared(const char* sql, const std::vector<Parameter>& parameters);
  Rows read_results();
  void wait_for_result();
  void require(int success) const;

  std::unique_ptr<pg_conn, Release> connection_;
  std::function<void()> on_delay_;
  std::unordered_map<const char*, std::string> statement_names_;
  int unfinished_ = 0;  ///< commands whose results are still to be read
};

}  // namespace wreckon::store
