#include "wreckon/ai/situation.hpp"

namespace wreckon::ai {

Situation situation_of(const nav::Atlas& atlas, const sim::Rules& rules, const sim::View& view,
                       const sim::Car& own, std::uint64_t seed, int turn,
                       Explanation* explanation) {
  const sim::Setting setting{atlas.map().terrain, atlas.catalogue(), rules};
  const sim::SeenCar& self = *view.find(own.id);
  sim::Ground ground(setting.terrain);
  // Every flight looks through all the slippery patches, and no plan reaches farther than this.
  constexpr double farthest_plan_m = 600;
  const Aabb near = around(self.position(), farthest_plan_m);
  for (const sim::Object* object : view.objects) {
    if (contains(near, object->position)) ground.add(*object);
  }
  return {.atlas = atlas,
          .setting = setting,
          .view = view,
          .self = self,
          .own = own,
          .driver = setting.catalogue.drivers[self.driver],
          .vehicle = sim::vehicle_of(setting, self),
          .ground = std::move(ground),
          .turn = turn,
          .seed = seed,
          .explanation = explanation};
}

}  // namespace wreckon::ai
