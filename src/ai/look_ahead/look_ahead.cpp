#include "look_ahead.hpp"

#include <fmt/format.h>

#include "wreckon/ai/harm.hpp"
#include "wreckon/sim/damage.hpp"

namespace wreckon::ai {
namespace {

Contact contact_of(Contact contact, const Touch& touch) {
  contact.t = touch.t;
  contact.position = touch.position;
  contact.closing_speed = touch.closing_speed;
  contact.relative_speed = touch.relative_speed;
  return contact;
}

void keep_earlier(std::optional<Contact>& kept, const std::optional<Contact>& other) {
  if (other && (!kept || other->t < kept->t)) kept = other;
}

}  // namespace

LookAhead::LookAhead(const Situation& seen, std::size_t most_cars,
                     std::optional<double> trail_reach_m)
    : seen_(seen), obstacles_(obstacles_near(seen, most_cars)) {
  if (seen.view.trails.empty()) return;
  const Aabb near = around(seen.self.position(), trail_reach_m.value_or(reach_of(seen)));
  for (const sim::Trail& trail : seen.view.trails) {
    for (std::size_t i = 1; i < trail.points.size(); ++i) {
      const Segment piece{trail.points[i - 1], trail.points[i]};
      if (overlaps(near, bounds_of(piece))) trails_.push_back({piece, trail.car});
    }
  }
}

void LookAhead::ignore(CarId car) {
  for (Obstacle& obstacle : obstacles_) {
    if (obstacle.car != nullptr && obstacle.car->id == car) obstacle.last_slice = 0;
  }
}

void LookAhead::expect_trail(CarId car, const Segment& piece) { trails_.push_back({piece, car}); }

bool LookAhead::has_anything_in(const Aabb& area) const {
  const auto is_there = [&](const Obstacle& obstacle) {
    return obstacle.last_slice > 0 && overlaps(area, obstacle.bounds);
  };
  return !trails_.empty() || std::ranges::any_of(obstacles_, is_there) ||
         seen_.setting.terrain.any_wall_in(
             area, [&](const content::Wall& wall) { return overlaps(area, wall.segment); });
}

std::optional<Contact> LookAhead::first_barrier(const Sweep& sweep, const Margins& margins) const {
  for (std::size_t from = 0; from + 1 < sweep.path.size(); from += SweptSteps::most) {
    SweptSteps steps(sweep, from, {margins.wall_m, margins.resolution_m});
    seen_.setting.terrain.for_each_wall_in(steps.bounds(),
                                           [&](const content::Wall& wall) { steps.test(wall); });
    Contact contact;
    for (const TrailPiece& piece : trails_) {
      if (overlaps(steps.bounds(), bounds_of(piece.line)) && steps.test(piece.line)) {
        contact = {.kind = ContactKind::trail, .car = piece.car};
      }
    }
    if (steps.first()) return contact_of(contact, *steps.first());
  }
  return std::nullopt;
}

std::optional<Contact> LookAhead::contact_with(const Obstacle& obstacle, const Sweep& sweep,
                                               const Margins& margins) {
  const Gap gap{obstacle.car != nullptr ? margins.car_m : margins.object_m, margins.resolution_m};
  const auto touch = first_touch(sweep, obstacle.sweep(), gap, obstacle.last_slice);
  if (!touch) return std::nullopt;
  return contact_of(contact_at(obstacle, touch->t), *touch);
}

std::optional<Contact> LookAhead::first_crash(const Sweep& sweep, const Margins& margins) const {
  std::optional<Contact> first = first_barrier(sweep, margins);
  for (const Obstacle& obstacle : obstacles_) {
    if (obstacle.car != nullptr) keep_earlier(first, contact_with(obstacle, sweep, margins));
  }
  return first;
}

std::optional<Contact> LookAhead::first_harm(const Sweep& sweep, const Margins& margins) const {
  std::optional<Contact> first = first_crash(sweep, margins);
  for (const Contact& contact : objects_touched(sweep, margins)) {
    if (contact.hazard->effects.harms()) keep_earlier(first, contact);
  }
  return first;
}

std::vector<Contact> LookAhead::objects_touched(const Sweep& sweep, const Margins& margins) const {
  std::vector<Contact> touched;
  for (const Obstacle& obstacle : obstacles_) {
    if (obstacle.object == nullptr) continue;
    if (const auto contact = contact_with(obstacle, sweep, margins)) touched.push_back(*contact);
  }
  return touched;
}

void LookAhead::explain(std::span<const Placement> path) const {
  Explanation* explanation = seen_.explanation;
  if (explanation == nullptr) return;
  const Placement& here = path.front();
  for (const Obstacle& obstacle : obstacles_) {
    const Vec2 local = unrotate(obstacle.forecast[0].position - here.position, here.facing);
    std::string text = fmt::format("{} {:.0f} m {}, {:.0f} m {}", describe(contact_at(obstacle, 0)),
                                   std::abs(local.x), local.x < 0 ? "behind" : "ahead",
                                   std::abs(local.y), local.y < 0 ? "right" : "left");
    // A driver may look more than once in a turn.
    if (std::ranges::count(explanation->saw, text) == 0)
      explanation->saw.push_back(std::move(text));
  }
  explanation->look_ahead.clear();
  for (const Placement& at : path.subspan(1, std::min(checked_slices, path.size() - 1))) {
    explanation->look_ahead.push_back({at.position, heading_of(at.facing)});
  }
}

double harm_of(const Situation& seen, const Contact& contact) {
  constexpr double for_each_metre_a_second = 0.5;
  if (contact.hazard != nullptr) return harm_of(contact.hazard->effects);
  const bool movable = contact.kind == ContactKind::car || contact.kind == ContactKind::wreck;
  const double other_kg =
      movable ? seen.setting.catalogue.chassis[seen.view.find(*contact.car)->chassis].mass_kg
              : infinity;
  return sim::impact_damage(seen.setting.catalogue, contact.severity(),
                            seen.vehicle.chassis->mass_kg, other_kg, sim::Side::front) +
         for_each_metre_a_second * contact.severity();
}

Contact contact_at(const Obstacle& obstacle, double t, double closing_speed) {
  Contact contact{.kind = ContactKind::hazard,
                  .hazard = obstacle.object,
                  .t = t,
                  .closing_speed = closing_speed};
  if (obstacle.car == nullptr) return contact;
  contact.kind = obstacle.driven() ? ContactKind::car : ContactKind::wreck;
  contact.car = obstacle.car->id;
  return contact;
}

std::string describe(const Contact& contact) {
  switch (contact.kind) {
    case ContactKind::wall:
      return "a wall";
    case ContactKind::trail:
      return fmt::format("car {}'s trail", *contact.car);
    case ContactKind::hazard:
      return fmt::format("{} {}", contact.hazard->kind, contact.hazard->id);
    default:
      return fmt::format("{} {}", name_of(contact.kind), *contact.car);
  }
}

std::vector<TriedMove> try_moves(const Situation& seen, std::span<const sim::Move> moves) {
  // Box2D holds touching bodies this far apart.
  constexpr Margins exact{.wall_m = 0.015, .car_m = 0.015, .resolution_m = 0.1};
  constexpr std::size_t most_cars = 32;
  const LookAhead look(seen, most_cars);
  std::vector<Candidate> candidates(moves.size());
  std::vector<sim::Flight> flights(moves.size());
  fly_candidates(seen.ground, seen.vehicle, {seen.self.motion}, moves, candidates, flights);
  std::vector<TriedMove> tried(moves.size());
  for (std::size_t i = 0; i < moves.size(); ++i) {
    std::ranges::transform(flights[i].samples, tried[i].poses.begin(),
                           [](const sim::Sample& at) { return Pose{at.position, at.heading}; });
    std::vector<Contact>& contacts = tried[i].contacts;
    contacts = look.objects_touched(candidates[i].sweep(), exact);
    if (const auto crash = look.first_crash(candidates[i].sweep(), exact)) {
      std::erase_if(contacts, [&](const Contact& contact) { return contact.t > crash->t; });
      contacts.push_back(*crash);
    }
    if (contacts.size() > 1) std::ranges::stable_sort(contacts, {}, &Contact::t);
  }
  return tried;
}

}  // namespace wreckon::ai
