#include "scratch_world.hpp"

#include "box2d_parts.hpp"
#include "impact_listener.hpp"
#include "sweep.hpp"

namespace wreckon::sim::physics {
namespace {

// A lone car that leans on a wall needs the last step's forces only touched up.
constexpr int leaning_velocity_iterations = 2;

// A car that presses on something may keep its pace for this far, if the pace is all but constant.
constexpr double steady_reach_m = 0.06;
constexpr double steady_acceleration = 0.1;

/// For how many slices every car may keep the pace that it has held until `step`.
int steady_slices_of(std::span<Mover* const> group, std::size_t step) {
  double slices = slices_per_turn;
  for (const Mover* mover : group) {
    const double change = distance(mover->velocity_at(0), mover->velocity_at(step)) +
                          std::abs(mover->whirl_at(0) - mover->whirl_at(step));
    if (change > steady_acceleration * step_s * static_cast<double>(step)) return 0;
    const double slice_m = (length(mover->velocity_at(step)) + mover->whirl_at(step)) * slice_s;
    slices = std::min(slices, steady_reach_m / slice_m);
  }
  return static_cast<int>(slices);
}

}  // namespace

ScratchWorld::ScratchWorld() = default;
ScratchWorld::~ScratchWorld() = default;

std::vector<Impact> ScratchWorld::resolve_contacts(std::span<Mover* const> group,
                                                   std::span<const content::Wall> faces) {
  origin_ = group.front()->box_at(0).centre;
  ImpactListener listener(group, origin_);
  int steady_slices = 0;
  for (std::size_t step = 0; step < steps_per_slice; ++step) {
    if (steady_slices > 0) {
      for (Mover* mover : group) mover->keep_pace(step);
      continue;
    }
    const Closeness closeness = closeness_of(group, faces, step);
    if (closeness == Closeness::apart) {
      empty();
      for (Mover* mover : group) mover->fly(step);
      continue;
    }
    const bool is_first_touch = bodies_.empty();
    if (is_first_touch) fill(group, faces, step, listener);
    const bool is_leaning = closeness == Closeness::touching && !is_first_touch;
    listener.now_s = static_cast<double>(step + 1) * step_s;
    world_->SetContinuousPhysics(closeness == Closeness::colliding);
    advance(
        group, step,
        is_leaning && group.size() == 1 ? leaning_velocity_iterations : usual_velocity_iterations);
    if (is_leaning) steady_slices = steady_slices_of(group, step + 1);
  }
  empty();
  for (Mover* mover : group) mover->steady_slices = steady_slices;
  return std::move(listener.impacts);
}

void ScratchWorld::fill(std::span<Mover* const> group, std::span<const content::Wall> faces,
                        std::size_t step, b2ContactListener& listener) {
  if (!world_) world_ = std::make_unique<b2World>(b2Vec2(0, 0));
  world_->SetAllowSleeping(false);
  world_->SetContactListener(&listener);
  if (!faces.empty()) {
    const b2BodyDef definition;
    b2Body& ground = *world_->CreateBody(&definition);
    for (const content::Wall& face : faces) add_face(ground, face, origin_);
  }
  for (const Mover* mover : group) {
    b2Body* body = add_car(*world_, *mover->vehicle.chassis, mover->path[step],
                           to_box2d(mover->origin() - origin_), mover->car->queueing);
    body->GetUserData().pointer = bodies_.size();
    bodies_.push_back(body);
  }
}

void ScratchWorld::advance(std::span<Mover* const> group, std::size_t step,
                           int velocity_iterations) {
  for (std::size_t i = 0; i < group.size(); ++i) {
    drive_body(*bodies_[i], group[i]->path[step], group[i]->handling, group[i]->slice());
  }
  step_world(*world_, velocity_iterations);
  for (std::size_t i = 0; i < group.size(); ++i) {
    Mover& mover = *group[i];
    mover.path[step + 1] =
        read_body(*bodies_[i], to_box2d(mover.origin() - origin_), mover.path[step]);
  }
}

void ScratchWorld::empty() {
  if (bodies_.empty()) return;
  bodies_.clear();
  world_->SetContactListener(nullptr);
  while (b2Body* body = world_->GetBodyList()) world_->DestroyBody(body);
}

}  // namespace wreckon::sim::physics
