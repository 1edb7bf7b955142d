#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <filesystem>
#include <string>

namespace wreckon::store {

/// What keeps the disk from filling by itself. Ages count only the time that a server runs.
struct Retention {
  std::chrono::seconds closed_match_age = std::chrono::days(30);
  std::uint64_t closed_match_bytes = 1ULL << 30;  ///< all together
  std::chrono::seconds unused_token_age = std::chrono::days(90);

  // Results have as much room and time again, and some even where no replays are wanted.
  std::uint64_t result_bytes() const {
    return std::max<std::uint64_t>(closed_match_bytes, 16 << 20);
  }
  std::chrono::seconds result_age() const {
    return std::max<std::chrono::seconds>(closed_match_age, std::chrono::days(7));
  }
};

/// The journal is in PostgreSQL if there is a URL, else in SQLite if there is a folder, else
/// nowhere.
struct Options {
  std::filesystem::path folder;
  std::string postgres;  ///< a libpq connection string, which may hold a password
  Retention retention;

  bool is_fleet() const { return !postgres.empty(); }
};

/// For the log, such as "its journal in /var/lib/wreckon".
std::string describe(const Options& options);

/// The folder that a `--state` value names: none for "none", and the user's own for "".
std::filesystem::path state_folder(const std::string& option);

}  // namespace wreckon::store
