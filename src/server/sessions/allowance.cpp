#include "sessions/allowance.hpp"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "wreckon/core/refusal.hpp"

namespace wreckon::server {
namespace {

constexpr double burst_s = 2;
constexpr double bytes_that_cost_a_request = 1024;
// Enough for a preview of the most moves, with every digit of each number.
constexpr double most_refunded_size_cost = 8;

// A client that is refused more often than this still gets every answer, but is read slowly.
constexpr double refusals_per_s = 250;
constexpr std::chrono::milliseconds rest_time{20};

double cost_of_size(std::size_t bytes) {
  return std::floor(static_cast<double>(bytes) / bytes_that_cost_a_request);
}

}  // namespace

Allowance::Allowance(int requests_per_s, net::Time now)
    : requests_per_s_(requests_per_s),
      requests_(requests_per_s, burst_s * requests_per_s, now),
      refusals_(refusals_per_s, burst_s * refusals_per_s, now) {}

void Allowance::admit(std::size_t bytes, net::Time now) {
  is_within_ = requests_.admit(now);
  size_cost_ = cost_of_size(bytes);
  (is_within_ ? requests_ : refusals_).charge(size_cost_);
}

void Allowance::require_within() const {
  if (is_within_) return;
  throw Refusal("rate_limited",
                fmt::format("a connection may make {} requests a second", requests_per_s_));
}

void Allowance::charge_for_size(std::size_t bytes) { charge(cost_of_size(bytes)); }

void Allowance::refund() {
  const double size_cost = std::min(size_cost_, most_refunded_size_cost);
  is_within_ ? requests_.refund(1 + size_cost) : refusals_.refund(size_cost);
}

bool Allowance::take_free_preview(int turn, std::size_t cars) {
  if (std::exchange(previewed_turn_, turn) != turn) previews_ = 0;
  return ++previews_ <= cars;
}

bool Allowance::admit_refusal(net::Time now) {
  if (refusals_.admit(now)) return true;
  rest_until_ = now + rest_time;
  return false;
}

bool Allowance::end_rest(net::Time now) {
  if (!has_come(rest_until_, now)) return false;
  rest_until_.reset();
  return true;
}

}  // namespace wreckon::server
