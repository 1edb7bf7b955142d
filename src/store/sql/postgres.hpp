#pragma once

#include <memory>

#include "sql/database.hpp"

namespace wreckon::store {

struct PostgresClient {
  std::string url;
  /// A node's process, and what the connection is for. Both are empty for a command, which waits
  /// for as long as the database takes.
  std::string process;
  std::string purpose;
  std::function<void()> on_delay;  ///< the database has been silent for a second
  bool writes = true;              ///< if so, it makes the tables, and insists that they are synced
};

/// It connects when it is first used, and again after any failure. Throws Unusable if the URL is
/// bad.
std::unique_ptr<Database> open_postgres(PostgresClient client);

}  // namespace wreckon::store
