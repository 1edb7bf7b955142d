#pragma once

#include "wreckon/ai/navigator.hpp"
#include "wreckon/ai/pilot.hpp"

// Keeping to a way round the terrain, toward a target at any distance.
namespace wreckon::ai::navigation {

/// Drops the corners that are behind the car, and finds a new way if the old one will not do.
/// There is none while the target is in plain view.
void update_itinerary(const Situation& seen, std::optional<Itinerary>& itinerary,
                      const Target& target);

/// The car's position, and then every corner ahead.
std::vector<Vec2> way_ahead(const Situation& seen, const std::optional<Itinerary>& itinerary,
                            const Target& target);

/// The corners, each with a speed at which it can be cut within `room_m`.
std::vector<CoursePoint> course_through(const Situation& seen, std::span<const Vec2> corners,
                                        double room_m, bool stop);

}  // namespace wreckon::ai::navigation
