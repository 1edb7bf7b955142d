#include "seats.hpp"

#include <algorithm>
#include <map>

#include "wreckon/core/codec.hpp"

namespace wreckon::game {

/// Stored members are found by name, so this reads one member of a State.
struct SavedSeats {
  std::vector<Seat> seats;
};
BOOST_DESCRIBE_STRUCT(SavedSeats, (), (seats))

namespace {

CarId first_car(const Seat& seat) { return seat.cars.front(); }

std::vector<Seat> reserved_seats(const Setup& setup) {
  std::vector<Seat> seats;
  std::map<std::string, std::size_t> by_player;
  for (std::size_t i = 0; i < setup.entries.size(); ++i) {
    const std::optional<std::string>& player = setup.entries[i].player;
    if (!player) continue;
    const auto [known, is_new] = by_player.try_emplace(*player, seats.size());
    if (is_new) seats.push_back({.reserved_for = *player});
    seats[known->second].cars.push_back(static_cast<CarId>(i + 1));
  }
  return seats;
}

}  // namespace

std::vector<Seat> seats_for(const Setup& setup) {
  std::vector<Seat> seats = reserved_seats(setup);
  for (CarId next = 1; std::ssize(seats) < setup.players;) {
    std::vector<CarId>& cars = seats.emplace_back().cars;
    for (; std::ssize(cars) < setup.cars_per_player; ++next) {
      if (next > setup.entries.size() || !setup.entries[next - 1].player) cars.push_back(next);
    }
  }
  std::ranges::sort(seats, {}, first_car);
  return seats;
}

std::vector<Seat> seats_in(std::string_view saved) { return decode<SavedSeats>(saved).seats; }

int cars_in_seats_and_entries(const Setup& setup) {
  const std::vector<Seat> reserved = reserved_seats(setup);
  const int open_seats = std::max(0, setup.players - static_cast<int>(reserved.size()));
  int seated = open_seats * setup.cars_per_player;
  for (const Seat& seat : reserved) seated += static_cast<int>(seat.cars.size());
  return std::max(seated, static_cast<int>(setup.entries.size()));
}

void fill_teams(Setup& setup, int count) {
  std::vector<content::Entry>& entries = setup.entries;
  entries.resize(std::max(setup.cars.value(), cars_in_seats_and_entries(setup)));
  std::map<std::string, int> sizes;
  for (const content::Entry& entry : entries) {
    if (entry.team) ++sizes[*entry.team];
  }
  for (int number = 1; std::ssize(sizes) < count; ++number)
    sizes.try_emplace(std::to_string(number));

  const std::vector<Seat> seats = seats_for(setup);
  for (CarId car = 1; car <= entries.size(); ++car) {
    std::optional<std::string>& team = entries[car - 1].team;
    if (team) continue;
    if (const Seat* seat = seat_with(seats, car)) team = entries[seat->cars.front() - 1].team;
    const auto size_of = &std::pair<const std::string, int>::second;
    if (!team) team = std::ranges::min_element(sizes, {}, size_of)->first;
    ++sizes[*team];
  }
}

const Seat* seat_with(std::span<const Seat> seats, CarId car) {
  const auto has_it = [car](const Seat& seat) { return std::ranges::count(seat.cars, car) > 0; };
  // It is in the last seat that begins before it, unless squads are mixed on the grid.
  const auto after = std::ranges::upper_bound(seats, car, {}, first_car);
  if (after != seats.begin() && has_it(after[-1])) return &after[-1];
  const auto found = std::ranges::find_if(seats, has_it);
  return found == seats.end() ? nullptr : &*found;
}

}  // namespace wreckon::game
