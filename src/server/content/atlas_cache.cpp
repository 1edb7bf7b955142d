#include "content/atlas_cache.hpp"

#include <algorithm>

namespace wreckon::server {

nav::AtlasPtr AtlasCache::get(const Library& library, const ContentVersions& versions,
                              const std::vector<store::Content>& sources) {
  const auto source_of = [&](const std::string& version) {
    const auto found = std::ranges::find(sources, version, &store::Content::hash);
    if (found == sources.end()) throw std::runtime_error("the journal lacks content " + version);
    return *found->bytes;
  };
  if (!versions.script.empty()) {
    return nav::with_script(
        get(library, {versions.map_name, versions.map, versions.catalogue}, sources),
        get_script(library, versions.script_name, versions.script,
                   [&] { return source_of(versions.script); }));
  }

  nav::AtlasPtr atlas = library.find(versions.map_name);
  if (atlas && key_of(versions_of(*atlas)) == key_of(versions)) return atlas;

  std::erase_if(atlases_, [](const auto& entry) { return entry.second.expired(); });
  auto& known = atlases_[key_of(versions)];
  atlas = known.lock();
  if (atlas) return atlas;
  atlas = read_atlas(versions, source_of);
  atlas->warm_up();
  known = atlas;
  return atlas;
}

script::ScriptPtr AtlasCache::get_script(const Library& library, const std::string& name,
                                         const std::string& version,
                                         const std::function<std::string()>& source) {
  const auto entry = library.find_script(name);
  if (entry && entry->script && entry->script->version() == version) return entry->script;

  std::erase_if(scripts_, [](const auto& known) { return known.second.expired(); });
  auto& known = scripts_[version + name];
  script::ScriptPtr script = known.lock();
  if (!script) known = script = read_script(name, source());
  return script;
}

}  // namespace wreckon::server
