#include "matches/order_book.hpp"

#include <algorithm>
#include <utility>

namespace wreckon::server {

void OrderBook::expect_nobody() {
  awaited_.clear();
  cruising_.clear();
  has_living_player_ = false;
}

void OrderBook::expect(const game::Match& match, std::size_t seat) {
  for (const CarId car : match.seats()[seat].cars) {
    if (!match.takes_orders(car)) continue;
    has_living_player_ = true;
    if (has_orders_for(car)) continue;
    match.awaits(car) ? awaited_.push_back({car, seat}) : cruising_.push_back(car);
  }
}

bool OrderBook::accept(game::PlayerOrders orders) {
  std::erase_if(awaited_, [&](const Awaited& awaited) { return awaited.car == orders.car; });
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

std::vector<std::size_t> OrderBook::awaited_seats() const {
  std::vector<std::size_t> seats;
  for (const Awaited& awaited : awaited_) {
    if (seats.empty() || seats.back() != awaited.seat) seats.push_back(awaited.seat);
  }
  return seats;
}

OpenOrders OrderBook::take() { return std::exchange(orders_, {}); }

}  // namespace wreckon::server
