#pragma once

#include <memory>
#include <span>
#include <vector>

#include "wreckon/content/catalogue.hpp"
#include "wreckon/content/map.hpp"

namespace wreckon::nav {

struct LinePoint {
  Vec2 position;
  double curvature = 0;
  /// The most from which a whole car, using all its grip, can take every bend ahead. The engine
  /// plays no part, so for a car with less grip it scales by a square root.
  double limit = 0;
  double speed = 0;  ///< on a perfect flying lap
  double grip = 0;   ///< m/s², on the ground here
};

/// A closed loop, with a point on each of the circuit's sections.
struct RacingLine {
  std::vector<LinePoint> points;
  double lap_s = 0;  ///< a perfect flying lap
};

/// The lines for one chassis on one type of tyres.
struct Lanes {
  RacingLine fastest;
  // Two cars can race side by side on these, wherever the road has room.
  RacingLine left;
  RacingLine right;
};

/// The lines round a map's circuit, for every chassis and type of tyres. Each is derived when it is
/// first asked for, from any thread.
class RacingLines {
 public:
  RacingLines(const content::Map& map, const content::Catalogue& catalogue);
  ~RacingLines();

  /// True for a map with no circuit, of which nothing else may be asked.
  bool empty() const { return sections_m_.empty(); }
  const Lanes& lanes(content::Index chassis, content::Index tyres) const;
  /// Derives the lines of each chassis on its stock tyres.
  void warm_up() const;
  /// How far along the circuit's centre line each section lies.
  std::span<const double> sections_m() const { return sections_m_; }
  /// The last section at or before `distance_m`, which wraps round the loop.
  std::size_t section_at(double distance_m) const;

 private:
  struct Survey;

  std::vector<double> sections_m_;
  double length_m_ = 0;
  std::unique_ptr<const Survey> survey_;
};

}  // namespace wreckon::nav
