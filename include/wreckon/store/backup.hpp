#pragma once

#include "wreckon/store/options.hpp"

// A backup is a SQLite journal in one file, whichever kind of journal it was taken from. Both
// functions throw std::runtime_error.
namespace wreckon::store {

/// What a backup holds.
struct Inventory {
  std::int64_t open_matches = 0;
  std::int64_t closed_matches = 0;
  std::int64_t tokens = 0;
  std::int64_t results = 0;
};

/// Copies a journal to a new file, whether or not servers are writing to it.
Inventory back_up(const Options& journal, const std::filesystem::path& file);

/// Copies a backup into a folder or a fleet that holds no match.
Inventory restore(const std::filesystem::path& file, const Options& journal);

}  // namespace wreckon::store
