#pragma once

#include <memory>

#include "wreckon/content/catalogue.hpp"
#include "wreckon/content/map.hpp"
#include "wreckon/core/lazy.hpp"

namespace wreckon::nav {

class Course;
class Fields;
class RoadGraph;

/// One version of a map and a catalogue, with all that is derived from them. Every match on that
/// version shares it, from any thread. What it derives is a cache, and changes no result.
class Atlas {
 public:
  Atlas(std::shared_ptr<const content::Map> map,
        std::shared_ptr<const content::Catalogue> catalogue)
      : map_(std::move(map)), catalogue_(std::move(catalogue)) {}

  const content::Map& map() const { return *map_; }
  const content::Catalogue& catalogue() const { return *catalogue_; }

  const Course& course() const;
  const Fields& fields() const;
  const RoadGraph& roads() const;

  /// Derives now what a turn would otherwise stop to derive.
  void warm_up() const;

 private:
  std::shared_ptr<const content::Map> map_;
  std::shared_ptr<const content::Catalogue> catalogue_;
  Lazy<Course> course_;
  Lazy<Fields> fields_;
  Lazy<RoadGraph> roads_;
};

using AtlasPtr = std::shared_ptr<const Atlas>;

}  // namespace wreckon::nav
