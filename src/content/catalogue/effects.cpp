#include "wreckon/content/effects.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <variant>

#include "wreckon/content/json_reader.hpp"

namespace wreckon::content {
namespace {

struct EffectParameter {
  std::string_view key;
  std::variant<double Effects::*, int Effects::*> member;
  double low = 0;
  double high = 0;
};

/// An effect is in force when its first parameter differs from the default.
struct EffectType {
  std::string_view name;
  std::vector<EffectParameter> parameters;
};

const std::vector<EffectType>& effect_types() {
  constexpr double most_points = 10'000;
  static const std::vector<EffectType> types{
      {"damage", {{"points", &Effects::damage, 0, most_points}}},
      {"puncture", {{"points", &Effects::puncture, 0, most_points}}},
      {"blast",
       {{"points", &Effects::blast, 0, most_points},
        {"radius_m", &Effects::blast_radius_m, 0.5, 50}}},
      {"burn",
       {{"points", &Effects::burn, 0, most_points}, {"turns", &Effects::burn_turns, 1, 100}}},
      {"repair", {{"share", &Effects::repair, 0, 1}}},
      {"rearm", {{"share", &Effects::rearm, 0, 1}}},
      {"slip", {{"grip", &Effects::grip, 0.05, 1}}},
      {"slow", {{"speed", &Effects::speed, 0.05, 1}}},
      {"smoke", {{"visibility_m", &Effects::visibility_m, 0.1, 100}}}};
  return types;
}

double parameter_in(const Effects& effects, const EffectParameter& parameter) {
  return std::visit([&](auto member) -> double { return effects.*member; }, parameter.member);
}

bool is_in_force(const Effects& effects, const EffectType& type) {
  const EffectParameter& first = type.parameters.front();
  return parameter_in(effects, first) != parameter_in({}, first);
}

void read_parameter(const JsonField& field, const EffectParameter& parameter, Effects& effects) {
  if (const auto* whole = std::get_if<int Effects::*>(&parameter.member)) {
    effects.** whole =
        field.integer(static_cast<int>(parameter.low), static_cast<int>(parameter.high));
  } else {
    effects.*std::get<0>(parameter.member) = field.number(parameter.low, parameter.high);
  }
}

}  // namespace

Effects read_effects(const JsonField& list) {
  const std::vector<EffectType>& types = effect_types();
  std::vector<std::string> names(types.size());
  std::ranges::transform(types, names.begin(), &EffectType::name);

  Effects effects;
  for (const JsonField& item : list.items(2 * types.size())) {
    const JsonField name = item["effect"];
    const EffectType& type = types[name.one_of(names)];
    if (!name || name.value().text != type.name) {
      // Its other keys cannot be judged, so none of them counts as unknown.
      for (const JsonField& member : item.members()) item[member.key()];
      continue;
    }
    if (is_in_force(effects, type)) {
      item.complain(fmt::format(R"(the effect "{}" is in the list twice)", type.name));
    }
    for (const EffectParameter& parameter : type.parameters) {
      read_parameter(item[parameter.key], parameter, effects);
    }
  }
  return effects;
}

Json effects_json(const Effects& effects) {
  Json list = Json::array();
  for (const EffectType& type : effect_types()) {
    if (!is_in_force(effects, type)) continue;
    Json& item = list.add(Json::object());
    item.add("effect", Json::of_string(std::string(type.name)));
    for (const EffectParameter& parameter : type.parameters) {
      item.add(std::string(parameter.key), Json::of_number(parameter_in(effects, parameter)));
    }
  }
  return list;
}

std::vector<std::string_view> effect_names(const Effects& effects) {
  std::vector<std::string_view> names;
  for (const EffectType& type : effect_types()) {
    if (is_in_force(effects, type)) names.push_back(type.name);
  }
  return names;
}

}  // namespace wreckon::content
