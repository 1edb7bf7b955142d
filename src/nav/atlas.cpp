#include "wreckon/nav/atlas.hpp"

#include "wreckon/nav/course.hpp"
#include "wreckon/nav/road_graph.hpp"

namespace wreckon::nav {

AtlasPtr with_script(AtlasPtr atlas, std::shared_ptr<const script::Script> script) {
  if (atlas->script_ == script) return atlas;
  if (atlas->unscripted_) atlas = AtlasPtr(atlas->unscripted_);
  if (!script) return atlas;
  auto scripted = std::make_shared<Atlas>(atlas->map_, atlas->catalogue_);
  scripted->script_ = std::move(script);
  scripted->unscripted_ = std::move(atlas);
  return scripted;
}

void Atlas::warm_up() const {
  course();
  if (map().is_raced()) course().warm_up();
  fields();
  roads().choke_points();
}

}  // namespace wreckon::nav
