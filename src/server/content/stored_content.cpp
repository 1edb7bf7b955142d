#include "content/stored_content.hpp"

#include "wreckon/content/load.hpp"

namespace wreckon::server {

ContentVersions versions_of(const nav::Atlas& atlas) {
  return {atlas.map().name, atlas.map().version, atlas.catalogue().version};
}

std::vector<store::Content> content_of(const nav::AtlasPtr& atlas) {
  return {{atlas->map().version, {atlas, &atlas->map().source}},
          {atlas->catalogue().version, {atlas, &atlas->catalogue().source}}};
}

std::string key_of(const ContentVersions& versions) {
  return versions.map + versions.catalogue + versions.map_name;
}

nav::AtlasPtr read_atlas(const ContentVersions& versions,
                         const std::function<std::string(const std::string& version)>& source_of) {
  return std::make_shared<const nav::Atlas>(
      content::read_map(source_of(versions.map), versions.map_name + ".json"),
      content::read_catalogue(source_of(versions.catalogue), "catalogue.json"));
}

}  // namespace wreckon::server
