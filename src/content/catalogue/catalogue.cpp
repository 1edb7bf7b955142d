#include <fmt/format.h>

#include <boost/describe/members.hpp>
#include <boost/mp11/algorithm.hpp>

#include "catalogue/parts.hpp"
#include "entry_checks.hpp"
#include "limits.hpp"
#include "wreckon/content/fitting.hpp"
#include "wreckon/content/json_reader.hpp"
#include "wreckon/content/load.hpp"
#include "wreckon/core/digest.hpp"
#include "wreckon/core/refusal.hpp"

namespace wreckon::content {
namespace {

template <class Item>
std::vector<std::string> names_in(const std::vector<Item>& items) {
  std::vector<std::string> names(items.size());
  std::ranges::transform(items, names.begin(), &Item::name);
  return names;
}

template <class Item>
Index index_named(const std::vector<Item>& items, std::string_view what, std::string_view name) {
  const auto found = std::ranges::find(items, name, &Item::name);
  if (found == items.end()) throw Refusal("bad_loadout", unknown_name(what, name, names_in(items)));
  return static_cast<Index>(found - items.begin());
}

template <class Item, class Read>
std::vector<Item> read_named(const JsonField& object, Read read_item) {
  constexpr std::size_t most_of_a_kind = 1000;
  std::vector<Item> items;
  for (const JsonField& member : object.members(most_of_a_kind)) {
    if (member.key().empty() || member.key().size() > most_name_bytes) {
      member.complain(fmt::format("a name has 1 to {} bytes", most_name_bytes));
    }
    items.push_back(read_item(member));
    items.back().name = member.key();
  }
  return items;
}

Tyres read_tyres(const JsonField& field) {
  Tyres tyres{.price = read_price(field)};
  for (std::size_t i = 0; i < count_of<Surface>; ++i) {
    const auto surface = static_cast<Surface>(i);
    const JsonField traction = field[name_of(surface)];
    tyres.on[surface] = {traction["grip"].number(0.05, 2), traction["speed"].number(0.05, 1)};
  }
  return tyres;
}

Driver read_driver(const JsonField& field) {
  Driver driver;
  driver.skill = field["skill"].number(0, 1);
  driver.aggression = field["aggression"].number(0, 1);
  driver.gunnery = field["gunnery"].number(0, 1);
  driver.tactics = field["tactics"].choice_or(Tactics::planning);
  driver.two_second_check = field["two_second_check"].boolean_or(true);
  const JsonField weights = field["weights"];
  boost::mp11::mp_for_each<
      boost::describe::describe_members<FightWeights, boost::describe::mod_public>>(
      [&](auto member) {
        double& weight = driver.weights.*member.pointer;
        weight = weights[member.name].number_or(weight, 0, most_fight_weight);
      });
  return driver;
}

/// A chassis that lists no mounts takes weapons anywhere.
EnumArray<Mount, int> read_mount_counts(const JsonField& field) {
  EnumArray<Mount, int> counts;
  for (std::size_t i = 0; i < count_of<Mount>; ++i) {
    const auto mount = static_cast<Mount>(i);
    counts[mount] = field ? field[name_of(mount)].integer_or(0, 0, most_weapons) : most_weapons;
  }
  return counts;
}

Chassis read_chassis(const JsonField& field, const Catalogue& catalogue) {
  // Box2D moves a body at most 2 m in a step of 1/60 s.
  constexpr double fastest = 110;
  constexpr double longest_m = 25;
  constexpr double heaviest_kg = 100'000;
  Chassis chassis{.price = read_price(field)};
  chassis.length_m = field["length_m"].number(1, longest_m);
  chassis.width_m = field["width_m"].number(0.5, 6);
  chassis.mass_kg = field["mass_kg"].number(50, heaviest_kg);
  chassis.wheelbase_m =
      field["wheelbase_m"].number(0.5, field["length_m"].number_or(longest_m, 1, longest_m));
  chassis.turn_radius_m = field["turn_radius_m"].number(1, 50);
  chassis.grip = field["grip"].number(1, 40);
  chassis.drive = field["drive"].number(0.1, 40);
  chassis.brake = field["brake"].number(0.5, 40);
  chassis.top_speed = field["top_speed"].number(1, fastest);
  chassis.reverse_speed = field["reverse_speed"].number(0.5, 30);
  chassis.drag = field["drag"].number(0, 20);
  chassis.rear_grip = field["rear_grip"].number_or(chassis.rear_grip, 0.5, 2);
  chassis.weight_transfer = field["weight_transfer"].number_or(0, 0, 0.4);
  for (std::size_t i = 0; i < count_of<Side>; ++i) {
    const auto side = static_cast<Side>(i);
    chassis.armour[side] = field["armour"][name_of(side)].number(0, 100'000);
  }
  chassis.payload_kg = field["payload_kg"].number(0, heaviest_kg);
  chassis.mounts = read_mount_counts(field["mounts"]);
  chassis.stock_tyres = field["stock_tyres"].text();
  field["stock_tyres"].one_of(names_in(catalogue.tyres));
  chassis.stock_weapons = read_mountings(field["stock_weapons"]);
  check_weapons(field["stock_weapons"], catalogue,
                field["payload_kg"].number_or(heaviest_kg, 0, heaviest_kg));
  if (const auto objection = objection_to_count(chassis, chassis.stock_weapons);
      objection && field["mounts"]) {
    field["stock_weapons"].complain(*objection);
  }
  return chassis;
}

/// The first in the list, unless `field` names another.
template <class Item>
Index read_default(const JsonField& field, const std::vector<Item>& items) {
  return field ? static_cast<Index>(field.one_of(names_in(items))) : Index{0};
}

}  // namespace

Index Catalogue::chassis_named(std::string_view name) const {
  return index_named(chassis, "chassis", name);
}

Index Catalogue::tyres_named(std::string_view name) const {
  return index_named(tyres, "tyres", name);
}

Index Catalogue::weapon_named(std::string_view name) const {
  return index_named(weapons, "weapon", name);
}

Index Catalogue::driver_named(std::string_view name) const {
  return index_named(drivers, "driver", name);
}

std::shared_ptr<const Catalogue> read_catalogue(std::string_view text,
                                                const std::filesystem::path& file) {
  JsonReader reader(text, file.string());
  read_format(reader);
  const JsonField root = reader.root();
  auto catalogue = std::make_shared<Catalogue>();
  catalogue->formulas = read_formulas(root["formulas"]);
  catalogue->tyres = read_named<Tyres>(root["tyres"], read_tyres);
  catalogue->weapons = read_named<Weapon>(root["weapons"], read_weapon);
  catalogue->drivers = read_named<Driver>(root["drivers"], read_driver);
  catalogue->chassis = read_named<Chassis>(
      root["chassis"], [&](const JsonField& field) { return read_chassis(field, *catalogue); });
  for (const char* needed : {"chassis", "tyres", "drivers"}) {
    const JsonField list = root[needed];
    if (list.expect(Json::Kind::object, "an object") && list.value().children.empty()) {
      list.complain("needs at least one entry");
    }
  }
  catalogue->default_chassis = read_default(root["default_chassis"], catalogue->chassis);
  catalogue->default_driver = read_default(root["default_driver"], catalogue->drivers);
  reader.finish();
  catalogue->budget = default_budget(*catalogue);
  catalogue->source = readable_json(root.value());
  catalogue->version = digest(catalogue->source);
  return catalogue;
}

}  // namespace wreckon::content
