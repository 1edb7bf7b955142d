#pragma once

#include <map>
#include <mutex>
#include <span>

#include "content/removed_files.hpp"
#include "wreckon/server/library.hpp"

namespace wreckon::server::library {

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
  struct Record {
    ScriptEntry entry;
    std::string judged;  ///< the digest of what was last loaded or refused
  };

  /// True if it has changed.
  static bool examine(const std::filesystem::path& file, Record& record);

  std::map<std::string, ScriptEntry> shipped_;
  std::map<std::string, Record> records_;
  RemovedFiles removed_files_;

  mutable std::mutex mutex_;  ///< guards what follows
  std::map<std::string, ScriptEntry> entries_;
};

}  // namespace wreckon::server::library
