#pragma once

#include "ledger.hpp"
#include "sqlite/database.hpp"

namespace wreckon::store::sqlite {

/// Opens a journal file, and throws if it is something else, or newer than this release. With
/// write access, an empty file becomes a journal.
Database open_tables(const std::filesystem::path& file, Database::Access access);

struct StoredLog {
  MatchRecords open_matches;
  LogExtent extent;
};
StoredLog read_log(Database& database);
std::string read_content(Database& database, const std::string& hash);

/// Call these in a transaction.
void write_content(Database& database, const Content& content);
void write_commit(Database& database, Commit& commit);
/// A closed match that alone is past the limit would otherwise push out every other first.
void drop_if_oversized(Database& database, const std::string& match, const Retention& retention);
/// Deletes a bounded amount of what is past the limits, and returns whether there may be more.
bool sweep(Database& database, const Retention& retention);

}  // namespace wreckon::store::sqlite
