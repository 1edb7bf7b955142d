#pragma once

#include <algorithm>
#include <iterator>

#include "scene.hpp"

// Short ways to arm cars and to read what happened to them.
namespace wreckon::test {

inline content::Loadout carrying(const std::string& weapon, sim::Mount mount = sim::Mount::front) {
  return {.weapons = {{{weapon, mount}}}};
}

inline content::Loadout unarmed(const std::string& chassis = "reference") {
  return {.chassis = chassis, .weapons = std::vector<content::Mounting>{}};
}

inline std::vector<sim::Event> events_of(const sim::Outcome& outcome, sim::EventType type) {
  std::vector<sim::Event> found;
  std::ranges::copy_if(outcome.events, std::back_inserter(found),
                       [&](const sim::Event& event) { return event.type == type; });
  return found;
}

/// A wall across the x axis, from x = 19 to x = 21.
inline constexpr std::string_view square_with_a_wall = R"({"format": 1,
    "bounds": [-100, -100, 100, 100], "obstacles": [{"rectangle": [19, -15, 21, 15]}]})";

}  // namespace wreckon::test
