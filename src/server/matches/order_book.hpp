#pragma once

#include <vector>

#include "wreckon/server/records.hpp"

namespace wreckon::server {

/// The orders for the open turn, and whose are still to come.
class OrderBook {
 public:
  enum class Wait {
    for_players,  ///< until they have ordered, or until the deadline
    for_pace,     ///< no player has to order, so turns come at the match's pace
    for_nothing,
  };

  // When a turn opens, and when seats change: first this, and then `expect` for each seat in play.
  void expect_nobody();
  void expect(const game::Match& match, std::size_t seat);
  /// Replaces any earlier orders for the same car, and returns true if there were none.
  bool accept(game::PlayerOrders orders);
  bool has_orders_for(CarId car) const;
  Wait wait() const;
  /// In order.
  std::vector<std::size_t> awaited_seats() const;

  /// In order of car, however they arrived.
  const OpenOrders& orders() const { return orders_; }
  OpenOrders take();

 private:
  struct Awaited {
    CarId car = 0;
    std::size_t seat = 0;
  };

  OpenOrders orders_;
  std::vector<Awaited> awaited_;
  std::vector<CarId> cruising_;  ///< no orders yet, but via points to keep to
  bool has_living_player_ = false;
};

}  // namespace wreckon::server
