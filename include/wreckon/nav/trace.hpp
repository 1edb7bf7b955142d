#pragma once

#include "wreckon/nav/flow_field.hpp"

namespace wreckon::nav {

/// What a search looked at, for drawing. Asking for it changes no result.
struct Trace {
  std::vector<Aabb> searched;
  std::vector<Flow> flows;

  /// Takes in the trace of a search whose positions were measured from `origin`.
  void add(Trace other, Vec2 origin) {
    for (const Aabb& area : other.searched) searched.push_back(area.shifted(origin));
    for (Flow& flow : other.flows) {
      flow.frame.origin += origin;
      flows.push_back(std::move(flow));
    }
  }
};

}  // namespace wreckon::nav
