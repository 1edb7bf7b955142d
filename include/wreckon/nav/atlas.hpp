#pragma once

#include <memory>

#include "wreckon/content/catalogue.hpp"
#include "wreckon/content/map.hpp"
#include "wreckon/core/lazy.hpp"

namespace wreckon::script {
class Script;
}

namespace wreckon::nav {

class Course;
class Fields;
class RoadGraph;
class Atlas;

using AtlasPtr = std::shared_ptr<const Atlas>;

/// One version of a map and a catalogue, with all that is derived from them. Every match on that
/// version shares it, from any thread. What it derives is a cache, and changes no result.
class Atlas {
 public:
  Atlas(std::shared_ptr<const content::Map> map,
        std::shared_ptr<const content::Catalogue> catalogue)
      : map_(std::move(map)), catalogue_(std::move(catalogue)) {}

  const content::Map& map() const { return *map_; }
  const content::Catalogue& catalogue() const { return *catalogue_; }
  /// Null unless it is for a scripted mode.
  const std::shared_ptr<const script::Script>& script() const { return script_; }

  const Course& course() const;
  const Fields& fields() const;
  const RoadGraph& roads() const;

  /// Derives now what a turn would otherwise stop to derive.
  void warm_up() const;

 private:
  friend AtlasPtr with_script(AtlasPtr atlas, std::shared_ptr<const script::Script> script);
  const Atlas& deriver() const { return unscripted_ ? *unscripted_ : *this; }

  std::shared_ptr<const content::Map> map_;
  std::shared_ptr<const content::Catalogue> catalogue_;
  std::shared_ptr<const script::Script> script_;
  AtlasPtr unscripted_;  ///< with a script: the one that derives
  Lazy<Course> course_;
  Lazy<Fields> fields_;
  Lazy<RoadGraph> roads_;
};

/// The same map and catalogue, and all that has been derived from them, with this script or none.
AtlasPtr with_script(AtlasPtr atlas, std::shared_ptr<const script::Script> script);

}  // namespace wreckon::nav
