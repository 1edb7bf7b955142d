// Feeds every map reader. Whatever loads must be safe for Box2D, and must load again as itself.
#include <cstdlib>

#include "wreckon/content/load.hpp"

namespace {

using namespace wreckon;

void require(bool holds) {
  if (!holds) std::abort();
}

void check_promises(const content::Map& map) {
  require(std::isfinite(length(map.extent.size())));
  for (const content::Wall& wall : map.terrain.parts().walls) {
    require(distance(wall.segment.a, wall.segment.b) >= 0.01);
  }
  for (const content::Path& path : map.paths) {
    const content::PathPlace place = path.locate(map.extent.centre(), path.length_m, 20);
    require(std::isfinite(place.offset_m) && std::isfinite(path.at(place.distance_m).left_m));
  }
  require(content::read_map(map.source, "again.json")->version == map.version);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  // A .txt file is either a trails map or a table, and GeoJSON is known by its keys, so these reach
  // every reader.
  const char* file = text.starts_with('{')      ? "m.json"
                     : text.starts_with('<')    ? "m.tmx"
                     : text.starts_with("type") ? "m.map"
                                                : "m.txt";
  std::shared_ptr<const content::Map> map;
  try {
    if (text.find("\"drivers\"") != std::string_view::npos) {
      content::read_catalogue(text, file);
      return 0;
    }
    map = content::read_map(text, file);
  } catch (const content::BadContent&) {
    return 0;
  }
  check_promises(*map);
  return 0;
}
