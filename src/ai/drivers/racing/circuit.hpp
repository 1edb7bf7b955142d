#pragma once

#include "look_ahead/forecast.hpp"
#include "wreckon/ai/racer.hpp"
#include "wreckon/nav/racing_line.hpp"

namespace wreckon::ai::racing {

// A lane is a number: the right-hand racing lane, the left-hand one, or anything between.
inline constexpr double right_lane = -1;
inline constexpr double left_lane = 1;

/// So many cars can follow one another closely. Those behind them are in a crowd.
inline constexpr int longest_close_train = 7;

/// One car on the circuit, and the ways that its driver would take from there.
class Runner {
 public:
  /// On whose lines a car is measured.
  enum class Route { likeliest, ours };

  Runner(const Situation& seen, const sim::SeenCar& car, std::span<const Competitor> field,
         Route route = Route::likeliest);

  const sim::SeenCar& car() const { return *car_; }
  const sim::Vehicle& vehicle() const { return vehicle_; }
  double aggression() const { return aggression_; }
  /// From 0, near the head of a train of cars, to 1, far down it.
  double crowding() const { return crowding_; }
  /// Beyond the lanes, it counts on at the same scale.
  double lane() const { return lane_; }
  double metres_per_lane() const { return metres_per_lane_; }
  /// How long this driver would take over a clear lap.
  double lap_s() const;
  /// The lane on the inside of the next real corner, if one is near.
  std::optional<double> inside_lane() const;

  /// Whether the lanes stay far enough apart, for the next few seconds, to race beside `other`.
  bool has_room_beside(const Runner& other) const;
  /// Whether it is near its lines and pointing along them.
  bool is_on_course() const { return on_course_; }
  bool is_on_our_route() const { return on_our_route_; }
  /// Where roads part, a wall may point at the car.
  bool is_at_a_junction() const { return at_a_junction_; }
  /// Whether it has come to the end of the run-off after a stage.
  bool is_at_the_end() const { return next(next(section_)) == next(section_); }
  /// Whether it has most of its grip in hand.
  bool is_on_a_straight() const;

  /// Along `lane`, drawn toward the fastest line by `freedom`, from 0 to 1. It is as long as
  /// a plan, or `least_m`, and has one point for each `stride` sections.
  ReferenceLine line(double lane, double freedom = 0, double least_m = 0,
                     std::size_t stride = 1) const;
  /// Somewhere on the fastest line a little way on, to get back to.
  Target rejoin() const;

 private:
  std::size_t previous(std::size_t section) const;
  std::size_t next(std::size_t section) const;
  void find_nearest_section();
  double step_m(std::size_t section) const;

  const sim::SeenCar* car_;
  std::shared_ptr<const nav::RacingLines> lines_;
  const nav::Lanes* lanes_;
  sim::Vehicle vehicle_;
  Vec2 shift_;  ///< to the car's repetition of the map
  std::size_t section_;
  double aggression_;
  double crowding_;
  double skill_;
  double pace_;  ///< the share of the lines' limits that it keeps to
  bool on_course_ = false;
  bool on_our_route_ = false;
  bool at_a_junction_ = false;
  double lane_ = 0;
  double metres_per_lane_ = 0;
};

}  // namespace wreckon::ai::racing
