#pragma once

#include <chrono>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>

namespace wreckon::server {

/// Tells when some folders or files may have changed, but not what: editors save in too many ways
/// for events to be trusted with that.
class FolderWatch {
 public:
  /// Throws std::system_error if the process is out of descriptors.
  FolderWatch();
  FolderWatch(const FolderWatch&) = delete;
  FolderWatch& operator=(const FolderWatch&) = delete;
  ~FolderWatch();

  /// Watches these as they now are, and every link on the way to them or to a folder's files.
  /// They need not exist yet. Call it before each scan, so that no change falls between the two.
  void arm(std::span<const std::filesystem::path> folders_and_files);

  /// Sleeps until something has changed and settled, `wake` is called, or the time is up. True if
  /// it is time to scan. Where the system refused a watch, that is twice a second.
  bool wait(std::optional<std::chrono::milliseconds> limit = {});
  /// From any thread.
  void wake() const;

 private:
  /// The names of interest in each watched folder. An empty name stands for all.
  using Watches = std::map<int, std::set<std::string>>;

  void add(const std::filesystem::path& folder, const std::string& name);
  void add_way_to(const std::filesystem::path& target, int links_left);
  bool await_event(std::optional<std::chrono::milliseconds> limit);
  bool drain_events();

  int wake_fd_;
  int inotify_fd_ = -1;
  Watches watches_;
  bool sees_all_ = false;
};

}  // namespace wreckon::server
