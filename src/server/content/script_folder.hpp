#pragma once

#include <chrono>
#include <map>
#include <mutex>
#include <span>

#include "wreckon/server/library.hpp"

namespace wreckon::server::library {

/// Some editors remove a file before they write it anew. If that save is broken, the version from
/// before is still the last good one, so it is remembered for this long.
inline constexpr std::chrono::seconds longest_save{10};

/// The scripts that the folder held at the last scan, over the shipped ones. One thread scans, and
/// any may look.
class ScriptFolder {
 public:
  ScriptFolder();

  /// Reads every file, since scripts are small. Gives the entries that have changed.
  std::vector<ScriptEntry> scan(std::span<const std::filesystem::path> files);

  std::optional<ScriptEntry> find(const std::string& name) const;
  std::vector<ScriptEntry> all() const;

 private:
  using Clock = std::chrono::steady_clock;

  struct Record {
    ScriptEntry entry;
    std::string judged;  ///< the digest of what was last loaded or refused
    std::optional<Clock::time_point> removed;
  };

  /// True if it has changed.
  static bool examine(const std::filesystem::path& file, Record& record);

  std::map<std::string, ScriptEntry> shipped_;
  std::map<std::string, Record> records_;

  mutable std::mutex mutex_;  ///< guards what follows
  std::map<std::string, ScriptEntry> entries_;
};

}  // namespace wreckon::server::library
