#include "nats/content_shelf.hpp"

#include "compression.hpp"
#include "records.hpp"
#include "wreckon/core/codec.hpp"

namespace wreckon::store::nats {
namespace {

// Far less than `tidy` leaves, so what this node stored is sure to be there still.
constexpr std::int64_t trusted_for_s = 3600;
constexpr std::size_t most_cached_content = 64;

Message needed_now(const std::string& hash) { return {hash + ".needed", encode(unix_seconds())}; }

}  // namespace

void ContentShelf::store(const std::vector<Content>& content) {
  for (const Content& item : content) {
    const std::int64_t now_s = unix_seconds();
    if (now_s - recall(item.hash).stored_s < trusted_for_s) continue;
    std::vector<Message> messages;
    stream_.add_pieces(messages, item.hash, compress(*item.bytes, Effort::lasting));
    messages.push_back(needed_now(item.hash));
    stream_.put(std::move(messages));
    // A copy, as the original may keep a whole map alive.
    remember(item.hash, {std::make_shared<std::string>(*item.bytes), now_s});
  }
}

std::vector<Content> ContentShelf::load(const std::vector<std::string>& hashes) {
  std::vector<Content> content;
  for (const std::string& hash : hashes) {
    auto bytes = recall(hash).bytes;
    if (!bytes) {
      const auto packed = stream_.join_pieces(hash);
      if (!packed) throw std::runtime_error("NATS has no map or catalogue " + hash);
      bytes = std::make_shared<std::string>(decompress(*packed));
      remember(hash, {bytes});
    }
    content.push_back({hash, std::move(bytes)});
  }
  return content;
}

void ContentShelf::tidy(const std::set<std::string>& in_use, std::int64_t time_s) const {
  for (const auto& mark : stream_.last(stream_.keys("*.needed"))) {
    if (!mark) continue;
    const std::string hash = key_part(mark->key, 0);
    const auto needed_s = decode<std::int64_t>(mark->body);
    if (in_use.contains(hash)) {
      if (unix_seconds() - needed_s > trusted_for_s) stream_.put({needed_now(hash)});
    } else if (needed_s < time_s) {
      // A node that stores it again meanwhile writes after this mark, and so loses nothing.
      stream_.erase_before(hash + ".*", mark->sequence + 1);
    }
  }
}

ContentShelf::Cached ContentShelf::recall(const std::string& hash) {
  const std::lock_guard lock(mutex_);
  const auto found = cache_.find(hash);
  return found == cache_.end() ? Cached{} : found->second;
}

void ContentShelf::remember(const std::string& hash, Cached cached) {
  const std::lock_guard lock(mutex_);
  if (cache_.size() >= most_cached_content) cache_.clear();
  cache_[hash] = std::move(cached);
}

}  // namespace wreckon::store::nats
