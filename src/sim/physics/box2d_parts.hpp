#pragma once

#include <box2d/box2d.h>

#include "model.hpp"

// How cars and walls appear in a Box2D world. Positions there are measured from some nearby
// origin, since floats lose their precision far from zero.
namespace wreckon::sim::physics {

/// `offset` leads from the world's origin to where the car began the turn.
b2Body* add_car(b2World& world, const content::Chassis& chassis, const Body& start, b2Vec2 offset,
                bool queueing);

/// Adds the face of `wall` that is on the right, looking from `a` to `b`.
void add_face(b2Body& ground, const content::Wall& wall, Vec2 origin);

/// The car's motion now, a step after it was `before`.
Body read_body(const b2Body& body, b2Vec2 offset, const Body& before);

/// Lets the tyres act on `body`, whose motion is `now`.
void drive_body(b2Body& body, Body now, const Handling& handling, const Slice& slice);

inline constexpr int usual_velocity_iterations = 8;
void step_world(b2World& world, int velocity_iterations = usual_velocity_iterations);

inline b2Vec2 to_box2d(Vec2 v) { return {static_cast<float>(v.x), static_cast<float>(v.y)}; }

}  // namespace wreckon::sim::physics
