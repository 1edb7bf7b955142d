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

  /// Works out which cars the turn waits for. Call when a turn opens, and when seats change.
  void expect(const game::Match& match, const std::vector<SeatHolder>& seats);
  /// Replaces any earlier orders for the same car, and returns true if there were none.
  bool accept(game::PlayerOrders orders);
  bool has_orders_for(CarId car) const;
  Wait wait() const;

  /// In order of car, however they arrived.
  const OpenOrders& orders() const { return orders_; }
  OpenOrders take();

 private:
  OpenOrders orders_;
  std::vector<CarId> awaited_;
  std::vector<CarId> cruising_;  ///< no orders yet, but via points to keep to
  bool has_living_player_ = false;
};

}  // namespace wreckon::server
