#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <unordered_map>

#include "fairness/owner.hpp"
#include "fairness/rate_limit.hpp"
#include "fairness/sweeper.hpp"
#include "wreckon/server/settings.hpp"

namespace wreckon::server {

/// Amounts of what is limited for each owner.
struct Usage {
  int matches = 0;  ///< unfinished
  std::int64_t match_bytes = 0;
  std::int64_t queued_bytes = 0;  ///< waiting to be sent

  bool operator==(const Usage&) const = default;
};

/// One holder's part of an owner's usage, which it gives back when it is destroyed.
class Charge {
 public:
  Charge(Charge&& other) noexcept = default;
  Charge& operator=(Charge&& other) noexcept;
  ~Charge();

  void set(const Usage& usage);
  const Usage& own() const { return own_; }
  /// All that its owner holds.
  Usage total() const;

 private:
  friend class Quotas;
  struct Totals {
    std::atomic<int> matches = 0;
    std::atomic<std::int64_t> match_bytes = 0;
    std::atomic<std::int64_t> queued_bytes = 0;
    std::shared_ptr<std::atomic<int>> everyones_matches;
  };

  explicit Charge(std::shared_ptr<Totals> totals) : totals_(std::move(totals)) {}

  std::shared_ptr<Totals> totals_;
  Usage own_;
};

/// What each owner holds on this node, and may hold. Safe from any thread.
class Quotas {
 public:
  explicit Quotas(const Limits& limits) : limits_(limits) {}

  /// An empty charge, for what is there already and so cannot be refused.
  Charge charge(const Owner& owner);
  /// Throws a Refusal unless an owner who holds this much may have one more match.
  void require_room(const Usage& held, std::int64_t bytes) const;
  /// Room for one more match. Throws a Refusal if there is none.
  Charge reserve_match(const Owner& owner, std::int64_t bytes);
  /// Counts a new guest, whose token will be stored. Throws a Refusal if there have been too many.
  void admit_guest(const net::Peer& peer, net::Time now);

 private:
  Charge charge_locked(const Owner& owner);

  const Limits& limits_;
  std::shared_ptr<std::atomic<int>> matches_ = std::make_shared<std::atomic<int>>(0);
  std::mutex mutex_;
  std::unordered_map<Owner, std::weak_ptr<Charge::Totals>> totals_;
  Sweeper totals_sweeper_;
  std::unordered_map<std::string, RateLimit> guests_;
  Sweeper guests_sweeper_;
};

}  // namespace wreckon::server
