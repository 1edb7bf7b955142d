#include "impact_listener.hpp"

namespace wreckon::sim::physics {
namespace {

// Slower than this is leaning, not hitting.
constexpr float least_closing_speed = 0.3F;

bool is_car(const b2Body& body) { return body.GetType() == b2_dynamicBody; }

// Contacts are mostly at corners, where only the direction of the blow tells the sides apart.
Side side_toward(const b2Body& body, b2Vec2 blow) {
  const b2Rot& turn = body.GetTransform().q;
  return side_facing(Box{{}, {turn.c, turn.s}, 1, 1}, {blow.x, blow.y});
}

}  // namespace

void ImpactListener::PreSolve(b2Contact* contact, const b2Manifold* previous) {
  // Bodies that were already touching have stopped closing.
  if (previous->pointCount >= contact->GetManifold()->pointCount) return;
  b2Body& a = *contact->GetFixtureA()->GetBody();
  b2Body& b = *contact->GetFixtureB()->GetBody();
  b2WorldManifold manifold;
  contact->GetWorldManifold(&manifold);
  const int count = contact->GetManifold()->pointCount;
  const b2Vec2 point = 0.5F * (manifold.points[0] + manifold.points[count - 1]);
  const float a_closing = b2Dot(a.GetLinearVelocityFromWorldPoint(point), manifold.normal);
  const float b_closing = -b2Dot(b.GetLinearVelocityFromWorldPoint(point), manifold.normal);
  if (a_closing + b_closing < least_closing_speed) return;

  // The striker is whichever car brought more of the speed.
  const bool a_struck = is_car(a) && (!is_car(b) || a_closing > b_closing);
  b2Body& striker = a_struck ? a : b;
  b2Body& struck = a_struck ? b : a;
  const b2Vec2 toward = a_struck ? manifold.normal : -manifold.normal;
  impacts.push_back({.t = now_s,
                     .car = id_of(striker),
                     .other = is_car(struck) ? std::optional(id_of(struck)) : std::nullopt,
                     .at = origin_ + Vec2{point.x, point.y},
                     .closing_speed = a_closing + b_closing,
                     .side = side_toward(striker, toward),
                     .other_side = side_toward(struck, -toward)});
}

}  // namespace wreckon::sim::physics
