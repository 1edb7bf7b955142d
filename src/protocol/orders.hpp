#pragma once

#include <optional>

#include "wire.hpp"
#include "wreckon/game/match.hpp"

namespace wreckon::protocol::wire {

struct Shot {
  std::size_t weapon = 0;
  std::optional<Id> target;
  std::optional<Thousandths> chance;
};
BOOST_DESCRIBE_STRUCT(Shot, (), (weapon, target, chance))

inline Shot shot_of(const sim::Shot& shot) { return {shot.weapon, shot.target}; }

struct Orders {
  Id car;
  std::optional<sim::Move> move;
  std::optional<Points> via;
  std::optional<bool> append;
  std::optional<std::vector<game::Wait>> wait;
  std::vector<Shot> fire;
};
BOOST_DESCRIBE_STRUCT(Orders, (), (car, move, via, append, wait, fire))

inline Orders orders_of(const game::PlayerOrders& orders) {
  Orders shown{.car = orders.car,
               .move = orders.move,
               .wait = orders.wait,
               .fire = each(orders.fire, shot_of)};
  if (!orders.via.empty()) shown.via = points(orders.via);
  if (orders.append) shown.append = true;
  return shown;
}

}  // namespace wreckon::protocol::wire
