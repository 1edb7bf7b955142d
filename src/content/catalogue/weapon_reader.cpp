#include "catalogue/parts.hpp"

namespace wreckon::content {
namespace {

/// A `kind` with a `damage` is short for a delivery with one effect.
void read_kind(const JsonField& field, Weapon& weapon) {
  constexpr double grip_on_oil = 0.25;
  const auto kind = field["kind"].choice<WeaponKind>();
  const double points = field["damage"].number(0, 10'000);
  weapon.delivery = kind == WeaponKind::gun ? Delivery::aimed : Delivery::dropped;
  if (kind == WeaponKind::oil) {
    weapon.effects.grip = grip_on_oil;
  } else {
    (kind == WeaponKind::spikes ? weapon.effects.puncture : weapon.effects.damage) = points;
  }
}

void read_delivery(const JsonField& field, Weapon& weapon) {
  weapon.delivery = field["delivery"].choice<Delivery>();
  const JsonField effects = field["effects"];
  if (effects.expect(Json::Kind::array, "an array")) weapon.effects = read_effects(effects);
  if (effects.is(Json::Kind::array) && effects.value().children.empty()) {
    effects.complain("needs at least one effect");
  }
  if (weapon.is_aimed() && weapon.effects.helps()) {
    effects.complain(R"(only enemies can be aimed at, so "repair" and "rearm" must be dropped)");
  }
}

std::vector<Mount> read_mounts(const JsonField& list, const Weapon& weapon) {
  if (!list && !weapon.is_aimed()) return {Mount::rear};
  if (!list) return {Mount::front, Mount::left, Mount::rear, Mount::right};
  std::vector<Mount> mounts;
  for (const JsonField& mount : list.items(count_of<Mount>))
    mounts.push_back(mount.choice<Mount>());
  if (list.is(Json::Kind::array) && list.value().children.empty()) {
    list.complain("needs at least one mount");
  }
  return mounts;
}

}  // namespace

Arc::Arc(double width_deg) : width_deg_(width_deg) {
  // A target exactly on the edge is within the arc, however the sine is rounded.
  constexpr double slack = 1e-12;
  edge_ = direction(width_deg * pi / 360 + slack);
}

WeaponKind nearest_kind(const Effects& effects) {
  if (!effects.harms() && effects.covers_an_area()) return WeaponKind::oil;
  return effects.puncture > effects.damage + effects.blast ? WeaponKind::spikes : WeaponKind::mine;
}

Weapon read_weapon(const JsonField& field) {
  Weapon weapon;
  const auto has = [&](std::string_view key) {
    return field.is(Json::Kind::object) && field.value().find(key) != nullptr;
  };
  if (!has("delivery") && !has("effects") && (has("kind") || has("damage"))) {
    read_kind(field, weapon);
  } else {
    read_delivery(field, weapon);
    if (has("kind") || has("damage")) {
      const JsonField kind = field["kind"];
      const JsonField damage = field["damage"];
      (kind ? kind : damage)
          .complain(R"(give "kind" and "damage", or "delivery" and "effects", but not both)");
    }
  }
  weapon.price = read_price(field);
  weapon.mounts = read_mounts(field["mounts"], weapon);
  weapon.mass_kg = field["mass_kg"].number(0, 10'000);
  weapon.ammo = field["ammo"].integer(1, 10'000);
  weapon.reload_turns = field["reload_turns"].integer_or(0, 0, 1000);
  if (weapon.is_aimed()) {
    weapon.range_m = field["range_m"].number(1, 1000);
    weapon.accuracy = field["accuracy"].number(0, 1);
    weapon.arc = Arc(field["arc_deg"].number_or(weapon.arc.width_deg(), 1, 360));
  } else {
    weapon.slides = field["slides"].boolean_or(!weapon.effects.covers_an_area());
    weapon.single_use = field["single_use"].boolean_or(!weapon.effects.covers_an_area());
  }
  if (!weapon.is_aimed() || weapon.effects.covers_an_area()) {
    weapon.radius_m = field["radius_m"].number(0.1, 20);
    weapon.lasts_turns = field["lasts_turns"].integer(1, 10'000);
  }
  return weapon;
}

}  // namespace wreckon::content
