#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "wreckon/ai/situation.hpp"

namespace wreckon::ai {

BOOST_DEFINE_ENUM_CLASS(ContactKind, wall, trail, car, wreck, hazard)

/// Something that a car would touch.
struct Contact {
  ContactKind kind = ContactKind::wall;
  std::optional<CarId> car;  ///< the car or wreck, or the car that laid the trail
  const sim::Object* hazard = nullptr;
  double t = 0;   ///< seconds from now
  Vec2 position;  ///< of the touching car's centre
  double closing_speed = 0;
  double relative_speed = 0;

  /// A glancing touch at speed throws a car off course, into what nobody has looked at.
  double severity() const { return std::max(closing_speed, relative_speed / 3); }
};

/// What would come of one move.
struct TriedMove {
  std::array<Pose, sim::slices_per_turn> poses;  ///< if nothing is hit
  /// What the car would touch in this turn, in order of time, if other cars hold their present
  /// course. The list ends with the first solid thing, since the car goes another way after that.
  std::vector<Contact> contacts;
};

std::vector<TriedMove> try_moves(const Situation& seen, std::span<const sim::Move> moves);

}  // namespace wreckon::ai
