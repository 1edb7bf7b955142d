#include <fmt/format.h>
#include <fmt/ranges.h>

#include <fstream>
#include <map>

#include "formats/text.hpp"
#include "wreckon/content/load.hpp"
#include "wreckon/content/map_file.hpp"

namespace wreckon::content {
namespace {

namespace fs = std::filesystem;

bool ends_in(const fs::path& file, std::initializer_list<std::string_view> extensions) {
  return std::ranges::count(extensions, lower_case(file.extension().string())) > 0;
}

bool begins_like_a_map(const fs::path& file) {
  std::string head(1024, '\0');
  std::ifstream(file, std::ios::binary).read(head.data(), std::ssize(head));
  return std::ranges::any_of(
      std::array{R"("waypoints")", R"("FeatureCollection")", R"("layers")", R"("format": 1)",
                 "<map ", "type octile", "x_m"},
      [&](const char* mark) { return head.find(mark) != std::string::npos; });
}

/// Why a file with some other extension is not read, if someone may expect it to be.
std::optional<std::string> why_unread(const fs::path& file) {
  if (ends_in(file, {".kml", ".kmz", ".gpx", ".osm", ".pbf", ".shp", ".gpkg", ".topojson", ".dxf"}))
    return "export it as GeoJSON (.geojson)";
  if (ends_in(file, {".xlsx", ".xls", ".ods"})) return "export it as CSV";
  const bool left_by_a_tool =
      file.string().ends_with('~') || file.string().ends_with('#') ||
      ends_in(file, {".bak", ".orig", ".old", ".tmp", ".new", ".swp", ".part"});
  std::error_code error;
  if (left_by_a_tool || ends_in(file, {".md", ".jsonl", ".py", ".js", ".lua", ".sh", ".log"}) ||
      !fs::is_regular_file(file, error) ||
      !(has_map_extension(file.stem()) || begins_like_a_map(file)))
    return std::nullopt;
  return fmt::format("a map's name must end in one of {}", fmt::join(map_extensions, ", "));
}

/// An editor's own file is often kept beside what was exported from it.
bool gives_way_to_an_export(const fs::path& file) { return ends_in(file, {".tmx", ".geojson"}); }

}  // namespace

bool has_script_extension(const fs::path& file) { return ends_in(file, {".lua"}); }

FolderListing list_map_folder(const fs::path& folder) {
  std::vector<fs::path> files;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    std::error_code ignored;
    if (!entry->path().filename().string().starts_with('.') && !entry->is_directory(ignored))
      files.push_back(entry->path());
  }
  if (error) throw BadContent({{folder.string(), 0, "", "cannot list maps: " + error.message()}});
  std::ranges::sort(files);

  std::map<fs::path, fs::path> exports;
  for (const fs::path& file : files) {
    if (has_map_extension(file) && !gives_way_to_an_export(file))
      exports.emplace(file.stem(), file);
  }
  FolderListing listing;
  for (const fs::path& file : files) {
    if (has_script_extension(file)) listing.scripts.push_back(file);
    const auto exported = gives_way_to_an_export(file) ? exports.find(file.stem()) : exports.end();
    if (has_map_extension(file) && exported == exports.end()) {
      listing.maps.push_back(file);
      continue;
    }
    const auto why =
        exported == exports.end()
            ? why_unread(file)
            : fmt::format(
                  "{} has the same map name, and is read in its place; rename or remove one",
                  exported->second.filename().string());
    if (why)
      listing.unread.push_back(
          {file.string(), 0, "", "this looks like a map, but is not read: " + *why});
  }
  return listing;
}

Problem shared_name(const fs::path& file, const fs::path& other) {
  return {file.string(), 0, "",
          fmt::format("this and {} have one map name, {}; rename or remove one",
                      other.filename().string(), in_quotes(file.stem().string()))};
}

}  // namespace wreckon::content
