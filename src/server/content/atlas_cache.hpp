#pragma once

#include <map>

#include "content/stored_content.hpp"
#include "wreckon/server/library.hpp"

namespace wreckon::server {

/// Gives matches that use the same map and catalogue the same atlas, wherever those came from.
class AtlasCache {
 public:
  /// Unless the library or another match has it, this reads it and warms it up, which is slow.
  nav::AtlasPtr get(const Library& library, const ContentVersions& versions,
                    const std::vector<store::Content>& sources);
  /// The same for a script alone. `source` gives its text, if that is needed.
  script::ScriptPtr get_script(const Library& library, const std::string& name,
                               const std::string& version,
                               const std::function<std::string()>& source);

 private:
  std::map<std::string, std::weak_ptr<const nav::Atlas>> atlases_;
  std::map<std::string, std::weak_ptr<const script::Script>> scripts_;
};

}  // namespace wreckon::server
