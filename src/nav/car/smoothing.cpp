#include "car/smoothing.hpp"

namespace wreckon::nav::car {
namespace {

constexpr double piece_in_radii = 0.3;
constexpr int tries_per_piece = 5;
constexpr int most_tries = 400;
/// After so many tries in a row that gain nothing, the rest seldom do.
constexpr int most_failed_tries = 40;
constexpr double least_gain = 0.02;
/// Makes a simple route win over a wiggly one of the same length.
constexpr double steering_price = 0.05;
// The most by which a try moves the middle of a stretch.
constexpr double nudge_in_radii = 0.3;
constexpr double nudge_angle = 0.3;
/// The radii, in turning radii, that are tried in turn where bends are paid for.
constexpr std::array sweeps{1.0, 2.0, 4.0, 1.4, 2.8};

/// Evenly spread points of the unit cube, in a fixed order: each coordinate moves on by its own
/// irrational step.
struct Scatter {
  std::array<double, 5> point{};

  void advance() {
    constexpr std::array steps{0.8812714616, 0.7766393890, 0.6844301295, 0.6031687406,
                               0.5315553977};
    for (std::size_t i = 0; i < point.size(); ++i) {
      point[i] += steps[i];
      if (point[i] >= 1) point[i] -= 1;
    }
  }
};

class Smoother {
 public:
  Smoother(const SearchArea& area, const CarQuery& query, const Route& route, Gears gears)
      : area_(area), query_(query), end_(route.end()), gears_(gears) {
    pieces_ = cut_up(route.start, route.arcs);
  }

  Route run(const Pose& start) && {
    const int tries =
        is_near_ideal(start)
            ? 0
            : std::min(most_tries, tries_per_piece * static_cast<int>(pieces_.size()));
    Scatter scatter;
    for (int attempt = 0; attempt < tries && pieces_.size() > 1; ++attempt) {
      if (++failed_tries_ > most_failed_tries) break;
      scatter.advance();
      const auto [place, size, along, across, turn] = scatter.point;
      // Stretches overhang the ends, so that the ends are tried as often as the middle.
      const auto count = static_cast<double>(pieces_.size());
      const double half_span = 1.5 + square(size) * count / 2;
      const auto piece_at = [count](double at) {
        return static_cast<std::size_t>(std::clamp(at, 0.0, count));
      };
      const std::size_t first = piece_at(place * count - half_span);
      const std::size_t last = piece_at(place * count + half_span + 1);
      const double sweep = query_.costs.bend > 0 ? sweeps[attempt % sweeps.size()] : 1;
      if (attempt % 2 == 0) {
        try_through(first, last, {}, sweep);
      } else {
        const Pose middle = pose_at(piece_at(place * count));
        const Vec2 nudge = Vec2{2 * along - 1, 2 * across - 1} * nudge_in_radii * radius_m();
        try_through(first, last,
                    Pose{middle.position + nudge, middle.heading + (2 * turn - 1) * nudge_angle},
                    sweep);
      }
    }
    Route route{start, {}};
    for (const Piece& piece : pieces_) route.add(piece.arc);
    return route;
  }

 private:
  struct Piece {
    Pose start;
    Arc arc;
    double crowding = 0;
  };

  /// Where bends are free, no route beats the best curve over open ground.
  bool is_near_ideal(const Pose& start) const {
    constexpr double near_ideal = 1.01;
    const PricedCurves ideal =
        cheapest_of(curves_between(start, end_, radius_m()), query_.costs, gears_);
    return query_.costs.bend == 0 && price_of(pieces_, gears_) < near_ideal * ideal.front().price;
  }

  double radius_m() const { return query_.car.turn_radius_m; }
  Pose pose_at(std::size_t piece) const {
    return piece < pieces_.size() ? pieces_[piece].start : end_;
  }

  std::vector<Piece> cut_up(Pose pose, std::span<const Arc> arcs) const {
    const RouteCosts& costs = query_.costs;
    std::vector<Piece> pieces;
    for (const Arc& arc : arcs) {
      const int count = static_cast<int>(std::ceil(arc.length_m() / (piece_in_radii * radius_m())));
      const Arc part = arc.cut_to(arc.length_m() / count);
      for (int i = 0; i < count; ++i) {
        const Pose next = after(pose, part);
        const double gap_m = area_.gap(query_.car.body_at(next));
        const double squeeze = std::max(0.0, 1 - gap_m / costs.comfort_m);
        pieces.push_back({pose, part, costs.crowding * square(squeeze) * part.length_m()});
        pose = next;
      }
    }
    return pieces;
  }

  double price_of(std::span<const Piece> pieces, Gears gears) const {
    double total = 0;
    for (const Piece& piece : pieces) {
      const bool last = &piece == &pieces.back();
      total += piece.crowding +
               price(query_.costs, {&piece.arc, 1}, {gears.before, last ? gears.after : 0});
      if (!last && (&piece)[1].arc.curvature != piece.arc.curvature) total += steering_price;
      gears.before = piece.arc.gear();
    }
    return total;
  }

  /// A way is at least as long as the straight line, and bends least if it bends evenly.
  double least_price_between(const Pose& from, const Pose& to) const {
    const double turn = std::abs(wrap_angle(to.heading - from.heading));
    const double length_m = std::max({distance(from.position, to.position), turn * radius_m(),
                                      turn * std::sqrt(query_.costs.bend)});
    return length_m > 0 ? length_m + query_.costs.bend * square(turn) / length_m : 0;
  }

  /// Replaces the pieces from `first` up to `last`, if going by `middle` is clear and cheaper.
  void try_through(std::size_t first, std::size_t last, const std::optional<Pose>& middle,
                   double sweep) {
    const Gears gears{first > 0 ? pieces_[first - 1].arc.gear() : gears_.before,
                      last < pieces_.size() ? pieces_[last].arc.gear() : gears_.after};
    const Pose from = pose_at(first);
    const double to_beat =
        price_of(std::span(pieces_).subspan(first, last - first), gears) - least_gain;
    if (least_price_between(from, pose_at(last)) >= to_beat) return;
    if (middle && area_.gap(query_.car.body_at(*middle)) <= 0) return;

    if (middle &&
        least_price_between(from, *middle) + least_price_between(*middle, pose_at(last)) >= to_beat)
      return;

    const auto cheapest = [&](const Pose& start, const Pose& end, Gears around) {
      const Curves curves = curves_between(start, end, sweep * radius_m());
      return cheapest_of(curves, query_.costs, around).front();
    };
    Route change{from, {}};
    if (middle) {
      for (const Arc& arc : cheapest(from, *middle, {.before = gears.before}).curve)
        change.add(arc);
    }
    const Gear gear = change.arcs.empty() ? gears.before : change.arcs.back().gear();
    const PricedCurve rest = cheapest(middle.value_or(from), pose_at(last), {gear, gears.after});
    for (const Arc& arc : rest.curve) change.add(arc);
    if (price(query_.costs, change.arcs, gears) >= to_beat || !area_.clear(from, change.arcs))
      return;

    const std::vector<Piece> better = cut_up(from, change.arcs);
    if (price_of(better, gears) >= to_beat) return;
    const auto gap = pieces_.erase(pieces_.begin() + first, pieces_.begin() + last);
    pieces_.insert(gap, better.begin(), better.end());
    failed_tries_ = 0;
  }

  const SearchArea& area_;
  const CarQuery& query_;
  Pose end_;
  Gears gears_;
  std::vector<Piece> pieces_;
  int failed_tries_ = 0;
};

}  // namespace

Route smoothed(const SearchArea& area, const CarQuery& query, const Route& route, Gears gears) {
  return Smoother(area, query, route, gears).run(route.start);
}

}  // namespace wreckon::nav::car
