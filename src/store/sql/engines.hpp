#pragma once

#include <memory>

#include "sql/database.hpp"
#include "wreckon/store/options.hpp"

// Opening a journal, on either engine. One that is newer than this release is refused untouched.
namespace wreckon::store {

inline constexpr int format_version = 2;

/// Makes the tables, given an engine's types for text and for bytes.
std::string schema_script(std::string_view text, std::string_view blob);
/// Throws Unusable if this release cannot read the format of what `name` names.
void check_format(std::int64_t version, std::string_view name);

std::unique_ptr<Database> open_in_memory();
std::unique_ptr<Database> open_file_to_write(const std::filesystem::path& file);
/// Never changes the journal, and needs no room on its disk.
std::unique_ptr<Database> open_file_to_read(const std::filesystem::path& file);
/// Has `fill` write to an empty journal, which becomes `file` once it is whole and synced.
void write_new_file(const std::filesystem::path& file, const std::function<void(Database&)>& fill);

struct PostgresClient {
  std::string url;
  std::string process;  ///< a node's; empty for a command, which waits as long as it must
  std::string purpose;
  std::function<void()> on_delay;  ///< the database has been silent for a second
  bool writes = true;              ///< if so, it makes the tables, and insists that they are synced
};
/// It connects when first used, and again after any failure. Throws Unusable if the URL is bad.
std::unique_ptr<Database> open_postgres(PostgresClient client);

/// Whichever journal or backup the options name.
std::unique_ptr<Database> open_to_read(const Options& options);

}  // namespace wreckon::store
