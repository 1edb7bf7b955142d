#pragma once

#include <algorithm>
#include <chrono>

namespace wreckon::server {

/// How many more requests a connection may make: a bucket that holds two seconds' worth.
class RateLimit {
 public:
  using Time = std::chrono::steady_clock::time_point;

  RateLimit(int per_s, Time now) : per_s_(per_s), balance_(burst()), counted_at_(now) {}

  /// Spends one request, if there is one to spend.
  bool admit(Time now) {
    earn(per_s_ * std::chrono::duration<double>(now - counted_at_).count());
    counted_at_ = now;
    if (balance_ < 1) return false;
    balance_ -= 1;
    return true;
  }

  /// For a request that costs more than most. It may leave a debt.
  void charge(double requests) { balance_ = std::max(balance_ - requests, -burst()); }
  void earn(double requests) { balance_ = std::min(balance_ + requests, burst()); }

 private:
  double burst() const { return 2 * per_s_; }

  double per_s_;
  double balance_;
  Time counted_at_;
};

}  // namespace wreckon::server
