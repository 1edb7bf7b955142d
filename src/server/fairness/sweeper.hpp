#pragma once

#include <cstddef>

namespace wreckon::server {

/// Erases a map's stale entries each time that it has doubled, which costs a constant an insertion.
class Sweeper {
 public:
  template <class Map, class IsStale>
  void sweep(Map& map, IsStale is_stale) {
    if (map.size() <= 2 * size_after_sweep_) return;
    for (auto at = map.begin(); at != map.end();) at = is_stale(at->second) ? map.erase(at) : ++at;
    size_after_sweep_ = map.size();
  }

  /// For a map of weak pointers.
  template <class Map>
  void sweep(Map& map) {
    sweep(map, [](const auto& pointer) { return pointer.expired(); });
  }

 private:
  std::size_t size_after_sweep_ = 0;
};

}  // namespace wreckon::server
