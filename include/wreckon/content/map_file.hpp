#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "wreckon/content/catalogue.hpp"
#include "wreckon/content/json_reader.hpp"
#include "wreckon/content/map.hpp"

// The two steps of `read_map`, for tools that need to know where each part of a map was written.
namespace wreckon::content {

inline constexpr std::array<std::string_view, 8> map_extensions{".json", ".tmx", ".tmj", ".geojson",
                                                                ".csv",  ".tsv", ".map", ".txt"};

/// A tileset or a template that a map depends on.
struct LinkedFile {
  std::filesystem::path path;
  std::string digest;  ///< as `file_digest` gave it when the map was read
};

/// Of the file's bytes, or empty if it cannot be read.
std::string file_digest(const std::filesystem::path& file);

/// What else reading a file has found out, even if it then failed.
struct ReadingNotes {
  /// Tiled objects that were taken for decoration, and look as if they were meant to count.
  std::vector<Problem> ignored;
  std::vector<LinkedFile> linked_files;  ///< missing ones too
  /// The file is itself a tileset or a template, and so is no map.
  bool part_of_a_map = false;
  std::optional<FileUnit> file_unit;
};

/// A map in any format as a native document, whose values carry the lines of the original.
/// `scale` is for line CSVs, and replaces the file's own. Throws BadContent.
Json native_document(std::string_view text, const std::filesystem::path& file,
                     std::optional<double> scale = {}, ReadingNotes* notes = nullptr);

bool has_script_extension(const std::filesystem::path& file);

struct FolderListing {
  std::vector<std::filesystem::path> maps;     ///< in order
  std::vector<std::filesystem::path> scripts;  ///< in order
  std::vector<Problem> unread;  ///< files that look like maps, and why each is left out
};

/// Leaves out hidden files, such as editors' own. Throws BadContent.
FolderListing list_map_folder(const std::filesystem::path& folder);
/// What to say of two files in one folder that differ only in their extensions.
Problem shared_name(const std::filesystem::path& file, const std::filesystem::path& other);

/// Where each element of the map's lists came from. Obstacles made of cells come last, with none.
struct Origins {
  std::vector<JsonField> paths;
  std::vector<JsonField> obstacles;
  std::vector<JsonField> spawns;
};

struct DraftMap {
  Map map;
  Origins origins;
};

/// Heaped roads are only slow, so a map that a journal holds may have them.
enum class Heaps { refused, allowed };

/// As much of the map as makes sense. It is fit to play only if the reader then has no problems.
DraftMap build_map(JsonReader& reader, std::string name, Heaps heaps = Heaps::refused);

/// Complains of each car in the map that `catalogue` cannot supply.
void check_entries(const JsonField& root, const Catalogue& catalogue);

/// As `read_map`, for a designer's file: with that check, and with no heaped roads.
std::shared_ptr<const Map> read_map_for(const Catalogue& catalogue, std::string_view text,
                                        const std::filesystem::path& file,
                                        ReadingNotes* notes = nullptr);

}  // namespace wreckon::content
