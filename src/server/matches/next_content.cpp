#include "matches/next_content.hpp"

#include "content/stored_content.hpp"
#include "status/log.hpp"

namespace wreckon::server {

std::optional<std::string> NextContent::choose(const game::Match& match, nav::AtlasPtr alone) {
  const nav::AtlasPtr& now = match.atlas();
  nav::AtlasPtr chosen = nav::with_script(latest_map_ ? latest_map_ : now,
                                          latest_script_ ? latest_script_ : now->script());
  if (match.objection_to(*chosen)) {
    if (auto objection = match.objection_to(*alone)) {
      // An earlier save of the same file must not be adopted now, in place of this one.
      next_ = nullptr;
      return objection;
    }
    chosen = std::move(alone);
  }
  const bool is_new = key_of(versions_of(*chosen)) != key_of(versions_of(*now));
  next_ = is_new && match.phase() != game::Phase::finished ? chosen : nullptr;
  return std::nullopt;
}

std::vector<NextContent::Notice> NextContent::offer(const std::string& id, const game::Match& match,
                                                    const nav::AtlasPtr& saved) {
  const content::Map& map = saved->map();
  if (std::exchange(last_map_offered_, map.version) == map.version) return {};
  latest_map_ = saved;
  std::vector<Notice> notices{{.code = "map_reloaded",
                               .message = "the map has loaded, and applies after this turn",
                               .map = map.name}};
  const auto objection = choose(match, nav::with_script(saved, match.atlas()->script()));
  if (!objection || match.phase() == game::Phase::finished) return notices;
  log::warn("match {} stays on the old version of {}: {}", id, map.name, *objection);
  notices.push_back({.code = "map_refused",
                     .message = "this match stays on the old version: " + *objection,
                     .map = map.name});
  if (latest_script_) choose(match, nav::with_script(match.atlas(), latest_script_));
  return notices;
}

std::vector<NextContent::Notice> NextContent::offer(const std::string& id, const game::Match& match,
                                                    const script::ScriptPtr& saved) {
  const std::string& mode = saved->name();
  if (std::exchange(last_script_offered_, saved->version()) == saved->version()) return {};
  latest_script_ = saved;
  std::vector<Notice> notices{{.code = "mode_reloaded",
                               .message = "the script has loaded, and applies after this turn",
                               .mode = mode}};
  const auto objection = choose(match, nav::with_script(match.atlas(), saved));
  if (!objection || match.phase() == game::Phase::finished) return notices;
  notices.push_back(keep_old_script(id, match, "the map will not do, since " + *objection));
  if (latest_map_) choose(match, nav::with_script(latest_map_, match.atlas()->script()));
  return notices;
}

NextContent::Notice NextContent::refuse_map(const std::string& map, const std::string& problems) {
  last_map_offered_.clear();
  return {.code = "map_error", .message = problems, .map = map};
}

NextContent::Notice NextContent::refuse_script(const std::string& mode,
                                               const std::string& problems) {
  last_script_offered_.clear();
  return {.code = "mode_error", .message = problems, .mode = mode};
}

NextContent::Notice NextContent::keep_old_script(const std::string& id, const game::Match& match,
                                                 const std::string& fault) {
  log::warn("match {} stays on the old version of {}: {}", id, name_of(match.mode()), fault);
  return {.code = "mode_refused",
          .message = "this match stays on the old version: " + fault,
          .mode = std::string(name_of(match.mode()))};
}

}  // namespace wreckon::server
