#pragma once

#include <chrono>
#include <map>
#include <string>
#include <vector>

namespace wreckon::server::library {

/// Some editors remove a file before they write it anew. If that save is broken, the version from
/// before is still the last good one. So the record of a removed file is kept for a short time.
class RemovedFiles {
 public:
  /// Call it before each scan. It erases the records of files that were removed too long ago, and
  /// gives the names of those removed since the last call.
  template <class Record, class Files>
  std::vector<std::string> update(std::map<std::string, Record>& records,
                                  const std::map<std::string, Files>& present) {
    constexpr std::chrono::seconds longest_save{10};
    const auto now = std::chrono::steady_clock::now();
    std::erase_if(removed_at_, [&](const auto& file) {
      const bool is_forgotten = now - file.second > longest_save;
      if (is_forgotten) records.erase(file.first);
      return is_forgotten || present.contains(file.first);
    });
    std::vector<std::string> names;
    for (const auto& [name, record] : records) {
      if (!present.contains(name) && removed_at_.emplace(name, now).second) names.push_back(name);
    }
    return names;
  }

 private:
  std::map<std::string, std::chrono::steady_clock::time_point> removed_at_;
};

}  // namespace wreckon::server::library
