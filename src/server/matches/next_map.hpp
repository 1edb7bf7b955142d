#pragma once

#include <utility>
#include <vector>

#include "wreckon/protocol/messages.hpp"

namespace wreckon::server {

/// The version of its map that a match will adopt at the end of the turn, if there is one.
class NextMap {
 public:
  using Notice = protocol::message::Notice;

  /// A designer has saved the map. Returns what to tell the members of the match.
  std::vector<Notice> offer(const std::string& id, const game::Match& match, nav::AtlasPtr saved);
  /// The same for a save that does not load.
  Notice refuse(const std::string& map, const std::string& problems);

  nav::AtlasPtr take() { return std::exchange(atlas_, nullptr); }

 private:
  nav::AtlasPtr atlas_;
  std::string last_offered_;
};

}  // namespace wreckon::server
