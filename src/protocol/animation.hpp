#pragma once

#include "json_writer.hpp"
#include "state.hpp"

namespace wreckon::protocol {

/// For each slice: whole centimetres in x and y, and milliradians, from the pose before.
using Steps = std::array<std::int64_t, 3 * sim::slices_per_turn>;
Steps steps_of(const sim::Track& track);

/// Writes a turn's `tracks`, `starts` and `events`, for a viewer who goes from one scene to the
/// other. Each car's start, or else its pose in `before`, and its track add up to its pose in
/// `after`.
void write_animation(JsonWriter& out, const wire::Scene& before, const wire::Scene& after,
                     const sim::Outcome& outcome, const content::Catalogue& catalogue);

}  // namespace wreckon::protocol
