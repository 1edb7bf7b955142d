#include "setup_reader.hpp"

#include <algorithm>
#include <climits>

#include "wire.hpp"
#include "wreckon/content/json_reader.hpp"
#include "wreckon/core/refusal.hpp"
#include "wreckon/protocol/player_id.hpp"

namespace wreckon::protocol {
namespace setups {
namespace {

using content::Json;
using content::JsonField;

constexpr std::size_t most_causes = 5;

std::optional<int> integer_if_given(const JsonField& field, int low, int high) {
  return field ? std::optional(field.integer(low, high)) : std::nullopt;
}

std::string name_in(const JsonField& field) { return field.text(most_text_bytes); }

std::vector<std::string> one_or_more_names(const JsonField& field) {
  if (!field) return {};
  if (!field.is(Json::Kind::array)) return {name_in(field)};
  return wire::each(field.items(game::most_cars), name_in);
}

std::optional<double> number_if_given(const JsonField& field, double high) {
  return field ? std::optional(field.number(0, high)) : std::nullopt;
}

content::Condition condition_in(const JsonField& object) {
  constexpr double most_points = 1e9;
  constexpr std::size_t most_weapons = 32;
  const auto armour = [&](const char* side) {
    return number_if_given(object["armour"][side], most_points);
  };
  const auto health = [&](const char* part) { return number_if_given(object["health"][part], 1); };
  const auto weapon = [](const JsonField& item) {
    return content::WeaponCondition{item["weapon"].optional_text(),
                                    integer_if_given(item["ammo"], 0, INT_MAX),
                                    number_if_given(item["health"], 1)};
  };
  return {{armour("front"), armour("left"), armour("rear"), armour("right")},
          {health("engine"), health("tyres"), health("driver")},
          wire::each(object["weapons"].items(most_weapons), weapon)};
}

content::Entry entry_in(const JsonField& object) {
  content::Entry entry = content::read_entry(object);
  entry.player = object["player"].optional_text();
  if (entry.player && !is_player_id(*entry.player)) object["player"].complain(player_id_rule);
  if (const JsonField condition = object["condition"]) entry.condition = condition_in(condition);
  return entry;
}

std::string meta_in(const JsonField& field) {
  std::string meta = field.meta();
  if (meta.size() > most_meta_bytes) {
    field.complain("is over " + std::to_string(most_meta_bytes) + " bytes long");
  }
  return meta;
}

std::optional<std::vector<content::LoadoutPart>> locked_in(const JsonField& field) {
  using enum content::LoadoutPart;
  if (!field) return std::nullopt;
  if (field.is(Json::Kind::array)) {
    return wire::each(field.items(count_of<content::LoadoutPart>),
                      [](const JsonField& part) { return part.choice<content::LoadoutPart>(); });
  }
  const bool all = field.expect(Json::Kind::boolean, "true, false or a list") && field.boolean();
  return all ? std::vector{chassis, tyres, weapons} : std::vector<content::LoadoutPart>{};
}

script::Option option_in(const JsonField& field) {
  if (field.key().size() > script::most_option_bytes) field.complain("the name is too long");
  return {field.key(), script::read_option_value(field)};
}

game::Setup setup_in(const JsonField& body) {
  const game::Setup usual;
  const JsonField mode = body["mode"];
  return {.mode = mode ? std::optional(content::read_mode(mode)) : std::nullopt,
          .cars = integer_if_given(body["cars"], 1, game::most_cars),
          .players = body["players"].integer_or(usual.players, 0, game::most_cars),
          .cars_per_player =
              body["cars_per_player"].integer_or(usual.cars_per_player, 1, game::most_cars),
          .teams = integer_if_given(body["teams"], 1, game::most_cars),
          .drivers = one_or_more_names(body["driver"]),
          .chassis = one_or_more_names(body["chassis"]),
          .entries = wire::each(body["entries"].items(game::most_cars), entry_in),
          .budget = number_if_given(body["budget"], content::most_price),
          .locked = locked_in(body["locked"]),
          .armed = body["armed"].boolean_or(usual.armed),
          .damage = body["damage"].boolean_or(usual.damage),
          .laps = body["laps"].integer_or(usual.laps, 1, game::most_laps),
          .turns = integer_if_given(body["turns"], 1, game::most_turns),
          .full_physics = body["full_physics"].boolean_or(usual.full_physics),
          .options = wire::each(body["options"].members(script::most_options), option_in)};
}

request::Create create_in(const JsonField& body) {
  const JsonField seed = body["seed"];
  const JsonField spectators = body["spectators"];
  return {.map = body["map"].optional_text().value_or(""),
          .setup = setup_in(body),
          .seed = seed ? std::optional(seed.unsigned64()) : std::nullopt,
          .deadline_ms = integer_if_given(body["deadline_ms"], 0, most_wait_ms),
          .pace_ms = integer_if_given(body["pace_ms"], 0, most_wait_ms),
          .once = body["once"].optional_text(),
          .is_private = body["private"].boolean_or(false),
          .spectators = spectators ? std::optional(spectators.boolean()) : std::nullopt,
          .paused = body["paused"].boolean_or(false),
          .meta = meta_in(body["meta"])};
}

/// A null member counts as absent, but in the backend's own data.
void drop_nulls(Json& value) {
  if (value.kind == Json::Kind::object) {
    std::erase_if(value.children,
                  [](const Json& member) { return member.kind == Json::Kind::null; });
  }
  for (Json& child : value.children) {
    if (child.key != "meta") drop_nulls(child);
  }
}

std::string causes_of(const content::BadContent& bad, bool with_lines) {
  std::string causes;
  for (std::size_t i = 0; i < std::min(bad.problems().size(), most_causes); ++i) {
    const content::Problem& problem = bad.problems()[i];
    if (i > 0) causes += "; ";
    if (with_lines && problem.line > 0) causes += "line " + std::to_string(problem.line) + ": ";
    causes += problem.where.empty() ? problem.message : problem.where + ": " + problem.message;
  }
  return causes;
}

template <class Read>
auto read_strictly(Json document, Read read, const char* code, bool with_lines = false) {
  try {
    drop_nulls(document);
    std::erase_if(document.children,
                  [](const Json& member) { return member.key == "type" || member.key == "id"; });
    content::JsonReader reader(std::move(document), "");
    auto body = read(reader.root());
    reader.finish();
    return body;
  } catch (const content::BadContent& bad) {
    throw Refusal(code, causes_of(bad, with_lines));
  }
}

}  // namespace
}  // namespace setups

request::Create parse_create(std::string_view text) {
  const bool has_lines = text.find('\n') != std::string_view::npos;
  try {
    return setups::read_strictly(content::parse_json(text, "", {.depth = most_depth}),
                                 setups::create_in, "bad_setup", has_lines);
  } catch (const content::BadContent& bad) {
    throw Refusal("bad_setup", setups::causes_of(bad, has_lines));
  }
}

request::Create read_create(content::Json body) {
  request::Create create = setups::read_strictly(std::move(body), setups::create_in, "bad_setup");
  if (create.map.empty()) throw Refusal("bad_setup", "\"map\" is missing");
  return create;
}

content::Loadout read_chosen_loadout(content::Json loadout) {
  // Inside an object, so that each slip is named by its whole path in the request.
  content::Json body = content::Json::object();
  body.add("loadout", std::move(loadout));
  const auto read = [](const content::JsonField& root) {
    return content::read_loadout(root["loadout"]);
  };
  return setups::read_strictly(std::move(body), read, "bad_request");
}

}  // namespace wreckon::protocol
