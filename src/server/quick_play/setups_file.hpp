#pragma once

#include <filesystem>
#include <thread>

#include "services.hpp"
#include "wreckon/server/folder_watch.hpp"

namespace wreckon::server {

/// Keeps a node's quick-play setups in step with their file, on a thread of its own. A save that
/// does not load is logged, and leaves the last good setups on offer.
class SetupsFile {
 public:
  /// Reads the file before it returns. Throws BadContent if that does not load.
  SetupsFile(std::filesystem::path file, Services& services);

  void read_again() { watch_.wake(); }

 private:
  void follow(const std::stop_token& stop);
  void read();
  void warn_if_unplayable(const QuickPlaySetup& setup);

  std::filesystem::path file_;
  Services& services_;
  std::optional<std::string> last_read_;
  FolderWatch watch_;
  std::jthread thread_;  ///< last, so that it stops before the rest goes
};

}  // namespace wreckon::server
