#pragma once

#include <filesystem>

#include "wreckon/game/setup.hpp"
#include "wreckon/nav/atlas.hpp"
#include "wreckon/script/script.hpp"

namespace wreckon::game {

/// For tools: `atlas` with the script of `mode`, or of the map's own mode, if that is scripted. It
/// is looked for beside `map_file`, and then among the shipped ones. Throws a Refusal or
/// BadContent.
nav::AtlasPtr with_script_for(nav::AtlasPtr atlas, const std::optional<Mode>& mode,
                              const std::filesystem::path& map_file,
                              script::Listener listener = {});

}  // namespace wreckon::game
