#pragma once

#include <utility>
#include <vector>

#include "wreckon/protocol/messages.hpp"
#include "wreckon/script/script.hpp"

namespace wreckon::server {

/// The versions of its map and script that a match will adopt at the end of the turn, if any.
class NextContent {
 public:
  using Notice = protocol::message::Notice;

  /// A designer has saved the map, or the script. Returns what to tell the members of the match.
  std::vector<Notice> offer(const std::string& id, const game::Match& match,
                            const nav::AtlasPtr& saved);
  std::vector<Notice> offer(const std::string& id, const game::Match& match,
                            const script::ScriptPtr& saved);
  /// The same for a save that does not load.
  Notice refuse_map(const std::string& map, const std::string& problems);
  Notice refuse_script(const std::string& mode, const std::string& problems);
  /// Says why the script cannot be used as it now is.
  static Notice keep_old_script(const std::string& id, const game::Match& match,
                                const std::string& fault);

  nav::AtlasPtr take() { return std::exchange(next_, nullptr); }

 private:
  /// Takes as much of the latest saves as the match can go on with. Gives its objection if it can
  /// take neither both nor `alone`, which has only the one just saved.
  std::optional<std::string> choose(const game::Match& match, nav::AtlasPtr alone);

  nav::AtlasPtr next_;
  // One that was refused is tried again with the other's next save, since a zone needs both.
  nav::AtlasPtr latest_map_;
  script::ScriptPtr latest_script_;
  // In a fleet, the same save may come from this node's folder and from the creator's.
  std::string last_map_offered_;
  std::string last_script_offered_;
};

}  // namespace wreckon::server
