#pragma once

#include <vector>

#include "matches/member.hpp"

namespace wreckon::server {

/// All that one client is owed, in order. A letter that waits for a write holds up those behind it.
class Outbox {
 public:
  bool empty() const { return letters_.empty(); }
  std::size_t bytes() const { return bytes_; }
  /// The write that the first letter waits for, if it waits.
  PendingWrite* awaited() const;

  void add(Letter letter);
  /// Gives `send` each letter that may go now. False if the next one never may.
  bool release(const std::function<void(std::string_view head, std::string_view tail)>& send);
  void clear() { *this = {}; }

 private:
  std::vector<Letter> letters_;
  std::size_t bytes_ = 0;
};

}  // namespace wreckon::server
