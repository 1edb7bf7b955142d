#pragma once

#include <filesystem>

#include "sql/sqlite.hpp"

// A journal in a SQLite file. Opening one throws if the file is something else, or is newer than
// this release.
namespace wreckon::store {

/// Gives an empty database the tables, and brings an older one up to date.
void migrate(Sqlite& database);

std::unique_ptr<Sqlite> open_file_to_write(const std::filesystem::path& file);

/// Never changes the journal, and needs no room on its disk.
std::unique_ptr<Sqlite> open_file_to_read(const std::filesystem::path& file);

/// Has `fill` write to an empty journal, which becomes `file` once it is whole and synced.
void write_new_file(const std::filesystem::path& file, const std::function<void(Database&)>& fill);

}  // namespace wreckon::store
