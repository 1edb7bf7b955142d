#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "wreckon/content/catalogue.hpp"
#include "wreckon/content/map.hpp"
#include "wreckon/content/problem.hpp"

namespace wreckon::content {

// All of these throw BadContent.

/// `file` gives the map its name and its format, and is not opened; a Tiled map's tilesets and
/// templates are looked for beside it. This is how a stored map is read back, so it must go on
/// taking every native map that it has ever taken.
std::shared_ptr<const Map> read_map(std::string_view text, const std::filesystem::path& file);
std::shared_ptr<const Catalogue> read_catalogue(std::string_view text,
                                                const std::filesystem::path& file);

/// Takes a file in any supported format, or the name of a shipped map.
std::shared_ptr<const Map> load_map(const std::string& file_or_name);
/// An empty path means the shipped catalogue.
std::shared_ptr<const Catalogue> load_catalogue(const std::filesystem::path& file = {});

/// The whole of a regular file, up to the size that content may have.
std::string read_file(const std::filesystem::path& file);
/// The file that `load_map` would open.
std::filesystem::path find_map(const std::string& file_or_name);

/// Whether the file's extension is that of a supported map format.
bool has_map_extension(const std::filesystem::path& file);

/// The folder of shipped content: share/wreckon, beside the program or beside its folder.
std::filesystem::path shipped_folder();

}  // namespace wreckon::content
