#include "scene.hpp"

#include "wreckon/content/json.hpp"
#include "wreckon/content/load.hpp"
#include "wreckon/sim/objects.hpp"
#include "wreckon/sim/turn.hpp"

namespace wreckon::test {
namespace {

nav::AtlasPtr with_shipped_catalogue(std::shared_ptr<const content::Map> map) {
  static const auto catalogue = content::load_catalogue();
  return std::make_shared<const nav::Atlas>(std::move(map), catalogue);
}

void merge_into(content::Json& target, const content::Json& patch) {
  for (const content::Json& member : patch.children) {
    content::Json* known = target.find(member.key);
    if (known == nullptr) {
      target.add(member.key, member);
    } else if (member.kind == content::Json::Kind::object) {
      merge_into(*known, member);
    } else {
      *known = member;
    }
  }
}

}  // namespace

nav::AtlasPtr atlas_from(std::string_view map_json) {
  return with_shipped_catalogue(content::read_map(map_json, "scene.json"));
}

nav::AtlasPtr atlas_with(std::string_view map_json, std::string_view catalogue_patch) {
  content::Json json = content::parse_json(content::load_catalogue()->source, "");
  merge_into(json, content::parse_json(catalogue_patch, ""));
  return std::make_shared<const nav::Atlas>(
      content::read_map(map_json, "scene.json"),
      content::read_catalogue(content::compact_json(json), "patched.json"));
}

nav::AtlasPtr atlas_named(const std::string& map) {
  return with_shipped_catalogue(content::load_map(map));
}

sim::Object& lay(const content::Catalogue& catalogue, sim::World& world, std::string_view weapon,
                 Vec2 position) {
  sim::Object& object = world.add(sim::object_of(catalogue, catalogue.weapon_named(weapon)));
  object.position = position;
  object.turns_left.reset();
  return object;
}

CarId Scene::add(Pose pose, double speed, const content::Loadout& loadout,
                 std::string_view driver) {
  sim::Car& added = world.add(sim::build_car(atlas->catalogue(), loadout));
  added.team = added.id;
  added.driver = atlas->catalogue().driver_named(driver);
  added.motion = {.pose = pose, .velocity = direction(pose.heading) * speed};
  return added.id;
}

ai::Situation Scene::seen_by(CarId id, ai::Explanation* explanation) {
  view = sim::Sight(world, rules).from({&id, 1});
  return ai::situation_of(*atlas, rules, view, car(id), seed, turn, explanation);
}

sim::Outcome Scene::play(std::vector<sim::Orders> orders) {
  orders.resize(world.cars.size());
  return sim::play_turn(setting(), world, orders, seed, turn++);
}

}  // namespace wreckon::test
