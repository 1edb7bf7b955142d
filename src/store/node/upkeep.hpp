#pragma once

#include "node/node_state.hpp"

namespace wreckon::store {

/// The work that any one node may do for all: it retires dead nodes, and deletes what is too old.
class Upkeep {
 public:
  Upkeep(NodeState& state, Database& database) : state_(state), database_(database) {}

  Clock::time_point step();

 private:
  void retire(const NodeRow& dead);
  Clock::time_point sweep_due() const;
  void sweep_once();
  void attempt(const char* what, const std::function<void()>& work);

  NodeState& state_;
  Database& database_;
  std::optional<Clock::time_point> swept_at_;  ///< unset while a sweep has more to do
  std::string last_failure_;
};

}  // namespace wreckon::store
