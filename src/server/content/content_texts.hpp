#pragma once

#include <mutex>

#include "wreckon/protocol/content_texts.hpp"

namespace wreckon::server {

/// The node's one copy of each map and catalogue as clients get it. Safe from any thread.
class SharedContentTexts {
 public:
  template <class Write>
  std::string use(Write write) {
    const std::scoped_lock lock(mutex_);
    return write(texts_);
  }

 private:
  std::mutex mutex_;
  protocol::ContentTexts texts_;
};

}  // namespace wreckon::server
