#pragma once

#include <map>

#include "compression.hpp"
#include "tables/content.hpp"

namespace wreckon::store {

/// The content that a node has lately needed, so that each new match does not read its map again.
class ContentCache {
 public:
  void add(const Content& content) {
    if (known_.emplace(content.hash, content.bytes).second) bytes_ += content.bytes->size();
  }

  /// Does nothing if the stored content is missing or damaged.
  void load(Database& database, const std::string& hash) {
    if (known_.contains(hash)) return;
    const std::string packed = read_packed_content(database, hash);
    try {
      add({hash, std::make_shared<std::string>(decompress(packed))});
    } catch (const std::runtime_error&) {
      return;  // `get` says so, and only the matches that use it are set aside
    }
  }

  Content get(const std::string& hash) const {
    const auto found = known_.find(hash);
    if (found != known_.end()) return {hash, found->second};
    throw std::runtime_error("its map or catalogue " + hash + " is missing or damaged");
  }

  void trim() {
    constexpr std::size_t most_bytes = 8 << 20;
    if (bytes_ > most_bytes) *this = {};
  }

 private:
  std::map<std::string, std::shared_ptr<const std::string>> known_;
  std::size_t bytes_ = 0;
};

}  // namespace wreckon::store
