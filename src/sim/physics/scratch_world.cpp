#include "scratch_world.hpp"

#include "box2d_parts.hpp"

namespace wreckon::sim::physics {
namespace {

// Slower than this is leaning, not hitting.
constexpr float least_closing_speed = 0.3F;

// Bodies that close more slowly than this sink 3 cm into each other at most before a plain step
// parts them, so Box2D can skip its search for times of impact, which is half its work.
constexpr double gentle_closing_speed = 2;

constexpr int leaning_velocity_iterations = 2;

struct Member {
  Mover* mover;
  b2Body* body;
  b2Vec2 offset;
  Slice<float> slice;
};

/// Whether, in the step to come, anything might run into anything else at speed.
bool may_hit_hard(std::span<const Member> members, std::span<const content::Wall> faces,
                  std::size_t step) {
  for (std::size_t i = 0; i < members.size(); ++i) {
    const Mover& mover = *members[i].mover;
    const Box box = mover.box_at(step);
    const Vec2 velocity = mover.velocity_at(step);
    const double whirl = mover.whirl_at(step);
    for (const content::Wall& face : faces) {
      const Vec2 along = face.segment.b - face.segment.a;
      const bool free_end = face.before == face.segment.b || face.after == face.segment.a;
      const double closing = whirl + (free_end ? length(velocity) : cross(unit(along), velocity));
      if (closing > gentle_closing_speed &&
          overlaps(box.grown((length(velocity) + whirl) * step_s + touching_m), face.segment)) {
        return true;
      }
    }
    for (const Member& other : members.first(i)) {
      const double closing =
          distance(velocity, other.mover->velocity_at(step)) + whirl + other.mover->whirl_at(step);
      if (closing > gentle_closing_speed &&
          separation(box, other.mover->box_at(step)) < closing * step_s + touching_m) {
        return true;
      }
    }
  }
  return false;
}

class ImpactListener final : public b2ContactListener {
 public:
  ImpactListener(std::span<const Member> members, Vec2 origin)
      : members_(members), origin_(origin) {}

  double now_s = 0;
  std::vector<Impact> impacts;

 private:
  void PreSolve(b2Contact* contact, const b2Manifold* previous) override {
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

  static bool is_car(const b2Body& body) { return body.GetType() == b2_dynamicBody; }
  CarId id_of(b2Body& body) const { return members_[body.GetUserData().pointer].mover->car->id; }

  // Contacts are mostly at corners, where only the direction of the blow tells the sides apart.
  static Side side_toward(const b2Body& body, b2Vec2 blow) {
    const b2Rot& turn = body.GetTransform().q;
    return side_facing(Box{{}, {turn.c, turn.s}, 1, 1}, {blow.x, blow.y});
  }

  std::span<const Member> members_;
  Vec2 origin_;
};

}  // namespace

ScratchWorld::ScratchWorld() = default;
ScratchWorld::~ScratchWorld() = default;

std::vector<Impact> ScratchWorld::resolve_contacts(std::span<Mover* const> group,
                                                   std::span<const content::Wall> faces) {
  const Vec2 origin = group.front()->box_at(0).centre;
  if (!world_) world_ = std::make_unique<b2World>(b2Vec2(0, 0));
  b2World& world = *world_;
  world.SetAllowSleeping(false);
  if (!faces.empty()) {
    const b2BodyDef definition;
    b2Body& ground = *world.CreateBody(&definition);
    for (const content::Wall& face : faces) add_face(ground, face, origin);
  }

  std::vector<Member> members;
  members.reserve(group.size());
  for (Mover* mover : group) {
    const Body<float>& start = mover->path.front();
    const b2Vec2 offset = to_box2d(mover->origin() - origin);
    b2Body* body = add_car(world, *mover->vehicle.chassis, start, offset, mover->car->queueing);
    body->GetUserData().pointer = members.size();
    members.push_back({mover, body, offset, begin_slice(start, mover->handling, mover->footing)});
  }

  ImpactListener listener(members, origin);
  world.SetContactListener(&listener);
  for (std::size_t step = 0; step < steps_per_slice; ++step) {
    for (const auto& [mover, body, offset, slice] : members) {
      drive_body(*body, mover->path[step], mover->handling, slice);
    }
    listener.now_s = static_cast<double>(step + 1) * step_s;
    const bool hard = may_hit_hard(members, faces, step);
    world.SetContinuousPhysics(hard);
    // A lone car that leans on a wall needs the last step's forces only touched up.
    const bool leaning = !hard && step > 0 && members.size() == 1;
    step_world(world, leaning ? leaning_velocity_iterations : usual_velocity_iterations);
    for (const auto& [mover, body, offset, slice] : members) {
      mover->path[step + 1] = read_body(*body, offset, mover->path[step]);
    }
  }
  world.SetContactListener(nullptr);
  while (b2Body* body = world.GetBodyList()) world.DestroyBody(body);
  return std::move(listener.impacts);
}

}  // namespace wreckon::sim::physics
