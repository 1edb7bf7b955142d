#include "box2d_parts.hpp"

// Box2D reads the clock some twenty times a step, for a profile that nobody here looks at, and that
// is a quarter of the cost of a small world. The linker prefers these to the library's own.
b2Timer::b2Timer() : m_start_sec(0), m_start_usec(0) {}
void b2Timer::Reset() {}
float b2Timer::GetMilliseconds() const { return 0; }

namespace wreckon::sim::physics {
namespace {

constexpr float contact_friction = 0.3F;
constexpr float contact_bounce = 0.2F;
constexpr int position_iterations = 3;
// Box2D keeps bodies that share a negative group from colliding.
constexpr std::int16_t queueing_group = -1;

b2FixtureDef fixture_of(const b2Shape& shape) {
  b2FixtureDef fixture;
  fixture.shape = &shape;
  fixture.friction = contact_friction;
  fixture.restitution = contact_bounce;
  return fixture;
}

// Box2D fills its table of contact types on first use, with no lock. Doing that as the program
// starts keeps it away from threads.
struct ContactTable : b2Contact {
  static bool fill() noexcept {
    InitializeRegisters();
    return s_initialized = true;
  }
};
[[maybe_unused]] const bool contact_table_filled = ContactTable::fill();

}  // namespace

b2Body* add_car(b2World& world, const content::Chassis& chassis, const Body& start, b2Vec2 offset,
                bool queueing) {
  b2BodyDef definition;
  definition.type = b2_dynamicBody;
  definition.position = offset + b2Vec2(start.x, start.y);
  definition.angle = std::atan2(start.sin, start.cos);
  definition.linearVelocity.Set(start.vx, start.vy);
  definition.angularVelocity = start.spin;
  // Two cars can close by most of their width in a step, and would be pushed out the far side.
  definition.bullet = true;
  b2Body* body = world.CreateBody(&definition);

  b2PolygonShape shape;
  shape.SetAsBox(static_cast<float>(chassis.length_m / 2), static_cast<float>(chassis.width_m / 2));
  b2FixtureDef fixture = fixture_of(shape);
  fixture.density = static_cast<float>(chassis.mass_kg / (chassis.length_m * chassis.width_m));
  if (queueing) fixture.filter.groupIndex = queueing_group;
  body->CreateFixture(&fixture);
  return body;
}

void add_face(b2Body& ground, const content::Wall& wall, Vec2 origin) {
  b2EdgeShape edge;
  edge.SetOneSided(to_box2d(wall.before - origin), to_box2d(wall.segment.a - origin),
                   to_box2d(wall.segment.b - origin), to_box2d(wall.after - origin));
  const b2FixtureDef fixture = fixture_of(edge);
  ground.CreateFixture(&fixture);
}

Body read_body(const b2Body& body, b2Vec2 offset, const Body& before) {
  const b2Transform& pose = body.GetTransform();
  const b2Vec2 position = pose.p - offset;
  const b2Vec2 velocity = body.GetLinearVelocity();
  const float turn =
      std::asin(std::clamp(before.cos * pose.q.s - before.sin * pose.q.c, -1.0F, 1.0F));
  return {position.x,           position.y, pose.q.c,   pose.q.s,
          before.turned + turn, velocity.x, velocity.y, body.GetAngularVelocity()};
}

void drive_body(b2Body& body, Body now, const Handling& handling, const Slice& slice) {
  apply_tyres(now, handling, slice);
  body.SetLinearVelocity({now.vx, now.vy});
  body.SetAngularVelocity(now.spin);
}

void step_world(b2World& world, int velocity_iterations) {
  world.Step(dt, velocity_iterations, position_iterations);
}

}  // namespace wreckon::sim::physics
