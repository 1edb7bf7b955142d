#include "wreckon/sim/trails.hpp"

#include "tracks.hpp"
#include "wreckon/core/spatial_index.hpp"

namespace wreckon::sim::combat {
namespace {

// Box2D holds touching bodies about this far apart.
constexpr double skin_m = 0.02;
constexpr int moments_per_turn = 30;
constexpr double straight_enough_m = 0.05;

/// One car's way through the turn.
struct Ride {
  Car* car = nullptr;
  const content::Chassis* chassis = nullptr;
  Track track;
  Aabb swept;
  double until = 1;  ///< it stands still after this
  bool out = false;
  std::optional<CarId> put_out_by;
  std::vector<std::pair<Segment, CarId>> old_trails;  ///< those within `swept`
  std::vector<const Ride*> neighbours;

  Pose pose_at(double t) const {
    const double slices = std::min(t, until) * slices_per_turn;
    const int slice = std::min(static_cast<int>(slices), slices_per_turn - 1);
    const Pose& from = slice > 0 ? track.poses[slice - 1] : track.start;
    const Pose& to = track.poses[slice];
    return {lerp(from.position, to.position, slices - slice),
            std::lerp(from.heading, to.heading, slices - slice)};
  }
  Box body_at(double t) const { return body_of(*chassis, pose_at(t)); }
  /// The trail laid up to `t`. It has a joint half-way through the turn.
  std::array<Vec2, 3> trail_at(double t) const {
    return {tail_of(body_at(0)), tail_of(body_at(std::min(t, 0.5))), tail_of(body_at(t))};
  }
  bool riding() const { return car->active() && !out; }
};

std::vector<Ride> rides_of(const Setting& setting, World& world, const Outcome& outcome) {
  std::vector<Ride> rides;
  for (Car& car : world.cars) {
    Ride& ride = rides.emplace_back(Ride{&car, &setting.catalogue.chassis[car.chassis]});
    ride.track = track_or_standstill(outcome, car);
    ride.swept = area_crossed(ride.track).grown(ride.chassis->length_m);
  }

  std::vector<Aabb> swept(rides.size());
  std::ranges::transform(rides, swept.begin(), &Ride::swept);
  const SpatialIndex index(swept);
  for (const Ride& other : rides) {
    index.for_each_in(other.swept, [&](std::size_t near) {
      if (&rides[near] != &other) rides[near].neighbours.push_back(&other);
    });
  }
  for (const Trail& trail : world.trails) {
    for (std::size_t i = 1; i < trail.points.size(); ++i) {
      const Segment piece{trail.points[i - 1], trail.points[i]};
      index.for_each_in(bounds_of(piece), [&](std::size_t near) {
        rides[near].old_trails.emplace_back(piece, trail.car);
      });
    }
  }
  return rides;
}

struct Touch {
  Ride* ride;
  std::optional<CarId> other;
};

std::optional<Touch> touch_at(const Setting& setting, Ride& ride, double t) {
  const Box body = ride.body_at(t);
  for (const auto& [piece, owner] : ride.old_trails) {
    if (overlaps(body, piece)) return Touch{&ride, owner};
  }
  for (const Ride* other : ride.neighbours) {
    const auto [start, joint, end] = other->trail_at(t);
    if (separation(body, other->body_at(t)) <= skin_m ||
        (other->car->active() &&
         (overlaps(body, Segment{start, joint}) || overlaps(body, Segment{joint, end})))) {
      return Touch{&ride, other->car->id};
    }
  }
  if (setting.terrain.blocks(body.grown(skin_m))) return Touch{&ride};
  return std::nullopt;
}

/// Goes through the turn in order of time, since a car that is out lays no more trail.
void find_touches(const Setting& setting, std::span<Ride> rides, std::span<const Event> events) {
  const auto ride_of = [&](CarId id) {
    return &*std::ranges::lower_bound(rides, id, {}, [](const Ride& r) { return r.car->id; });
  };
  const auto put_out = [](const Touch& touch, double t) {
    if (!touch.ride->riding()) return;
    touch.ride->out = true;
    touch.ride->until = t;
    if (touch.other != touch.ride->car->id) touch.ride->put_out_by = touch.other;
  };
  auto event = events.begin();
  std::vector<Touch> touches;
  for (int moment = 1; moment <= moments_per_turn; ++moment) {
    const double t = static_cast<double>(moment) / moments_per_turn;
    for (; event != events.end() && event->t <= t; ++event) {
      if (event->type != EventType::impact) continue;
      Ride* ride = ride_of(*event->car);
      Ride* other = event->other ? ride_of(*event->other) : nullptr;
      // Movement knows nothing of trails, so it may tell of a car that never got so far.
      const auto stopped_short = [&](const Ride* r) { return r->until < event->t - slice_s; };
      if (stopped_short(ride) || (other != nullptr && stopped_short(other))) continue;
      put_out({ride, event->other}, event->t);
      if (other != nullptr) put_out({other, event->car}, event->t);
    }
    touches.clear();
    for (Ride& ride : rides) {
      if (!ride.riding()) continue;
      if (const auto touch = touch_at(setting, ride, t)) touches.push_back(*touch);
    }
    for (const Touch& touch : touches) put_out(touch, t);
  }
}

void lengthen_trail(World& world, const Ride& ride) {
  const auto [start, joint, end] = ride.trail_at(1);
  auto trail = std::ranges::lower_bound(world.trails, ride.car->id, {}, &Trail::car);
  if (trail == world.trails.end() || trail->car != ride.car->id) {
    trail = world.trails.insert(trail, {ride.car->id, {start}});
  }
  if (distance(Segment{start, end}, joint) > straight_enough_m) trail->points.push_back(joint);
  trail->points.push_back(end);
}

void wreck(const Ride& ride, Outcome& outcome) {
  Car& car = *ride.car;
  const Pose pose = ride.pose_at(1);
  car.status = Status::wrecked;
  car.motion = {.pose = {pose.position, wrap_angle(pose.heading)}};
  const auto track = std::ranges::find(outcome.tracks, car.id, &Track::car);
  for (int slice = 0; track != outcome.tracks.end() && slice < slices_per_turn; ++slice) {
    track->poses[slice] = ride.pose_at((slice + 1) * slice_s);
  }
  std::erase_if(outcome.events, [&](const Event& event) {
    return event.type == EventType::impact && event.t > ride.until + slice_s &&
           (event.car == car.id || event.other == car.id);
  });
  outcome.events.push_back({.type = EventType::kill,
                            .t = ride.until,
                            .car = car.id,
                            .other = ride.put_out_by,
                            .at = pose.position});
}

}  // namespace
}  // namespace wreckon::sim::combat

namespace wreckon::sim {

void lay_trails(const Setting& setting, World& world, Outcome& outcome) {
  std::vector<combat::Ride> rides = combat::rides_of(setting, world, outcome);
  combat::find_touches(setting, rides, outcome.events);
  for (const combat::Ride& ride : rides) {
    if (ride.car->active()) combat::lengthen_trail(world, ride);
    if (ride.out) combat::wreck(ride, outcome);
  }
  std::ranges::stable_sort(outcome.events, {}, &Event::t);
}

}  // namespace wreckon::sim
