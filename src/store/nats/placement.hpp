#pragma once

#include "nats/fleet.hpp"

namespace wreckon::store::nats {

/// Offers new matches to lighter nodes, and takes up their offers. Only one node can win a match's
/// first claim, so an offer that goes unanswered is safe to withdraw.
class Placement {
 public:
  Placement(Fleet& fleet, PlaceBid place_bid);

  void start();
  void stop();
  /// The bid's content must be on the shelf. Any thread may call this.
  void offer(Bid bid, const Beat& to);

 private:
  struct Offered {
    Bid bid;
    Clock::time_point at = Clock::now();
  };

  void read_mail(const std::string& body);
  void withdraw_unanswered();

  Fleet& fleet_;
  PlaceBid place_bid_;
  std::map<std::uint64_t, Offered> offered_;
  std::uint64_t next_serial_ = 0;
  Worker worker_;
  std::unique_ptr<Subscription> mailbox_;
};

}  // namespace wreckon::store::nats
