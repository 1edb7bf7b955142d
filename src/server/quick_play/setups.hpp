#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "wreckon/protocol/messages.hpp"
#include "wreckon/server/library.hpp"

namespace wreckon::server {

/// A kind of match that the operator offers for quick play.
struct QuickPlaySetup {
  std::string name;
  std::optional<std::string> title;
  int wait_ms = 0;  ///< from the first player's asking until the AI takes the empty seats
  protocol::request::Create wish;
};
using QuickPlaySetupPtr = std::shared_ptr<const QuickPlaySetup>;

/// In the file's order. Throws BadContent, which names `file`.
std::vector<QuickPlaySetupPtr> read_quick_play_setups(std::string_view text,
                                                      const std::string& file);

/// The setups that are on offer. Safe from any thread.
class QuickPlaySetups {
 public:
  void replace(std::vector<QuickPlaySetupPtr> setups);
  /// Throws a Refusal if there is none.
  QuickPlaySetupPtr named(const std::string& name) const;
  /// Of those whose map has loaded.
  std::vector<protocol::QuickPlaySummary> summaries(const Library& library) const;

 private:
  std::vector<QuickPlaySetupPtr> all() const;

  mutable std::mutex mutex_;
  std::vector<QuickPlaySetupPtr> setups_;
};

}  // namespace wreckon::server
