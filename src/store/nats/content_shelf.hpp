#pragma once

#include <set>

#include "nats/stream.hpp"
#include "wreckon/store/journal.hpp"

namespace wreckon::store::nats {

/// Maps and catalogues by hash, since nodes' folders may differ. Any thread may use it.
class ContentShelf {
 public:
  explicit ContentShelf(const Stream& stream) : stream_(stream) {}

  void store(const std::vector<Content>& content);
  /// Throws std::runtime_error if one is missing.
  std::vector<Content> load(const std::vector<std::string>& hashes);
  /// Marks what is in use as needed now, and erases what was last needed before `time_s`.
  void tidy(const std::set<std::string>& in_use, std::int64_t time_s) const;

 private:
  struct Cached {
    std::shared_ptr<const std::string> bytes;
    std::int64_t stored_s = 0;  ///< by this node
  };
  Cached recall(const std::string& hash);
  void remember(const std::string& hash, Cached cached);

  const Stream& stream_;
  std::mutex mutex_;
  std::unordered_map<std::string, Cached> cache_;
};

}  // namespace wreckon::store::nats
