#include "wreckon/sim/condition.hpp"

#include <algorithm>

#include "wreckon/sim/damage.hpp"

namespace wreckon::sim {
namespace {

template <class Number>
void lower_to(Number& level, const std::optional<Number>& left) {
  level = std::min(level, left.value_or(level));
}

void wear_weapons(const content::Catalogue& catalogue,
                  const std::vector<content::WeaponCondition>& conditions, Car& car) {
  std::vector<bool> is_worn(car.weapons.size());
  for (std::size_t i = 0; i < conditions.size(); ++i) {
    const content::WeaponCondition& condition = conditions[i];
    std::size_t at = i;
    if (condition.weapon) {
      const content::Index named = catalogue.weapon_named(*condition.weapon);
      at = 0;
      while (at < car.weapons.size() && (is_worn[at] || car.weapons[at].weapon != named)) ++at;
    }
    if (at >= car.weapons.size()) continue;
    is_worn[at] = true;
    lower_to(car.weapons[at].ammo, condition.ammo);
    lower_to(car.weapons[at].health, condition.health);
  }
}

}  // namespace

content::Condition condition_of(const content::Catalogue& catalogue, const Car& car) {
  using enum Side;
  content::Condition condition{
      {car.armour[front], car.armour[left], car.armour[rear], car.armour[right]},
      {car.health.engine, car.health.tyres, car.health.driver}};
  for (const MountedWeapon& mounted : car.weapons) {
    condition.weapons.push_back(
        {catalogue.weapons[mounted.weapon].name, mounted.ammo, mounted.health});
  }
  return condition;
}

void apply_condition(const content::Catalogue& catalogue, const content::Condition& condition,
                     Car& car) {
  lower_to(car.armour[Side::front], condition.armour.front);
  lower_to(car.armour[Side::left], condition.armour.left);
  lower_to(car.armour[Side::rear], condition.armour.rear);
  lower_to(car.armour[Side::right], condition.armour.right);
  lower_to(car.health.engine, condition.health.engine);
  lower_to(car.health.tyres, condition.health.tyres);
  lower_to(car.health.driver, condition.health.driver);
  wear_weapons(catalogue, condition.weapons, car);
  if (beyond_repair(car)) car.status = Status::wrecked;
}

}  // namespace wreckon::sim
