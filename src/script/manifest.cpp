#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "sandbox.hpp"
#include "wreckon/content/json_reader.hpp"
#include "wreckon/content/mode.hpp"

// Reading the table that a script returns.
namespace wreckon::script {
namespace {

using content::Json;
using content::JsonField;

constexpr std::array<std::string_view, 7> setting_names{"objective", "zones", "options", "cars",
                                                        "teams",     "turns", "sight_m"};

/// Lua keeps no line for a table's entry, so this looks for where the name is last given a value.
int line_that_sets(std::string_view source, std::string_view name) {
  for (auto at = source.rfind(name); at != source.npos && at > 0; at = source.rfind(name, at - 1)) {
    const unsigned char before = source[at - 1];
    if (std::isalnum(before) != 0 || before == '_') continue;
    const auto next = source.find_first_not_of(' ', at + name.size());
    const std::string_view after = source.substr(std::min(next, source.size()));
    if (after.starts_with('(') || (after.starts_with('=') && !after.starts_with("==")))
      return 1 + static_cast<int>(std::ranges::count(source.substr(0, at), '\n'));
  }
  return 0;
}

void put_on_line(Json& value, int line) {
  value.line = line;
  for (Json& child : value.children) put_on_line(child, line);
}

/// Other keys may be the script's own helpers, so only a near miss of an absent one is a mistake.
void refuse_near_misses(lua_State* lua, std::string_view source,
                        const std::vector<std::string>& absent,
                        const std::vector<std::string>& present) {
  const lua_Integer count = push_sorted_keys(lua, 1);
  for (lua_Integer i = 1; i <= count; ++i, lua_pop(lua, 1)) {
    if (lua_rawgeti(lua, -1, i) != LUA_TSTRING) continue;
    const std::string_view key = text_at(lua, -1);
    const std::string hint = content::suggestion(key, absent);
    if (hint.empty() || std::ranges::count(present, key) > 0) continue;
    Sandbox::of(lua).blame_line(line_that_sets(source, key));
    fail(lua, "unknown key " + content::in_quotes(key) + hint);
  }
}

/// Notes which callbacks there are, and gives the other entries as a document.
Json entries_of_mode(lua_State* lua, std::string_view source, Manifest& manifest) {
  Json document = Json::object();
  std::vector<std::string> absent;
  std::vector<std::string> present;
  Sandbox::push_mode(lua);
  const auto push_entry = [&](std::string_view name) {
    lua_settop(lua, 1);
    Sandbox::of(lua).blame_line(line_that_sets(source, name));
    push_text(lua, name);
    const bool is_present = lua_gettable(lua, 1) != LUA_TNIL;
    (is_present ? present : absent).emplace_back(name);
    return is_present;
  };
  for (const std::string& name : names_of<Callback>()) {
    if (!push_entry(name)) continue;
    if (!lua_isfunction(lua, -1))
      fail(lua, fmt::format("{} must be a function, not {}", name, describe_at(lua, -1)));
    manifest.has[*from_name<Callback>(name)] = true;
  }
  for (const std::string_view name : setting_names) {
    if (!push_entry(name)) continue;
    Json value = json_at(lua, -1, name);
    put_on_line(value, line_that_sets(source, name));
    const bool is_empty_table = value.kind == Json::Kind::object && value.children.empty();
    if (!is_empty_table) document.add(std::string(name), std::move(value));
  }
  refuse_near_misses(lua, source, absent, present);
  return document;
}

OptionRule read_option_rule(const JsonField& field) {
  const bool has_range = field.is(Json::Kind::object);
  OptionRule rule{{field.key()}};
  if (!has_range) {
    rule.usual.value = read_option_value(field);
    return rule;
  }
  rule.least = field["min"].number_or(rule.least, rule.least, rule.most);
  rule.most = field["max"].number_or(rule.most, rule.least, rule.most);
  rule.usual.value = field["default"].number(rule.least, rule.most);
  return rule;
}

}  // namespace

bool OptionRule::allows(const OptionValue& value) const {
  const double* const number = std::get_if<double>(&value);
  return value.index() == usual.value.index() &&
         (number == nullptr || (*number >= least && *number <= most));
}

std::string OptionRule::wanted() const {
  if (std::holds_alternative<bool>(usual.value)) return "true or false";
  if (std::holds_alternative<std::string>(usual.value)) return "a string";
  if (least == -largest_option && most == largest_option) return "a number";
  return fmt::format("a number from {} to {}", least, most);
}

Manifest read_manifest(Sandbox& sandbox, std::string_view source, const std::string& file) {
  using content::most_cars;
  using content::most_turns;
  constexpr double longest_sight_m = 10'000;
  Manifest manifest;
  Json document;
  const auto fault = sandbox.run(
      nullptr, [&](lua_State* lua) { document = entries_of_mode(lua, source, manifest); });
  if (fault) throw content::BadContent({*fault});

  content::JsonReader reader(std::move(document), file);
  const JsonField root = reader.root();
  manifest.objective = one_line(root["objective"].optional_text().value_or(""));
  for (const JsonField& zone : root["zones"].items()) manifest.zones.push_back(zone.text());
  for (const JsonField& option : root["options"].members(most_options))
    manifest.options.push_back(read_option_rule(option));
  if (const JsonField cars = root["cars"]) manifest.cars = cars.integer(1, most_cars);
  if (const JsonField teams = root["teams"]) manifest.teams = teams.integer(1, most_cars);
  if (const JsonField turns = root["turns"]) manifest.turns = turns.integer(1, most_turns);
  if (const JsonField sight = root["sight_m"]) manifest.sight_m = sight.number(1, longest_sight_m);
  reader.finish();
  return manifest;
}

}  // namespace wreckon::script
