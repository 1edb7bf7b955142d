#pragma once

#include "wreckon/nav/atlas.hpp"
#include "wreckon/script/script.hpp"
#include "wreckon/server/records.hpp"
#include "wreckon/store/journal.hpp"

// An atlas on its way into the journal, and back.
namespace wreckon::server {

ContentVersions versions_of(const nav::Atlas& atlas);
std::vector<store::Content> content_of(const nav::AtlasPtr& atlas);

/// The same for the same versions, so that matches can share an atlas.
std::string key_of(const ContentVersions& versions);
nav::AtlasPtr read_atlas(const ContentVersions& versions,
                         const std::function<std::string(const std::string& version)>& source_of);
script::ScriptPtr read_script(const std::string& name, std::string source);

}  // namespace wreckon::server
