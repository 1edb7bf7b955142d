#include "wreckon/sim/sight.hpp"

#include <algorithm>

#include "wreckon/core/by_id.hpp"
#include "wreckon/sim/objects.hpp"

namespace wreckon::sim {
namespace {

template <class Item>
std::vector<const Item*> addresses_of(const std::vector<Item>& items) {
  std::vector<const Item*> addresses(items.size());
  std::ranges::transform(items, addresses.begin(), [](const Item& item) { return &item; });
  return addresses;
}

Vec2 seen_position(const SeenCar* car) { return car->position(); }
Vec2 seen_position(const Object* object) { return object->position; }

/// What limits sight in fog.
struct Visibility {
  double range_m = 0;
  std::span<const Object* const> smoke;

  bool in_range(Vec2 eye, Vec2 point) const {
    return length_squared(point - eye) <= square(range_m);
  }
  bool shows(Vec2 eye, Vec2 point) const {
    return in_range(eye, point) && !is_obscured(smoke, {eye, point});
  }
  bool shows(Vec2 eye, const SeenCar* car) const { return shows(eye, car->position()); }
  /// A cloud does not hide itself.
  bool shows(Vec2 eye, const Object* object) const {
    return object->effects.obscures() ? in_range(eye, object->position)
                                      : shows(eye, object->position);
  }
};

template <class Item>
SpatialIndex index_for_sight(const std::vector<const Item*>& items) {
  std::vector<Aabb> bounds(items.size());
  std::ranges::transform(items, bounds.begin(),
                         [](const Item* item) { return around(seen_position(item)); });
  return SpatialIndex(bounds);
}

template <class Item>
std::vector<const Item*> all_in_sight(const std::vector<const Item*>& items,
                                      const SpatialIndex& index, std::span<const Vec2> eyes,
                                      const Visibility& visibility) {
  std::vector<const Item*> seen;
  for (const Vec2 eye : eyes) {
    index.for_each_in(around(eye, visibility.range_m), [&](std::size_t i) {
      if (visibility.shows(eye, items[i])) seen.push_back(items[i]);
    });
  }
  std::ranges::sort(seen);  // they lie in one array, in order of id
  seen.erase(std::unique(seen.begin(), seen.end()), seen.end());
  return seen;
}

/// Where a viewer's eyes were through a turn. Moment 0 is its start, and each slice ends another.
class Eyes {
 public:
  Eyes(const Outcome& outcome, const View& view, std::span<const CarId> eyes, double range_m)
      : cars_(eyes), visibility_{range_m, view.smoke} {
    for (const CarId id : eyes) {
      const SeenCar* car = view.find(id);
      if (car == nullptr) continue;
      auto& places = places_.emplace_back();
      places.fill(car->position());
      if (const Track* track = outcome.track_of(id)) {
        places[0] = track->start.position;
        std::ranges::transform(track->poses, places.begin() + 1, &Pose::position);
      }
    }
  }

  bool include(std::optional<CarId> car) const { return std::ranges::count(cars_, car) > 0; }

  bool saw(Vec2 point, std::size_t moment) const {
    return std::ranges::any_of(
        places_, [&](const auto& places) { return visibility_.shows(places[moment], point); });
  }

  bool saw_at_time(Vec2 point, double t) const {
    return saw(point,
               static_cast<std::size_t>(std::lround(std::clamp(t, 0.0, 1.0) * slices_per_turn)));
  }

 private:
  std::span<const CarId> cars_;
  Visibility visibility_;
  std::vector<std::array<Vec2, slices_per_turn + 1>> places_;
};

/// While it is out of sight, a car seems to stand where it was last, or else first, seen.
std::optional<Track> seen_part_of(const Track& track, const Eyes& eyes) {
  const auto pose_at = [&](std::size_t moment) {
    return moment == 0 ? track.start : track.poses[moment - 1];
  };
  const auto seen = [&](std::size_t moment) { return eyes.saw(pose_at(moment).position, moment); };
  std::size_t first = 0;
  while (first <= slices_per_turn && !seen(first)) ++first;
  if (first > slices_per_turn) return std::nullopt;

  Track shown{.car = track.car, .start = pose_at(first)};
  Pose last = shown.start;
  for (std::size_t moment = 1; moment <= slices_per_turn; ++moment) {
    if (seen(moment)) last = pose_at(moment);
    shown.poses[moment - 1] = last;
  }
  return shown;
}

std::optional<Event> seen_part_of(Event event, const View& view, const Eyes& eyes) {
  const auto unseen_car = [&](std::optional<CarId> id) { return id && view.find(*id) == nullptr; };
  const auto unseen_place = [&](std::optional<Vec2> place) {
    return place && !eyes.saw_at_time(*place, event.t);
  };
  // A driver feels what happens to its own car, however thick the smoke.
  const bool is_felt = eyes.include(event.car) || eyes.include(event.other);
  const bool is_at_a_car = event.type == EventType::impact ||
                           (event.type == EventType::hit && eyes.include(event.other));
  if (!(is_felt && is_at_a_car) && unseen_place(event.at)) return std::nullopt;
  if (event.type == EventType::blast) {
    if (unseen_car(event.car)) event.car.reset();
    return event;
  }

  // A hit is news of its victim, and an impact of either party. All else is news of `car`.
  if (event.type == EventType::hit) {
    if (unseen_car(event.other)) return std::nullopt;
    if (unseen_car(event.car)) event.car.reset();
    return event;
  }
  if (event.type == EventType::impact && event.other && unseen_car(event.car)) {
    std::swap(event.car, event.other);
    std::swap(event.damage, event.other_damage);
    event.side.reset();
  }
  if (unseen_car(event.car)) return std::nullopt;
  if (event.type == EventType::script && event.object &&
      find_by_id(view.objects, *event.object, &Object::id) == nullptr)
    event.object.reset();
  if (unseen_car(event.other) || unseen_place(event.to)) {
    event.other.reset();
    event.to.reset();
    event.chance.reset();
    event.other_damage.reset();
    event.speed.reset();
  }
  return event;
}

}  // namespace

const SeenCar* View::find(CarId id) const {
  const SeenCar* const* found = find_by_id(cars, id, &SeenCar::id);
  return found != nullptr ? *found : nullptr;
}

std::vector<const SeenCar*> View::cars_in(const Aabb& area) const {
  std::vector<const SeenCar*> found;
  if (index == nullptr) {
    found.reserve(cars.size());
    std::ranges::copy_if(cars, std::back_inserter(found),
                         [&](const SeenCar* car) { return contains(area, car->position()); });
    return found;
  }
  index->for_each_in(area, [&](std::size_t i) { found.push_back(cars[i]); });
  std::ranges::sort(found);  // they lie in one array, in order of id
  return found;
}

Sight::Sight(const World& world, const Rules& rules) : range_m_(rules.sight_m) {
  const auto cars =
      std::make_shared<const std::vector<SeenCar>>(world.cars.begin(), world.cars.end());
  everything_ = {.cars = addresses_of(*cars),
                 .objects = addresses_of(world.objects),
                 .trails = world.trails,
                 .storage = cars};
  std::ranges::copy_if(everything_.objects, std::back_inserter(everything_.smoke),
                       [](const Object* object) { return object->effects.obscures(); });
  constexpr std::size_t cars_worth_an_index = 500;
  if (fogged() || world.cars.size() >= cars_worth_an_index) {
    everything_.index = std::make_shared<const SpatialIndex>(index_for_sight(everything_.cars));
  }
  if (fogged()) object_index_ = index_for_sight(everything_.objects);
}

View Sight::from(std::span<const CarId> eyes) const {
  if (!fogged()) return everything_;
  std::vector<Vec2> places;
  for (const CarId id : eyes) {
    if (const SeenCar* car = everything_.find(id)) places.push_back(car->position());
  }
  std::vector<const Object*> smoke;
  std::ranges::copy_if(everything_.smoke, std::back_inserter(smoke), [&](const Object* cloud) {
    return std::ranges::any_of(places, [&](Vec2 eye) {
      return distance(eye, cloud->position) <= *range_m_ + cloud->radius_m;
    });
  });
  const Visibility visibility{*range_m_, smoke};
  return {.cars = all_in_sight(everything_.cars, *everything_.index, places, visibility),
          .objects = all_in_sight(everything_.objects, object_index_, places, visibility),
          .smoke = smoke,
          .storage = everything_.storage};
}

Outcome visible_part(const Outcome& outcome, const Rules& rules, const View& view,
                     std::span<const CarId> eyes) {
  if (!rules.sight_m) return outcome;
  const Eyes viewer(outcome, view, eyes, *rules.sight_m);
  Outcome visible;
  for (const SeenCar* car : view.cars) {
    const Track* track = outcome.track_of(car->id);
    if (track == nullptr) continue;
    if (const auto shown = seen_part_of(*track, viewer)) visible.tracks.push_back(*shown);
  }
  for (const Event& event : outcome.events) {
    if (auto shown = seen_part_of(event, view, viewer)) visible.events.push_back(std::move(*shown));
  }
  return visible;
}

}  // namespace wreckon::sim
