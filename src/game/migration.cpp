#include "migration.hpp"

#include "wreckon/core/codec.hpp"
#include "wreckon/sim/objects.hpp"

namespace wreckon::game {
namespace stored_by_0_1_0 {

// The members that are needed, under the names that they were stored by.
struct Hazard {
  ObjectId id = 0;
  content::Index weapon = 0;
  CarId owner = 0;
  Vec2 position;
  Vec2 velocity;
  int turns_left = 0;
};
BOOST_DESCRIBE_STRUCT(Hazard, (), (id, weapon, owner, position, velocity, turns_left))

struct World {
  std::vector<Hazard> hazards;
  ObjectId last_hazard_id = 0;
};
BOOST_DESCRIBE_STRUCT(World, (), (hazards, last_hazard_id))

struct Match {
  World world;
};
BOOST_DESCRIBE_STRUCT(Match, (), (world))

}  // namespace stored_by_0_1_0

void migrate_hazards(const content::Catalogue& catalogue, std::string_view saved,
                     sim::World& world) {
  if (world.last_object_id != 0) return;
  const stored_by_0_1_0::World stored = decode<stored_by_0_1_0::Match>(saved).world;
  world.last_object_id = stored.last_hazard_id;
  for (const stored_by_0_1_0::Hazard& hazard : stored.hazards) {
    sim::Object& object = world.objects.emplace_back(sim::object_of(catalogue, hazard.weapon));
    object.id = hazard.id;
    object.owner = hazard.owner;
    object.position = hazard.position;
    object.velocity = hazard.velocity;
    object.turns_left = hazard.turns_left;
  }
}

}  // namespace wreckon::game
