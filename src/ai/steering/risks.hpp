#pragma once

#include "right_of_way.hpp"
#include "solver.hpp"

// The two-second check of a plan along a line: what the look-ahead finds.
namespace wreckon::ai::steering {

// How hard a rival may depart from its forecast during this turn, in m/s².
inline constexpr double doubt_along = 7;
inline constexpr double doubt_across = 2;

/// What is against a plan, worst first.
struct Risks {
  bool mirrors = false;          ///< it dodges a car to the side to which that car will dodge
  std::optional<Contact> crash;  ///< the first solid thing that it hits within two seconds
  std::optional<Contact> trap;   ///< what it can no longer miss after that
  std::optional<Contact> rival;  ///< the car into whose possible space it goes furthest
  double contested = 0;          ///< and how far, in metre-seconds, summed over all cars
  std::optional<Contact> object;
  double baulking = 0;           ///< the same measure for the cars right behind, which must miss us
  std::optional<Contact> graze;  ///< a wall that it passes with no room for error

  std::optional<Contact> worst() const {
    return crash ? crash : trap ? trap : rival ? rival : object ? object : graze;
  }
};

/// The risks with which a plan could still be the best so far.
struct Tolerance {
  bool crash = true;
  double contested = infinity;
};

class RiskCheck {
 public:
  /// `margin_m` is the gap to keep from cars, besides room for what they might do.
  RiskCheck(const LookAhead& look, std::vector<RightOfWay> rights, double margin_m,
            bool lines_are_clear)
      : look_(look),
        margin_m_(margin_m),
        lines_are_clear_(lines_are_clear),
        rights_(std::move(rights)) {}

  /// Absent as soon as they are found to be beyond `tolerance`.
  std::optional<Risks> risks_of(const ReferenceLine& line, const Plan& plan,
                                Tolerance tolerance) const;

  const LookAhead& look() const { return look_; }
  double margin_m() const { return margin_m_; }
  /// Null for a wall or a trail.
  const Obstacle* obstacle_in(const Contact& contact) const;
  const RightOfWay& right_of_way(const Obstacle& obstacle) const {
    return rights_[&obstacle - look_.obstacles().data()];
  }
  /// How far along `line` a wall first bars it.
  double clear_m(const ReferenceLine& line) const;

 private:
  const LookAhead& look_;
  double margin_m_;
  bool lines_are_clear_;  ///< of walls
  std::vector<RightOfWay> rights_;
  mutable std::vector<std::pair<const ReferenceLine*, double>> clear_lines_;
};

/// The share of its progress that a driver gives up to miss an object. It is below one, so a road
/// that is mined from wall to wall is crossed in the end.
double dread_of(const sim::Object& object);

}  // namespace wreckon::ai::steering
