#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "wreckon/content/catalogue.hpp"
#include "wreckon/core/ids.hpp"
#include "wreckon/sim/motion.hpp"
#include "wreckon/sim/world.hpp"

namespace wreckon::sim {

/// Where a car went: its pose at the end of each slice. Headings run on from `start` unwrapped.
struct Track {
  CarId car = 0;
  Pose start;
  std::array<Pose, slices_per_turn> poses;
};

// clang-format off
BOOST_DEFINE_ENUM_CLASS(EventType,
    shot,         // `car` fired `weapon` from `at` toward `other` at `to`, with `chance`
    hit,          // `car`'s `weapon` or `object` did `damage` to `side` of `other`, `at`; a `reason`
                  // says that it was by "blast" or "burn"
    drop,         // `car` dropped `weapon` as `object`, `at`
    impact,       // `car` struck `other`, or a wall, `at`, closing at `speed`; its `side` took `damage`
    kill,         // `car` was wrecked `at`, by `other` if anyone
    lap,          // `car` completed lap `number` in `seconds`
    finish,       // `car` finished in place `number`
    retire,       // `car` gave up, for `reason`
    spawn,        // `car` entered the match `at`, or came back if the `reason` is "respawn"
    moved,        // a changed map covered `car`, which went from `at` to `to`
    service,      // `car` was served by the station named `reason`, `at`
    leader,       // `car` now leads its gang
    wave,         // wave `number` began or ended, as `reason` says
    route,        // `car`, `at`, has news of its via points, as `reason` says
    missed,       // `car` has gone past checkpoint `number`, which is `at`, and must go back
    wrong_way,    // `car` has begun to drive against the race, `at`
    penalty,      // `car` gained by leaving the road, and has `seconds` added to its time
    touch,        // `car` touched `object`, which is `at` and did it no harm
    blast,        // `car`'s `weapon` exploded `at`, as far as `radius`
    script)       // the mode's own event `name`, with its `data`
// clang-format on

/// Clients get the members that are set, under these names.
struct Event {
  EventType type = EventType::shot;
  double t = 0;  ///< from 0 to 1 within the turn
  std::optional<CarId> car;
  std::optional<CarId> other;
  std::optional<Vec2> at;
  std::optional<Vec2> to;
  std::optional<content::Index> weapon;  ///< in the catalogue
  std::optional<ObjectId> object;
  std::optional<content::Side> side;
  std::optional<double> chance;
  std::optional<double> damage;
  std::optional<double> other_damage;  ///< in an impact, what `other` took
  std::optional<double> speed;
  std::optional<double> seconds;
  std::optional<int> number;
  std::optional<std::string> reason;
  std::optional<double> radius;
  std::optional<std::string> name;
  std::optional<std::string> data;  ///< JSON
};
BOOST_DESCRIBE_STRUCT(Event, (),
                      (type, t, car, other, at, to, weapon, object, side, chance, damage,
                       other_damage, speed, seconds, number, reason, radius, name, data))

/// What a turn leaves to be shown, besides the next state.
struct Outcome {
  std::vector<Track> tracks;    ///< of the cars that moved, in order of id
  std::vector<Event> events;    ///< in order of time
  std::vector<Object> used_up;  ///< objects that a car touched, and that have gone

  /// Null if the car did not move.
  const Track* track_of(CarId car) const;
};

}  // namespace wreckon::sim
