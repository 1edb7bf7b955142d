#include "wreckon/game/scripts.hpp"

#include "wreckon/script/files.hpp"

namespace wreckon::game {

nav::AtlasPtr with_script_for(nav::AtlasPtr atlas, const std::optional<Mode>& mode,
                              const std::filesystem::path& map_file, script::Listener listener) {
  const Mode played = mode.value_or(atlas->map().mode);
  if (!played.traits().is_scripted) return atlas;
  const auto file = script::find_script(played.name(), map_file.parent_path());
  return nav::with_script(std::move(atlas), script::load_script(file, std::move(listener)));
}

}  // namespace wreckon::game
