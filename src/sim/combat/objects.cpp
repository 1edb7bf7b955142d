#include "wreckon/sim/objects.hpp"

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

/// One object's travel through the turn.
struct Slide {
  const Object* object = nullptr;
  std::optional<double> stopped_after_m;

  Vec2 at(double t) const {
    const Vec2 free = position_after(*object, t);
    if (!stopped_after_m || distance(object->position, free) <= *stopped_after_m) return free;
    return object->position + unit(object->velocity) * *stopped_after_m;
  }
};

/// The first moment at which a car on `track` touches the object.
std::optional<Blow> first_touch(const Setting& setting, const Car& car, const Track& track,
                                const Slide& slide) {
  const Object& object = *slide.object;
  const Box body = body_of(setting.catalogue.chassis[car.chassis], Pose{});
  const auto seen_from = [&](const Pose& pose, double t) {
    return unrotate(slide.at(t) - pose.position, direction(pose.heading));
  };
  // Swept in the car's own frame, so that no speed can carry a car over a mine between two poses.
  Segment path{{}, seen_from(track.start, 0)};
  for (int slice = 0; slice < slices_per_turn; ++slice) {
    path = {path.b, seen_from(track.poses[slice], (slice + 1) * slice_s)};
    const auto touch = intersect(path, body.grown(object.radius_m));
    if (!touch) continue;
    const double t = (slice + *touch) * slice_s;
    return Blow{.t = t,
                .victim = car.id,
                .by = object.owner,
                .weapon = object.weapon,
                .at = slide.at(t),
                .side = side_facing(body, lerp(path.a, path.b, *touch)),
                .effects = object.effects};
  }
  return std::nullopt;
}

/// Driving through a weapon's oil or smoke is no news. A mode hears of all that it has placed.
bool notices_touches(const Object& object) {
  return !object.carrier &&
         (object.single_use || !object.weapon || object.effects.harms() || object.effects.helps());
}

/// For each slide, the cars that touch it: only the first, if that uses it up.
std::vector<std::vector<Blow>> touches_of(const Setting& setting, const World& world,
                                          std::span<const Slide> slides, ObjectId first_new,
                                          const Outcome& outcome) {
  std::vector<Aabb> swept;
  swept.reserve(slides.size());
  for (const Slide& slide : slides) {
    swept.push_back(bounds_of(Segment{slide.at(0), slide.at(1)}).grown(slide.object->radius_m));
  }
  const SpatialIndex index(swept);

  std::vector<std::vector<Blow>> touches(slides.size());
  for (const Car& car : world.cars) {
    if (!car.active() || car.dormant) continue;
    const Track track = track_or_standstill(outcome, car);
    const Aabb area = area_crossed(track);
    const content::Chassis& chassis = setting.catalogue.chassis[car.chassis];
    index.for_each_in(area.grown(chassis.length_m + chassis.width_m), [&](std::size_t i) {
      const Object& object = *slides[i].object;
      if (!notices_touches(object) || (object.owner == car.id && object.id >= first_new)) return;
      const auto touch = first_touch(setting, car, track, slides[i]);
      if (!touch) return;
      if (touches[i].empty() || !object.single_use) {
        touches[i].push_back(*touch);
      } else if (touch->t < touches[i].front().t) {
        touches[i].front() = *touch;
      }
    });
  }
  return touches;
}

void report_touch(const Setting& setting, const Object& object, const Blow& touch, Report& report) {
  if (object.effects.harms() || (object.weapon && !object.effects.helps())) {
    report_hit(setting, touch, report).object = object.id;
    return;
  }
  report.blows.push_back(touch);
  report.outcome.events.push_back({.type = EventType::touch,
                                   .t = touch.t,
                                   .car = touch.victim,
                                   .at = touch.at,
                                   .object = object.id});
}

}  // namespace

void sweep_objects(const Setting& setting, World& world, ObjectId first_new, Report& report) {
  if (world.objects.empty()) return;
  std::vector<Slide> slides;
  slides.reserve(world.objects.size());
  for (const Object& object : world.objects) {
    const Segment line{object.position, position_after(object, 1)};
    slides.push_back({&object, room_along(setting.terrain, line)});
  }
  const auto touches = touches_of(setting, world, slides, first_new, report.outcome);

  for (std::size_t i = 0; i < slides.size(); ++i) {
    Object& object = world.objects[i];
    const double speed = length(object.velocity) - object_friction;
    object.position = slides[i].at(1);
    object.velocity =
        speed > 0 && !slides[i].stopped_after_m ? unit(object.velocity) * speed : Vec2{};
    if (object.turns_left) --*object.turns_left;
    if (object.single_use && !touches[i].empty()) object.turns_left = 0;
    for (const Blow& touch : touches[i]) report_touch(setting, object, touch, report);
    if (!touches[i].empty() && object.turns_left == 0) report.outcome.used_up.push_back(object);
  }
  std::erase_if(world.objects,
                [](const Object& object) { return object.turns_left.value_or(1) <= 0; });
}

void carry_objects(World& world) {
  for (Object& object : world.objects) {
    if (!object.carrier) continue;
    const Car* carrier = world.find(*object.carrier);
    if (carrier != nullptr) object.position = carrier->position();
    if (carrier == nullptr || !carrier->active()) object.carrier.reset();
  }
}

}  // namespace wreckon::sim::combat

namespace wreckon::sim {

Object dropped_by(const Setting& setting, const SeenCar& car, content::Index weapon) {
  Object object = object_of(setting.catalogue, weapon);
  const Box body = body_of(setting.catalogue, car);
  const double behind_m = body.half_length + object.radius_m + combat::drop_gap_m;
  const Segment fall{body.centre, body.centre - body.facing * behind_m};
  object.owner = car.id;
  object.position =
      body.centre - body.facing * combat::room_along(setting.terrain, fall).value_or(behind_m);
  if (setting.catalogue.weapons[weapon].slides) {
    object.velocity =
        car.motion.velocity - left_of(body.facing) * (car.motion.spin * body.half_length);
  }
  return object;
}

Object object_of(const content::Catalogue& catalogue, content::Index weapon) {
  const content::Weapon& type = catalogue.weapons[weapon];
  return {.kind = type.name,
          .weapon = weapon,
          .radius_m = type.radius_m,
          .turns_left = type.lasts_turns,
          .single_use = type.single_use,
          .effects = type.effects};
}

bool is_obscured(std::span<const Object* const> smoke, const Segment& line) {
  double lost = 0;
  for (const Object* cloud : smoke) {
    if (!contains(bounds_of(line).grown(cloud->radius_m), cloud->position)) continue;
    const Vec2 centre = unrotate(cloud->position - line.a, unit(line.b - line.a));
    const double half_chord_m =
        std::sqrt(std::max(0.0, square(cloud->radius_m) - square(centre.y)));
    const double within_m = std::min(centre.x + half_chord_m, distance(line.a, line.b)) -
                            std::max(centre.x - half_chord_m, 0.0);
    lost += std::max(0.0, within_m) / cloud->effects.visibility_m;
  }
  return lost > 1;
}

}  // namespace wreckon::sim
