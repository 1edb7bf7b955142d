#pragma once

#include <chrono>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>

namespace wreckon::server::library {

/// Tells when something in a folder may have changed, but not what: editors save in too many ways
/// for events to be trusted with that.
class FolderWatch {
 public:
  /// Throws std::system_error if the process is out of descriptors.
  explicit FolderWatch(const std::filesystem::path& folder);
  FolderWatch(const FolderWatch&) = delete;
  FolderWatch& operator=(const FolderWatch&) = delete;
  ~FolderWatch();

  /// Watches the folder as it now is, and every link on the way to it or to its files.
  /// Call it before each scan, so that no change falls between the two.
  void arm();
  /// False if the system refused a watch, so that changes must be looked for.
  bool sees_all() const { return sees_all_; }

  /// Sleeps until something changes, `wake` is called, or the time is up. True for a change.
  bool wait(std::optional<std::chrono::milliseconds> limit);
  /// From any thread.
  void wake() const;

 private:
  /// The names of interest in each watched folder. An empty name stands for all.
  using Watches = std::map<int, std::set<std::string>>;

  void add(const std::filesystem::path& folder, const std::string& name);
  void add_way_to(const std::filesystem::path& target, int links_left);
  bool drain_events();

  std::filesystem::path folder_;
  int wake_fd_;
  int inotify_fd_ = -1;
  Watches watches_;
  bool sees_all_ = false;
};

}  // namespace wreckon::server::library
