// The line is an elastic strip in the corridor, pulled tight: it minimises bending (curvature
// squared) plus length, each weighted by what it costs in time at that place. The method is
// Gauss-Newton inside a primal-dual interior-point loop, so each step is one banded solve.
#include "bending.hpp"

#include "loop_matrix.hpp"
#include "wreckon/nav/speed_limits.hpp"

namespace wreckon::nav::racing {
namespace {

// The weights of bending and of length, found by trial against perfect lap times.
constexpr double usual_speed = 25;
constexpr double least_weighted_speed = 10;
constexpr double bend_tension = 1;
constexpr double tension_weight = 0.001;

constexpr double least_span_m = 0.05;
// A step stops this far along the way to the corridor's edge.
constexpr double step_to_edge = 0.95;
constexpr double longest_step_m = 4;

/// Bending has false minima where the line zigzags round obstacles. Weaving across the road has
/// none, so the strip is smoothed by that measure first.
enum class Aim { follow_road, go_fast };

class Strip {
 public:
  Strip(const Sections& sections, std::span<const Span> corridor, const content::Chassis& chassis,
        double barrier)
      : sections_(sections),
        corridor_(corridor),
        chassis_(chassis),
        nodes_(sections.size()),
        edges_(sections.size()),
        step_(sections.size()),
        matrix_(sections.size()) {
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
      Node& node = nodes_[i];
      node.room = at_least_minimal(corridor[i]);
      node.offset_m = node.room.middle();
      node.low_force = node.high_force = 2 * barrier / node.room.width();
      node.speed = chassis.top_speed / 2;
    }
  }

  /// One Newton step, with the corridor's edges pushing back as hard as `barrier` says.
  /// Gives the share of the step that there was room to take.
  double relax(double barrier, Aim aim) {
    measure_edges();
    matrix_.clear();
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
      const Node& node = nodes_[i];
      const double low = 1 / (node.offset_m - node.room.low);
      const double high = 1 / (node.room.high - node.offset_m);
      step_[i] = barrier * (low - high);
      matrix_.add(i, i, node.low_force * low + node.high_force * high);
    }
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
      if (sections_.is_end(i)) continue;
      if (aim == Aim::follow_road) {
        add_weaving(i);
      } else {
        add_bending(i);
        add_length(i);
      }
    }
    matrix_.solve(step_);
    return take_step(barrier);
  }

  /// Brings the weights, and the room that the body's swing takes, up to date with the shape.
  void review() {
    measure_edges();
    const double rear_m = chassis_.wheelbase_m / 2;
    const double nose_m = rear_m + chassis_.length_m / 2;
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
      Node& node = nodes_[i];
      node.curvature = curvature_through(position(before(i)), position(i), position(after(i)));
      node.speed = std::min(chassis_.top_speed, cornering_speed(chassis_.grip, node.curvature));

      // In a bend the nose swings out, and the rear wheels cut in.
      const double bend = std::min(std::abs(node.curvature), 1 / chassis_.turn_radius_m);
      const double outside_m = (square(nose_m) - square(rear_m)) / 2 * bend;
      const double inside_m = square(rear_m) / 2 * bend;
      const bool left = node.curvature > 0;
      const double squeeze = std::min(1.0, corridor_[i].width() / (outside_m + inside_m + 1e-9));
      const double low_gap_m = node.offset_m - node.room.low;
      const double high_gap_m = node.room.high - node.offset_m;
      node.room = at_least_minimal({corridor_[i].low + squeeze * (left ? outside_m : inside_m),
                                    corridor_[i].high - squeeze * (left ? inside_m : outside_m)});
      // Only a node that an edge has moved in on is moved, so that the line gets no kinks.
      const double most_gap_m = std::min(least_span_m, node.room.width()) / 2;
      node.offset_m = std::clamp(
          node.offset_m, node.room.low + std::min(low_gap_m, most_gap_m),
          std::max(node.room.high - std::min(high_gap_m, most_gap_m), node.room.middle()));
    }
    settle_speeds();
  }

  Vec2 position(std::size_t i) const { return sections_[i].beside(nodes_[i].offset_m); }

 private:
  struct Node {
    Span room;
    double offset_m = 0;
    double low_force = 0;  ///< with which each edge of the room pushes
    double high_force = 0;
    double curvature = 0;
    double speed = 0;
    double stiffness = 1;
  };

  /// From one node to the next, with how its heading and length change as each end moves left.
  struct Edge {
    Vec2 tangent;
    double length_m = 0;
    double turn_by_start = 0, turn_by_end = 0;
    double stretch_by_start = 0, stretch_by_end = 0;
  };

  static Span at_least_minimal(Span span) {
    const double half = std::max(span.width(), least_span_m) / 2;
    return {span.middle() - half, span.middle() + half};
  }
  std::size_t before(std::size_t i) const { return sections_.before(i); }
  std::size_t after(std::size_t i) const { return sections_.after(i); }

  void measure_edges() {
    for (std::size_t i = 0; i < edges_.size(); ++i) {
      const Vec2 step = position(after(i)) - position(i);
      const double length_m = std::max(length(step), 0.01);
      const double inverse = 1 / length_m;
      const Vec2 tangent = step * inverse;
      const Vec2 start = unrotate(left_of(sections_[i].tangent), tangent);
      const Vec2 end = unrotate(left_of(sections_[after(i)].tangent), tangent);
      edges_[i] = {tangent, length_m, -start.y * inverse, end.y * inverse, -start.x, end.x};
    }
  }

  void add_bending(std::size_t i) {
    const Edge& in = edges_[before(i)];
    const Edge& out = edges_[i];
    // Twice the tangent of the half angle, which grows without bound before the line can fold.
    const double secant = 2 / std::max(1 + dot(in.tangent, out.tangent), 0.01);
    const double turn = secant * cross(in.tangent, out.tangent);
    const double per_m = 2 / (in.length_m + out.length_m);
    const double eased = turn * per_m / 4;

    const std::array slopes{-secant * in.turn_by_start - eased * in.stretch_by_start,
                            secant * (out.turn_by_start - in.turn_by_end) -
                                eased * (in.stretch_by_end + out.stretch_by_start),
                            secant * out.turn_by_end - eased * out.stretch_by_end};
    add_square(i, turn, slopes, nodes_[i].stiffness * per_m);
  }

  void add_weaving(std::size_t i) {
    const double in = 1 / distance(sections_[before(i)].position, sections_[i].position);
    const double out = 1 / distance(sections_[i].position, sections_[after(i)].position);
    const double turn = (nodes_[after(i)].offset_m - nodes_[i].offset_m) * out -
                        (nodes_[i].offset_m - nodes_[before(i)].offset_m) * in;
    add_square(i, turn, {in, -in - out, out}, 2 * in * out / (in + out));
  }

  /// Adds a cost of `factor` times `turn` squared, which `slopes` ties to three offsets about `i`.
  void add_square(std::size_t i, double turn, const std::array<double, 3>& slopes, double factor) {
    const std::array at{before(i), i, after(i)};
    const double weight = 2 * factor;
#pragma GCC unroll 3
    for (std::size_t a = 0; a < at.size(); ++a) {
      step_[at[a]] -= weight * turn * slopes[a];
#pragma GCC unroll 3
      for (std::size_t b = a; b < at.size(); ++b) {
        matrix_.add(at[a], at[b], weight * slopes[a] * slopes[b]);
      }
    }
  }

  void add_length(std::size_t i) {
    const Edge& edge = edges_[i];
    // Bending alone would take the long way round a steady bend, where the short way is quicker.
    const Node& node = nodes_[i];
    const double tension =
        tension_weight / node.speed + bend_tension * node.stiffness * square(node.curvature);
    step_[i] -= tension * edge.stretch_by_start;
    step_[after(i)] -= tension * edge.stretch_by_end;
    const double weight = tension * edge.length_m;
    matrix_.add(i, i, weight * square(edge.turn_by_start));
    matrix_.add(i, after(i), weight * edge.turn_by_start * edge.turn_by_end);
    matrix_.add(after(i), after(i), weight * square(edge.turn_by_end));
  }

  double take_step(double barrier) {
    double share = 1;
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
      const Node& node = nodes_[i];
      const double edge_m = (step_[i] > 0 ? node.room.high : node.room.low) - node.offset_m;
      const double most_m = std::min(step_to_edge * std::abs(edge_m), longest_step_m);
      if (share * std::abs(step_[i]) > most_m) share = most_m / std::abs(step_[i]);
    }
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
      Node& node = nodes_[i];
      const auto update = [&](double& force, double gap_m, double opening_m) {
        force = std::max((barrier - force * opening_m) / gap_m, force * (1 - step_to_edge));
      };
      update(node.low_force, node.offset_m - node.room.low, step_[i]);
      update(node.high_force, node.room.high - node.offset_m, -step_[i]);
      node.offset_m += share * step_[i];
    }
    return share;
  }

  /// Bending matters most where a car is fast, and length where it is slow.
  void settle_speeds() {
    const auto pass = [&](bool forward, double pedal) {
      const std::size_t slowest =
          std::ranges::min_element(nodes_, {}, &Node::speed) - nodes_.begin();
      sections_.walk(forward, slowest, [&](std::size_t i, std::size_t next) {
        Node& to = nodes_[next];
        if (to.speed <= nodes_[i].speed) return;
        to.speed = std::min(to.speed, speed_after(nodes_[i].speed, edges_[i].length_m,
                                                  nodes_[i].curvature, chassis_.grip, pedal));
      });
    };
    pass(false, chassis_.brake);
    pass(true, chassis_.drive);
    for (Node& node : nodes_) {
      node.stiffness = std::sqrt(std::max(node.speed, least_weighted_speed) / usual_speed);
    }
  }

  const Sections& sections_;
  std::span<const Span> corridor_;
  const content::Chassis& chassis_;
  std::vector<Node> nodes_;
  std::vector<Edge> edges_;
  std::vector<double> step_;
  LoopMatrix matrix_;
};

}  // namespace

std::vector<Vec2> bend_through(const Sections& sections, std::span<const Span> corridor,
                               const content::Chassis& chassis) {
  constexpr int smoothing_steps = 12;
  constexpr int most_steps = 100;
  constexpr double whole_steps = 16;
  constexpr int steps_per_review = 4;
  constexpr double first_barrier = 1e-3;
  constexpr double last_barrier = 1e-7;
  Strip strip(sections, corridor, chassis, first_barrier);
  for (int step = 0; step < smoothing_steps; ++step) strip.relax(first_barrier, Aim::follow_road);
  // The barrier falls only as fast as the strip keeps up with it.
  double done = 0;
  for (int step = 1; step <= most_steps && done < whole_steps; ++step) {
    done += strip.relax(first_barrier * std::pow(last_barrier / first_barrier, done / whole_steps),
                        Aim::go_fast);
    if (step % steps_per_review == 0 && done + steps_per_review < whole_steps) strip.review();
  }
  std::vector<Vec2> line(sections.size());
  for (std::size_t i = 0; i < line.size(); ++i) line[i] = strip.position(i);
  return line;
}

}  // namespace wreckon::nav::racing
