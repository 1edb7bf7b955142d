#include "content/atlas_cache.hpp"

#include <algorithm>

namespace wreckon::server {

nav::AtlasPtr AtlasCache::get(const Library& library, const ContentVersions& versions,
                              const std::vector<store::Content>& sources) {
  nav::AtlasPtr atlas = library.find(versions.map_name);
  if (atlas && key_of(versions_of(*atlas)) == key_of(versions)) return atlas;

  std::erase_if(atlases_, [](const auto& entry) { return entry.second.expired(); });
  auto& known = atlases_[key_of(versions)];
  atlas = known.lock();
  if (atlas) return atlas;
  atlas = read_atlas(versions, [&](const std::string& version) {
    const auto found = std::ranges::find(sources, version, &store::Content::hash);
    if (found == sources.end()) throw std::runtime_error("the journal lacks content " + version);
    return *found->bytes;
  });
  atlas->warm_up();
  known = atlas;
  return atlas;
}

}  // namespace wreckon::server
