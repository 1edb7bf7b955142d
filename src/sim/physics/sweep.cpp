#include "sweep.hpp"

#include <utility>

namespace wreckon::sim::physics {
namespace {

// Bodies that close more slowly than this sink 3 cm into each other at most before a plain step
// parts them, so Box2D can skip its search for times of impact, which is half its work.
constexpr double gentle_closing_speed = 2;

bool in_front(Vec2 a, Vec2 b, Vec2 point) { return cross(b - a, point - a) <= 0; }

// Round a corner, a point can be before a face's line and yet on the other side of the wall.
bool faces_toward(const content::Wall& face, Vec2 point) {
  const auto [a, b] = face.segment;
  if (!in_front(a, b, point)) return false;
  const bool hidden_at_a = dot(point - a, b - a) < 0 && cross(a - face.before, b - a) < 0 &&
                           !in_front(face.before, a, point);
  const bool hidden_at_b = dot(point - b, b - a) > 0 && cross(b - a, face.after - b) < 0 &&
                           !in_front(b, face.after, point);
  return !hidden_at_a && !hidden_at_b;
}

}  // namespace

Box sweep_of(const Mover& mover) {
  const Box middle = mover.box_at(steps_per_slice / 2);
  const Body& mid = mover.path[steps_per_slice / 2];
  const auto half_length = static_cast<float>(middle.half_length);
  const auto half_width = static_cast<float>(middle.half_width);
  float along = 0;
  float across = 0;
  for (const Body& body : mover.path) {
    const float x = body.x - mid.x;
    const float y = body.y - mid.y;
    const float turn = std::abs(body.turned - mid.turned);
    along = std::max(along, std::abs(x * mid.cos + y * mid.sin) + half_width * turn);
    across = std::max(across, std::abs(y * mid.cos - x * mid.sin) + half_length * turn);
  }
  return {middle.centre, middle.facing, half_length + along, half_width + across};
}

bool may_touch(const Mover& a, const Mover& b, double margin_m) {
  Box box_a = a.box_at(0);
  Box box_b = b.box_at(0);
  const double radius_a = box_a.radius();
  const double radius_b = box_b.radius();
  double gap = separation(box_a, box_b);
  for (std::size_t step = 1; step <= steps_per_slice; ++step) {
    const Vec2 apart = box_b.centre - box_a.centre;
    box_a = a.box_at(step);
    box_b = b.box_at(step);
    // No point of one moves further than this relative to the other, so to touch during the step
    // the gaps at its two ends must fit within it.
    const double travel = distance(apart, box_b.centre - box_a.centre) +
                          radius_a * std::abs(a.path[step].turned - a.path[step - 1].turned) +
                          radius_b * std::abs(b.path[step].turned - b.path[step - 1].turned);
    const double gap_before = std::exchange(gap, separation(box_a, box_b));
    if (gap_before + gap <= travel + 2 * margin_m) return true;
  }
  return false;
}

Closeness closeness_of(std::span<Mover* const> group, std::span<const content::Wall> faces,
                       std::size_t step) {
  bool touching = false;
  for (std::size_t i = 0; i < group.size(); ++i) {
    const Box box = group[i]->box_at(step);
    const Vec2 velocity = group[i]->velocity_at(step);
    const double whirl = group[i]->whirl_at(step);
    for (const content::Wall& face : faces) {
      const Vec2 along = face.segment.b - face.segment.a;
      const bool free_end = face.before == face.segment.b || face.after == face.segment.a;
      const double closing = whirl + (free_end ? length(velocity) : cross(unit(along), velocity));
      if (closing > gentle_closing_speed &&
          overlaps(box.grown((length(velocity) + whirl) * step_s + touching_m), face.segment)) {
        return Closeness::colliding;
      }
      touching = touching || overlaps(box.grown(touching_m), face.segment);
    }
    for (const Mover* other : group.first(i)) {
      const double gap = separation(box, other->box_at(step));
      const double closing =
          distance(velocity, other->velocity_at(step)) + whirl + other->whirl_at(step);
      if (closing > gentle_closing_speed && gap < closing * step_s + touching_m) {
        return Closeness::colliding;
      }
      touching = touching || gap < touching_m;
    }
  }
  return touching ? Closeness::touching : Closeness::apart;
}

void add_once(const content::Wall& face, std::vector<content::Wall>& faces) {
  const auto same = [&](const content::Wall& other) {
    return face.segment.a == other.segment.a && face.segment.b == other.segment.b;
  };
  if (std::ranges::none_of(faces, same)) faces.push_back(face);
}

bool add_faces_met(const Mover& mover, const content::Wall& wall,
                   std::vector<content::Wall>& faces) {
  const std::size_t known = faces.size();
  const content::Wall back = reversed(wall);
  bool meets_front = false;
  bool meets_back = false;
  for (std::size_t step = 0; step <= steps_per_slice; ++step) {
    const Box box = mover.box_at(step);
    meets_front = meets_front || faces_toward(wall, box.centre);
    meets_back = meets_back || faces_toward(back, box.centre);
    // From here on, a path that has not been stopped by this wall goes where no car can.
    if (overlaps(box, wall.segment)) break;
  }
  if (meets_front) add_once(wall, faces);
  if (meets_back) add_once(back, faces);
  return faces.size() > known;
}

}  // namespace wreckon::sim::physics
