#include "formats/formats.hpp"
#include "wreckon/content/problem.hpp"

namespace wreckon::content {

Json from_tiled(Json, const std::string& file) {  // PLACEHOLDER
  throw BadContent({{file, 0, "", "Tiled maps are not read yet"}});
}

}  // namespace wreckon::content
