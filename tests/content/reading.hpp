#pragma once

#include <string>

#include "support/catch.hpp"
#include "wreckon/content/load.hpp"

namespace wreckon::test {

using MapPtr = std::shared_ptr<const content::Map>;

/// Reads a map, and checks that its source reads back as the same one.
inline MapPtr map_from(std::string_view text, const char* file) {
  MapPtr map = content::read_map(text, file);
  const MapPtr again = content::read_map(map->source, "again.json");
  CHECK(again->version == map->version);
  CHECK(again->road_walls == map->road_walls);
  CHECK(again->terrain.parts().solids == map->terrain.parts().solids);
  return map;
}

/// A native map with these keys besides `format`.
inline MapPtr native_map(const std::string& keys) {
  return map_from(R"({"format": 1, )" + keys + "}", "m.json");
}

/// Why the map is refused, or "loads".
inline std::string refusal_of(std::string_view text, const char* file) {
  try {
    content::read_map(text, file);
  } catch (const content::BadContent& error) {
    return error.what();
  }
  return "loads";
}

inline std::string native_refusal(const std::string& keys) {
  return refusal_of(R"({"format": 1, )" + keys + "}", "m.json");
}

/// Passes if `text` holds `part`, and shows both if not.
inline void check_says(const std::string& text, const std::string& part) {
  INFO(text);
  INFO(part);
  CHECK(text.find(part) != std::string::npos);
}

}  // namespace wreckon::test
