#pragma once

#include "sql/database.hpp"
#include "wreckon/store/archive.hpp"

namespace wreckon::store {

/// The journal that `options` name, which may be a backup, for reading only.
std::unique_ptr<Database> open_to_read(const Options& options);

std::unique_ptr<Archive> open_sql_archive(std::unique_ptr<Database> database);

}  // namespace wreckon::store
