#include "lasting_world.hpp"

#include "sim/physics/box2d_parts.hpp"
#include "sim/physics/sweep.hpp"

namespace wreckon::test {

namespace physics = sim::physics;

LastingWorld::LastingWorld(const sim::Setting& setting, const sim::World& world)
    : setting_(setting), world_(std::make_unique<b2World>(b2Vec2(0, 0))) {
  const b2BodyDef definition;
  b2Body& ground = *world_->CreateBody(&definition);
  const content::Terrain& terrain = setting.terrain;
  for (const content::Wall& wall : terrain.parts().walls) {
    for (const content::Wall& face : {wall, physics::reversed(wall)}) {
      // Faces that no car can reach would only slow it down.
      const auto [a, b] = face.segment;
      const Vec2 before_face = lerp(a, b, 0.5) - left_of(unit(b - a)) * 0.01;
      if (!terrain.solid_at(before_face)) physics::add_face(ground, face, {});
    }
  }
  for (const sim::Car& car : world.cars) {
    bodies_.push_back(physics::add_car(*world_, setting.catalogue.chassis[car.chassis],
                                       physics::body_at(car.motion),
                                       physics::to_box2d(car.position()), car.queueing));
  }
}

LastingWorld::~LastingWorld() = default;

void LastingWorld::follow(const sim::World& world) {
  for (std::size_t i = 0; i < bodies_.size(); ++i) {
    const Pose& pose = world.cars[i].motion.pose;
    bodies_[i]->SetTransform(physics::to_box2d(pose.position), static_cast<float>(pose.heading));
  }
}

void LastingWorld::move_cars(sim::World& world, std::span<const sim::Move> moves) {
  struct Driven {
    sim::Vehicle vehicle;
    physics::Body body;
    physics::Handling handling;
    physics::Slice slice;
  };
  const sim::Ground ground(setting_.terrain);
  std::vector<Driven> cars;
  for (std::size_t i = 0; i < bodies_.size(); ++i) {
    const sim::Vehicle vehicle = sim::vehicle_of(setting_, world.cars[i]);
    const physics::Body body = physics::body_at(world.cars[i].motion);
    const sim::Move move = world.cars[i].drivable() ? moves[i] : sim::Move{0, -1};
    cars.push_back({vehicle, body, physics::handling_of(vehicle, body, move), {}});
  }

  for (int step = 0; step < sim::steps_per_turn; ++step) {
    for (std::size_t i = 0; i < cars.size(); ++i) {
      auto& [vehicle, body, handling, slice] = cars[i];
      if (step % sim::steps_per_slice == 0) {
        const Vec2 position = physics::sample_of(body, world.cars[i].motion.pose).position;
        slice =
            physics::begin_slice(body, handling, physics::footing_at(ground, vehicle, position));
      }
      physics::drive_body(*bodies_[i], body, handling, slice);
    }
    physics::step_world(*world_);
    for (std::size_t i = 0; i < cars.size(); ++i) {
      const b2Vec2 start = physics::to_box2d(world.cars[i].position());
      cars[i].body = physics::read_body(*bodies_[i], start, cars[i].body);
    }
  }
  for (std::size_t i = 0; i < cars.size(); ++i) {
    world.cars[i].motion = physics::motion_of(cars[i].body, world.cars[i].motion.pose);
  }
}

}  // namespace wreckon::test
