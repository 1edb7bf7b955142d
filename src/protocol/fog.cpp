#include "fog.hpp"

#include <algorithm>
#include <iterator>

namespace wreckon::protocol::wire {
namespace {

template <class T>
Keyed<T> only(const Keyed<T>& all, std::span<const Id> ids) {
  Keyed<T> some;
  some.items.reserve(ids.size());
  for (const Id id : ids) {
    if (const T* item = all.find(id)) some.add(id, *item);
  }
  return some;
}

}  // namespace

Sighting sighting_of(const sim::View& view) {
  const auto id_of = [](const auto* seen) { return Id(seen->id); };
  return {each(view.cars, id_of), each(view.objects, id_of)};
}

Scene seen_part(const Scene& whole, const Sighting& seen, std::span<const std::size_t> seats) {
  Scene part{.phase = whole.phase,
             .mode = whole.mode,
             .map = whole.map,
             .rules = whole.rules,
             .progress = whole.progress,
             .seats = {each(seats, [&](std::size_t seat) { return whole.seats.items[seat]; })},
             .cars = only(whole.cars, seen.cars),
             .objects = only(whole.objects, seen.objects),
             .hazards = only(whole.hazards, seen.objects),
             .result = whole.result,
             .starter = whole.starter,
             .rematch = whole.rematch,
             .paused = whole.paused,
             .objective = whole.objective,
             .text = whole.text,
             .scores = whole.scores};

  const auto is_unseen = [&](Id car) { return !std::ranges::binary_search(seen.cars, car); };
  const auto forget_unseen = [&](auto& cars) {
    cars.erase(std::remove_if(cars.begin(), cars.end(), is_unseen), cars.end());
  };
  for (auto& [id, seat] : part.seats.items) forget_unseen(seat.cars);
  const auto forget_if_unseen = [&](std::optional<Id>& car) {
    if (car && is_unseen(*car)) car.reset();
  };
  for (auto& [id, object] : part.objects.items) {
    forget_if_unseen(object.owner);
    forget_if_unseen(object.carrier);
  }
  for (auto& [id, hazard] : part.hazards.items) forget_if_unseen(hazard.owner);
  if (part.result) {
    forget_unseen(part.result->winners);
    forget_unseen(part.result->places);
  }
  return part;
}

SeatChanges::SeatChanges(const Scene& before, const Scene& after) {
  for (std::size_t seat = 0; seat < after.seats.items.size(); ++seat) {
    if (before.seats.items[seat] != after.seats.items[seat]) changed_.push_back(seat);
    for (const Id car : after.seats.items[seat].second.cars) seat_by_car_.add(car, seat);
  }
  std::ranges::sort(seat_by_car_.items);
}

std::vector<std::size_t> SeatChanges::seen_by(const Sighting& before, const Sighting& after) const {
  std::vector<Id> came_or_went;
  std::ranges::set_symmetric_difference(before.cars, after.cars, std::back_inserter(came_or_went));
  std::vector<std::size_t> seats = changed_;
  for (const Id car : came_or_went) {
    if (const std::size_t* seat = seat_by_car_.find(car)) seats.push_back(*seat);
  }
  std::ranges::sort(seats);
  seats.erase(std::ranges::unique(seats).begin(), seats.end());
  return seats;
}

}  // namespace wreckon::protocol::wire
