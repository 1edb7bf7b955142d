#include "catalogue/parts.hpp"

namespace wreckon::content {
namespace {

void read_constant(const JsonField& field, double& constant, double low, double high) {
  constant = field.number_or(constant, low, high);
}

void read_share(const JsonField& field, double& share) { read_constant(field, share, 0, 1); }

void read_hit_formula(const JsonField& field, HitFormula& hit) {
  read_share(field["best_chance"], hit.best_chance);
  read_share(field["lost_at_full_range"], hit.lost_at_full_range);
  read_constant(field["halving_crossing_speed"], hit.halving_crossing_speed, 0.1, 10'000);
  read_constant(field["full_size_m"], hit.full_size_m, 0.1, 100);
  read_share(field["lost_on_a_point_target"], hit.lost_on_a_point_target);
  read_share(field["lost_at_full_cornering"], hit.lost_at_full_cornering);
  read_share(field["lost_without_gunnery"], hit.lost_without_gunnery);
  read_share(field["lost_when_ruined"], hit.lost_when_ruined);
  read_share(field["gained_per_sustained_shot"], hit.gained_per_sustained_shot);
  hit.most_sustained_shots =
      field["most_sustained_shots"].integer_or(hit.most_sustained_shots, 0, 100);
}

void read_damage_shares(const JsonField& field, DamageShares& shares) {
  // Some share must reach the engine and the driver, or nothing could wreck the car.
  constexpr double least_vital_share = 0.01;
  read_constant(field["engine"], shares.engine, least_vital_share, 1);
  read_share(field["tyres"], shares.tyres);
  read_share(field["weapons"], shares.weapons);
  read_constant(field["driver"], shares.driver, least_vital_share, 1);
}

void read_damage_formula(const JsonField& field, DamageFormula& damage) {
  constexpr double most = 100'000;
  constexpr double least_ability = 0.1;
  read_constant(field["standard_mass_kg"], damage.standard_mass_kg, 1, most);
  read_constant(field["engine_points"], damage.engine_points, 1, most);
  read_constant(field["driver_points"], damage.driver_points, 1, most);
  read_constant(field["tyre_points"], damage.tyre_points, 1, most);
  read_constant(field["weapon_points"], damage.weapon_points, 1, most);
  read_share(field["roof_exposure"], damage.roof_exposure);
  read_damage_shares(field["front"], damage.front);
  read_damage_shares(field["flank"], damage.flank);
  read_damage_shares(field["rear"], damage.rear);
  read_constant(field["ruined_engine_drive"], damage.ruined_engine_drive, least_ability, 1);
  read_constant(field["ruined_engine_speed"], damage.ruined_engine_speed, least_ability, 1);
  read_constant(field["ruined_tyres_grip"], damage.ruined_tyres_grip, least_ability, 1);
  read_constant(field["ruined_driver_steering"], damage.ruined_driver_steering, least_ability, 1);
}

void read_impact_formula(const JsonField& field, ImpactFormula& impact) {
  read_constant(field["harmless_jolt"], impact.harmless_jolt, 0, 100);
  read_constant(field["points_per_jolt_from_a_wall"], impact.points_per_jolt_from_a_wall, 0, 1000);
  read_constant(field["points_per_jolt_from_a_car"], impact.points_per_jolt_from_a_car, 0, 1000);
  read_share(field["share_past_the_bumper"], impact.share_past_the_bumper);
}

}  // namespace

Formulas read_formulas(const JsonField& field) {
  Formulas formulas;
  read_hit_formula(field["hit"], formulas.hit);
  read_damage_formula(field["damage"], formulas.damage);
  read_impact_formula(field["impact"], formulas.impact);
  return formulas;
}

}  // namespace wreckon::content
