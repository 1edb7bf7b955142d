#pragma once

#include <string>

#include "wreckon/server/records.hpp"

namespace wreckon::server {

/// What it takes to repeat a turn that fails. It is noted beforehand, while the match is whole.
class FaultReport {
 public:
  FaultReport() = default;
  explicit FaultReport(const game::Match& match);

  void log(const std::string& match, const std::string& cause, const OpenOrders& orders) const;

 private:
  nav::AtlasPtr atlas_;
  game::Mode mode_;
  int cars_ = 0;
  std::uint64_t seed_ = 0;
  int turn_ = 0;
};

}  // namespace wreckon::server
