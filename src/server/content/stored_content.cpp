#include "content/stored_content.hpp"

#include "wreckon/content/load.hpp"

namespace wreckon::server {

ContentVersions versions_of(const nav::Atlas& atlas) {
  ContentVersions versions{atlas.map().name, atlas.map().version, atlas.catalogue().version};
  if (const auto& script = atlas.script()) {
    versions.script_name = script->name();
    versions.script = script->version();
  }
  return versions;
}

std::vector<store::Content> content_of(const nav::AtlasPtr& atlas) {
  std::vector<store::Content> sources{
      {atlas->map().version, {atlas, &atlas->map().source}},
      {atlas->catalogue().version, {atlas, &atlas->catalogue().source}}};
  if (const auto& script = atlas->script())
    sources.push_back({script->version(), {script, &script->source()}});
  return sources;
}

std::string key_of(const ContentVersions& versions) {
  return versions.map + versions.catalogue + versions.script + versions.script_name + '/' +
         versions.map_name;
}

nav::AtlasPtr read_atlas(const ContentVersions& versions,
                         const std::function<std::string(const std::string& version)>& source_of) {
  nav::AtlasPtr atlas = std::make_shared<const nav::Atlas>(
      content::read_map(source_of(versions.map), versions.map_name + ".json"),
      content::read_catalogue(source_of(versions.catalogue), "catalogue.json"));
  if (versions.script.empty()) return atlas;
  return nav::with_script(atlas, read_script(versions.script_name, source_of(versions.script)));
}

script::ScriptPtr read_script(const std::string& name, std::string source) {
  return std::make_shared<const script::Script>(std::move(source), name + ".lua");
}

}  // namespace wreckon::server
