#pragma once

#include <filesystem>
#include <span>

#include "wreckon/game/setup.hpp"
#include "wreckon/nav/atlas.hpp"

namespace wreckon::cli {

/// Puts `--mode`, a name or a .lua file, and each `--option NAME=VALUE` into `setup`. Gives `atlas`
/// with the mode's script, which prints to standard error.
nav::AtlasPtr choose_mode(const nav::AtlasPtr& atlas, const std::filesystem::path& map_file,
                          const std::optional<std::string>& mode,
                          std::span<const std::string> options, game::Setup& setup);

}  // namespace wreckon::cli
