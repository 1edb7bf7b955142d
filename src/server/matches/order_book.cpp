#include "matches/order_book.hpp"

#include <algorithm>
#include <utility>

namespace wreckon::server {

void OrderBook::expect(const game::Match& match, const std::vector<SeatHolder>& seats) {
  awaited_.clear();
  cruising_.clear();
  has_living_player_ = false;
  for (std::size_t seat = 0; seat < seats.size(); ++seat) {
    if (!seats[seat].is_playing()) continue;
    for (const CarId car : match.seats()[seat].cars) {
      if (!match.takes_orders(car)) continue;
      has_living_player_ = true;
      if (has_orders_for(car)) continue;
      (match.awaits(car) ? awaited_ : cruising_).push_back(car);
    }
  }
}

bool OrderBook::accept(game::PlayerOrders orders) {
  std::erase(awaited_, orders.car);
  std::erase(cruising_, orders.car);
  const auto place = std::ranges::lower_bound(orders_, orders.car, {}, &game::PlayerOrders::car);
  if (place != orders_.end() && place->car == orders.car) {
    *place = std::move(orders);
    return false;
  }
  orders_.insert(place, std::move(orders));
  return true;
}

bool OrderBook::has_orders_for(CarId car) const {
  return std::ranges::binary_search(orders_, car, {}, &game::PlayerOrders::car);
}

OrderBook::Wait OrderBook::wait() const {
  if (!awaited_.empty()) return Wait::for_players;
  return has_living_player_ && cruising_.empty() ? Wait::for_nothing : Wait::for_pace;
}

OpenOrders OrderBook::take() { return std::exchange(orders_, {}); }

}  // namespace wreckon::server
