#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <string>

namespace wreckon::store {

/// What keeps the disk from filling by itself.
struct Retention {
  std::chrono::seconds closed_match_age = std::chrono::days(30);
  std::uint64_t closed_match_bytes = 1ULL << 30;  ///< all together; the oldest go first
  std::chrono::seconds unused_token_age = std::chrono::days(90);
};

struct NatsOptions {
  std::string url;                ///< one or more, with commas between
  std::string fleet = "wreckon";  ///< fleets with different names share nothing
  int replicas = 0;               ///< 0 means three on a cluster, and one on a single server
  std::filesystem::path credentials;
  std::filesystem::path ca;  ///< trust this, and insist on TLS
  std::filesystem::path certificate;
  std::filesystem::path key;
};

/// The journal is on NATS if there is a URL, else in SQLite if there is a folder, else nowhere.
struct Options {
  std::filesystem::path folder;
  NatsOptions nats;
  Retention retention;
};

/// The folder that a `--state` value names: none for "none", and the user's own for "".
std::filesystem::path state_folder(const std::string& option);

}  // namespace wreckon::store
