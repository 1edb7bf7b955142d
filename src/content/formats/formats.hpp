#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "wreckon/content/map_file.hpp"

// Each foreign format becomes a native document. `file` is for messages. All throw BadContent.
namespace wreckon::content {

Json from_line_csv(std::string_view text, const std::string& file, std::optional<double> scale,
                   ReadingNotes& notes);
Json from_moving_ai(std::string_view text, const std::string& file);
Json from_trails_text(std::string_view text, const std::string& file);
Json from_tiled(Json tiled, const std::filesystem::path& file, ReadingNotes& notes);
Json from_geojson(Json geojson, const std::string& file);

bool is_geojson(const Json& document);
/// Whether a .txt file is drawn in cells, and not a table of points.
bool is_trails_text(std::string_view text);

/// A document with only its `format`.
Json empty_document();
/// `[x, y]`
Json point_as_pair(Vec2 point, int line);
/// `{"x": x, "y": y}`
Json point_as_object(Vec2 point, int line);

}  // namespace wreckon::content
