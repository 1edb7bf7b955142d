#pragma once

#include "solver.hpp"

// The two-second check: what a plan would run into.
namespace wreckon::ai::piloting {

inline constexpr std::size_t checked_slices = 2 * slices;

// How hard a rival may depart from its forecast during this turn, in m/s².
inline constexpr double doubt_along = 7;
inline constexpr double doubt_across = 2;

struct Threat {
  const Obstacle* obstacle = nullptr;  ///< null for a wall
  double t = 0;
  double closing_speed = 0;
};

/// What is against a plan, worst first.
struct Threats {
  bool mirrors = false;         ///< it dodges a car to the side to which that car will dodge
  std::optional<Threat> crash;  ///< the first solid thing that it hits within two seconds
  std::optional<Threat> trap;   ///< what it can no longer miss after that
  std::optional<Threat> rival;  ///< the car into whose possible space it goes furthest
  double contested = 0;         ///< and how far, in metre-seconds, summed over all cars
  std::optional<Threat> hazard;
  double baulking = 0;  ///< the same measure for the cars right behind, which must miss us
  bool grazes = false;  ///< it passes a wall with no room for error

  std::optional<Threat> worst() const {
    return crash ? crash : trap ? trap : rival ? rival : hazard;
  }
};

/// What a driver has to keep clear of in one turn, besides the walls.
struct Surroundings {
  std::span<const Obstacle> obstacles;
  double margin_m = 0;  ///< to keep from cars, besides room for what they might do
};

Threats threats_to(const Situation& seen, const Surroundings& around, const Way& way,
                   const Plan& plan);

/// The share of its progress that a driver gives up to miss a hazard. It is below one, so a road
/// that is mined from wall to wall is crossed in the end.
double dread_of(const sim::Hazard& hazard);

}  // namespace wreckon::ai::piloting
