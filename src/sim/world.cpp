#include "wreckon/sim/world.hpp"

#include <utility>

#include "wreckon/core/by_id.hpp"
#include "wreckon/sim/outcome.hpp"
#include "wreckon/sim/seen_car.hpp"

namespace wreckon::sim {

const Car* World::find(CarId id) const { return find_by_id(cars, id, &Car::id); }
Car* World::find(CarId id) { return find_by_id(cars, id, &Car::id); }

Car& World::add(Car car) {
  car.id = ++last_car_id;
  return cars.emplace_back(std::move(car));
}

const Object* World::find_object(ObjectId id) const { return find_by_id(objects, id, &Object::id); }
Object* World::find_object(ObjectId id) { return find_by_id(objects, id, &Object::id); }

Object& World::add(Object object) {
  object.id = ++last_object_id;
  return objects.emplace_back(std::move(object));
}

const Track* Outcome::track_of(CarId car) const { return find_by_id(tracks, car, &Track::car); }

Box body_of(const content::Chassis& chassis, const Pose& pose) {
  return {pose.position, direction(pose.heading), chassis.length_m / 2, chassis.width_m / 2};
}

Box body_of(const content::Catalogue& catalogue, const SeenCar& car) {
  return body_of(catalogue.chassis[car.chassis], car.motion.pose);
}

Side side_facing(const Box& body, Vec2 point) {
  const Vec2 local = unrotate(point - body.centre, body.facing);
  // The diagonals divide the sides, so a long car shows more flank than nose.
  if (std::abs(local.x) * body.half_width >= std::abs(local.y) * body.half_length) {
    return local.x >= 0 ? Side::front : Side::rear;
  }
  return local.y > 0 ? Side::left : Side::right;
}

}  // namespace wreckon::sim
