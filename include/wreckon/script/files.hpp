#pragma once

#include <filesystem>
#include <span>

#include "wreckon/script/script.hpp"

// Scripts are found beside the maps, and then among the shipped ones.
namespace wreckon::script {

/// Throws BadContent.
ScriptPtr load_script(const std::filesystem::path& file, Listener listener = {});

std::vector<std::filesystem::path> shipped_scripts();

/// The file of the mode `name`, for a map in `folder`. Throws a Refusal ("bad_setup").
std::filesystem::path find_script(std::string_view name, const std::filesystem::path& folder);

/// Says that there is no such mode, and which there are, given the names of the scripts.
std::string unknown_mode(std::string_view name, std::span<const std::string> scripts);

}  // namespace wreckon::script
