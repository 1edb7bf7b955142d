#pragma once

#include <string>
#include <string_view>

#include "wreckon/content/json.hpp"

namespace wreckon::content {

/// A map, tileset or template in Tiled's XML, as the JSON that Tiled would save for it, less the
/// cells of tile layers. Values carry the XML's lines. Throws BadContent.
Json tiled_xml_as_json(std::string_view text, const std::string& file);

}  // namespace wreckon::content
