#include "wreckon/content/mode.hpp"

#include <algorithm>
#include <array>

namespace wreckon::content {
namespace {

struct KindOfMode {
  std::string_view name;
  ModeTraits traits;
};

/// The built-in modes in order, and then what all scripts have in common.
constexpr std::array<KindOfMode, Mode::built_in_count + 1> kinds_of_mode{{
    {"race", {.objective = "Pass every checkpoint, and be first over the line.", .races = true}},
    {"arena", {.objective = "Be the last car or team left fighting.", .open_ground = true}},
    {"wilderness",
     {.objective = "Survive the pirates, and reach the destination if there is one.",
      .reads_wilderness = true,
      .cars_come_and_go = true}},
    {"trails",
     {.objective = "Touch no wall and no trail, and be the last one riding.", .has_damage = false}},
    {"", {.open_ground = true, .cars_come_and_go = true, .is_scripted = true}},
}};

bool may_be_in_mode_name(char letter) {
  return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
         (letter >= '0' && letter <= '9') || letter == '_' || letter == '-';
}

}  // namespace

std::optional<Mode> Mode::named(std::string_view name) {
  constexpr std::size_t longest = 64;
  if (name.empty() || name.size() > longest || !std::ranges::all_of(name, may_be_in_mode_name))
    return std::nullopt;
  Mode mode;
  mode.index_ = 0;
  while (mode.index_ < built_in_count && kinds_of_mode[mode.index_].name != name) ++mode.index_;
  if (mode.index_ == built_in_count) mode.script_ = name;
  return mode;
}

std::vector<std::string> Mode::built_in_names() {
  std::vector<std::string> names(built_in_count);
  for (std::size_t i = 0; i < built_in_count; ++i) names[i] = kinds_of_mode[i].name;
  return names;
}

const ModeTraits& Mode::traits() const { return kinds_of_mode.at(index_).traits; }

std::string_view Mode::name() const {
  if (traits().is_scripted) return script_;
  return kinds_of_mode[index_].name;
}

}  // namespace wreckon::content
