#pragma once

#include <algorithm>
#include <chrono>

#include "net/loop.hpp"

namespace wreckon::server {

/// A token bucket.
class RateLimit {
 public:
  RateLimit(double per_s, double burst, net::Time now)
      : per_s_(per_s), burst_(burst), balance_(burst), counted_at_(now) {}

  /// Spends one, if there is one to spend.
  bool admit(net::Time now) {
    refill(now);
    if (balance_ < 1) return false;
    balance_ -= 1;
    return true;
  }

  bool is_full(net::Time now) {
    refill(now);
    return balance_ >= burst_;
  }

  /// For what costs more than most. It may leave a debt.
  void charge(double count) { balance_ = std::max(balance_ - count, -burst_); }
  void refund(double count) { balance_ = std::min(balance_ + count, burst_); }

 private:
  void refill(net::Time now) {
    refund(per_s_ * std::chrono::duration<double>(now - counted_at_).count());
    counted_at_ = now;
  }

  double per_s_;
  double burst_;
  double balance_;
  net::Time counted_at_;
};

}  // namespace wreckon::server
