#include "matches/next_map.hpp"

#include "status/log.hpp"

namespace wreckon::server {

std::vector<NextMap::Notice> NextMap::offer(const std::string& id, const game::Match& match,
                                            nav::AtlasPtr saved) {
  const content::Map& map = saved->map();
  // In a fleet, the same save may come from this node's folder and from the creator's.
  if (std::exchange(last_offered_, map.version) == map.version) return {};
  std::vector<Notice> notices{
      {"map_reloaded", "the map has loaded, and applies after this turn", {}, map.name}};
  atlas_ = nullptr;
  if (match.phase() == game::Phase::finished || map.version == match.atlas()->map().version) {
    return notices;
  }
  if (const auto objection = match.objection_to(*saved)) {
    log::warn("match {} stays on the old version of {}: {}", id, map.name, *objection);
    notices.push_back(
        {"map_refused", "this match stays on the old version: " + *objection, {}, map.name});
  } else {
    atlas_ = std::move(saved);
  }
  return notices;
}

NextMap::Notice NextMap::refuse(const std::string& map, const std::string& problems) {
  last_offered_.clear();
  return {"map_error", problems, {}, map};
}

}  // namespace wreckon::server
