#pragma once

#include "scene.hpp"
#include "wreckon/nav/course_graph.hpp"

// Road networks to race on, for tests and benchmarks.
namespace wreckon::test {

/// A loop or a stage with up to four side roads: detours, short cuts, pit lanes and roads that join
/// other side roads. Any of its roads may be closed, be blocked by an obstacle, or have an island.
struct Network {
  std::string text;
  bool has_a_way = true;  ///< by the generator's own reckoning; false only if it is sure of that
};

Network random_network(std::uint64_t seed);

/// The time that a lone ace takes over a race, on `route` or else by its own choice. Infinite if it
/// does not finish.
double lone_race_s(const nav::AtlasPtr& atlas, const std::string& chassis,
                   const nav::CourseRoute* route);

}  // namespace wreckon::test
