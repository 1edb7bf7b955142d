#include "wreckon/sim/hazards.hpp"

#include "steps.hpp"
#include "tracks.hpp"
#include "wreckon/core/spatial_index.hpp"

namespace wreckon::sim::combat {
namespace {

constexpr double drop_gap_m = 0.3;
constexpr double wall_gap_m = 0.05;

/// How far something can go along `line` before a wall stops it, if one does.
std::optional<double> room_along(const content::Terrain& terrain, const Segment& line) {
  if (line.a == line.b) return std::nullopt;
  const auto hit = terrain.raycast(line);
  if (!hit) return std::nullopt;
  return std::max(0.0, *hit * distance(line.a, line.b) - wall_gap_m);
}

/// One hazard's travel through the turn.
struct Slide {
  Hazard start;
  std::optional<double> stopped_after_m;

  Vec2 at(double t) const {
    const Vec2 free = position_after(start, t);
    if (!stopped_after_m || distance(start.position, free) <= *stopped_after_m) return free;
    return start.position + unit(start.velocity) * *stopped_after_m;
  }
};

/// The `hit` event of the first moment at which a car on `track` touches the hazard.
std::optional<Event> first_touch(const Setting& setting, const Car& car, const Track& track,
                                 const Slide& slide) {
  const content::Chassis& chassis = setting.catalogue.chassis[car.chassis];
  const Box body = body_of(chassis, Pose{});
  const auto seen_from = [&](const Pose& pose, double t) {
    return unrotate(slide.at(t) - pose.position, direction(pose.heading));
  };
  // Swept in the car's own frame, so that no speed can carry a car over a mine between two poses.
  Segment path{{}, seen_from(track.start, 0)};
  for (int slice = 0; slice < slices_per_turn; ++slice) {
    path = {path.b, seen_from(track.poses[slice], (slice + 1) * slice_s)};
    const auto touch = intersect(path, body.grown(slide.start.radius_m));
    if (!touch) continue;
    const double t = (slice + *touch) * slice_s;
    return Event{.type = EventType::hit,
                 .t = t,
                 .car = slide.start.owner,
                 .other = car.id,
                 .at = slide.at(t),
                 .weapon = slide.start.weapon,
                 .hazard = slide.start.id,
                 .side = side_facing(body, lerp(path.a, path.b, *touch)),
                 .damage = damage_by(setting, slide.start.weapon)};
  }
  return std::nullopt;
}

/// For each slide, the first car to touch it.
std::vector<std::optional<Event>> first_touches(const Setting& setting, const World& world,
                                                std::span<const Slide> slides, HazardId first_new,
                                                const Outcome& outcome) {
  std::vector<Aabb> swept;
  swept.reserve(slides.size());
  for (const Slide& slide : slides) {
    swept.push_back(bounds_of(Segment{slide.at(0), slide.at(1)}).grown(slide.start.radius_m));
  }
  const SpatialIndex index(swept);

  std::vector<std::optional<Event>> touches(slides.size());
  for (const Car& car : world.cars) {
    if (!car.active() || car.dormant) continue;
    const Track track = track_or_standstill(outcome, car);
    const Aabb area = area_crossed(track);
    const content::Chassis& chassis = setting.catalogue.chassis[car.chassis];
    index.for_each_in(area.grown(chassis.length_m + chassis.width_m), [&](std::size_t i) {
      const Hazard& hazard = slides[i].start;
      if (is_slippery(hazard)) return;
      if (hazard.owner == car.id && hazard.id >= first_new) return;
      const auto touch = first_touch(setting, car, track, slides[i]);
      if (touch && (!touches[i] || touch->t < touches[i]->t)) touches[i] = touch;
    });
  }
  return touches;
}

}  // namespace

const Hazard& drop_hazard(const Setting& setting, World& world, const Car& car,
                          content::Index weapon) {
  const content::Weapon& type = setting.catalogue.weapons[weapon];
  const Box body = body_of(setting.catalogue, car);
  const double behind_m = body.half_length + type.radius_m + drop_gap_m;
  const Segment fall{body.centre, body.centre - body.facing * behind_m};
  const Vec2 tail_velocity =
      car.motion.velocity - left_of(body.facing) * (car.motion.spin * body.half_length);
  return world.hazards.emplace_back(Hazard{
      .id = ++world.last_hazard_id,
      .kind = type.kind,
      .weapon = weapon,
      .owner = car.id,
      .position = body.centre - body.facing * room_along(setting.terrain, fall).value_or(behind_m),
      .velocity = type.kind == content::WeaponKind::oil ? Vec2{} : tail_velocity,
      .radius_m = type.radius_m,
      .turns_left = type.lasts_turns});
}

void sweep_hazards(const Setting& setting, World& world, HazardId first_new, Outcome& outcome) {
  if (world.hazards.empty()) return;
  std::vector<Slide> slides;
  slides.reserve(world.hazards.size());
  for (const Hazard& hazard : world.hazards) {
    const Segment line{hazard.position, position_after(hazard, 1)};
    slides.push_back({hazard, room_along(setting.terrain, line)});
  }
  const auto touches = first_touches(setting, world, slides, first_new, outcome);

  for (std::size_t i = 0; i < slides.size(); ++i) {
    Hazard& hazard = world.hazards[i];
    const double speed = length(hazard.velocity) - hazard_friction;
    hazard.position = slides[i].at(1);
    hazard.velocity =
        speed > 0 && !slides[i].stopped_after_m ? unit(hazard.velocity) * speed : Vec2{};
    hazard.turns_left = touches[i] ? 0 : hazard.turns_left - 1;
    if (touches[i]) outcome.events.push_back(*touches[i]);
  }
  std::erase_if(world.hazards, [](const Hazard& hazard) { return hazard.turns_left <= 0; });
}

}  // namespace wreckon::sim::combat
