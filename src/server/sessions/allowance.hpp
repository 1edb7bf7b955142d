#pragma once

#include "fairness/rate_limit.hpp"
#include "matches/due.hpp"

namespace wreckon::server {

/// How many requests one connection may make, and how many refusals it may cause.
class Allowance {
 public:
  Allowance(int requests_per_s, net::Time now);

  /// Counts a request of this size, which is then the one in hand.
  void admit(std::size_t bytes, net::Time now);
  /// Throws a Refusal if the request in hand came too fast.
  void require_within() const;
  /// The request in hand counts as this many more.
  void charge(double requests) { requests_.charge(requests); }
  void charge_for_size(std::size_t bytes);
  /// The request in hand does not count, nor does its size up to what real requests have.
  void refund();

  /// True for the first few previews of a turn: one for each of the `cars`.
  bool take_free_preview(int turn, std::size_t cars);

  /// False if there have been so many that the connection must rest.
  bool admit_refusal(net::Time now);
  /// No request is read until then.
  Due rest_until() const { return rest_until_; }
  /// True if a rest has just ended.
  bool end_rest(net::Time now);

 private:
  int requests_per_s_;
  RateLimit requests_;
  RateLimit refusals_;
  Due rest_until_;
  int previewed_turn_ = 0;
  std::size_t previews_ = 0;  ///< of that turn
  double size_cost_ = 0;
  bool is_within_ = true;
};

}  // namespace wreckon::server
