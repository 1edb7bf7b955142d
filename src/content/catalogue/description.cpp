#include <utility>

#include "wreckon/content/fitting.hpp"
#include "wreckon/content/json.hpp"

namespace wreckon::content {
namespace {

void fill_in(Json& object, std::string_view key, Json value) {
  if (object.find(key) == nullptr) object.add(std::string(key), std::move(value));
}

template <class Enum>
Json name_json(Enum value) {
  return Json::of_string(std::string(name_of(value)));
}

void fill_in_chassis(Json& json, const Chassis& chassis) {
  fill_in(json, "price", Json::of_number(chassis.price));
  fill_in(json, "mounts", Json::object());
  for (std::size_t i = 0; i < count_of<Mount>; ++i) {
    const auto mount = static_cast<Mount>(i);
    fill_in(*json.find("mounts"), name_of(mount), Json::of_number(chassis.mounts[mount]));
  }
}

void fill_in_weapon(Json& json, const Weapon& weapon) {
  Json mounts = Json::array();
  for (const Mount mount : weapon.mounts) mounts.add(name_json(mount));
  fill_in(json, "price", Json::of_number(weapon.price));
  fill_in(json, "delivery", name_json(weapon.delivery));
  fill_in(json, "mounts", std::move(mounts));
  if (weapon.is_aimed()) fill_in(json, "arc_deg", Json::of_number(weapon.arc.width_deg()));
  fill_in(json, "effects", effects_json(weapon.effects));
  fill_in(json, "kind",
          name_json(weapon.is_aimed() ? WeaponKind::gun : nearest_kind(weapon.effects)));
  fill_in(json, "damage", Json::of_number(weapon.effects.points()));
}

}  // namespace

Json description_of(const Catalogue& catalogue) {
  Json json = parse_json(catalogue.source, "");
  // The lists keep the order of the file.
  for (std::size_t i = 0; i < catalogue.chassis.size(); ++i) {
    fill_in_chassis(json.find("chassis")->children[i], catalogue.chassis[i]);
  }
  for (std::size_t i = 0; i < catalogue.tyres.size(); ++i) {
    fill_in(json.find("tyres")->children[i], "price", Json::of_number(catalogue.tyres[i].price));
  }
  for (std::size_t i = 0; i < catalogue.weapons.size(); ++i) {
    fill_in_weapon(json.find("weapons")->children[i], catalogue.weapons[i]);
  }
  json.add("budget", Json::of_number(catalogue.budget));
  return json;
}

}  // namespace wreckon::content
