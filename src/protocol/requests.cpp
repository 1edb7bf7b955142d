#include "wreckon/protocol/requests.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "field.hpp"
#include "wreckon/core/refusal.hpp"

namespace wreckon::protocol {
namespace reading {
namespace {

constexpr double most_coordinate_m = 1e10;
constexpr std::size_t most_weapons = 32;

int whole_within(const Field& field, int least, int most) {
  return static_cast<int>(field.whole(least, most));
}
auto within(int least, int most) {
  return [=](const Field& field) { return whole_within(field, least, most); };
}

CarId car_id(const Field& field) {
  const std::string_view text = field.view();
  CarId id = 0;
  std::from_chars(text.data(), text.data() + text.size(), id);
  if (id == 0 || std::to_string(id) != text) field.refuse("must be a car's id, such as \"2\"");
  return id;
}

Vec2 position(const Field& field) {
  const auto xy = field.list(2, [](const Field& item) { return item.number(most_coordinate_m); });
  if (xy.size() != 2) field.refuse("must be [x, y]");
  return {xy[0], xy[1]};
}

std::string player_name(const Field& field) {
  std::string name = field.text();
  const auto is_control = [](unsigned char c) { return std::iscntrl(c) != 0; };
  if (name.empty() || name.size() > most_name_bytes || std::ranges::any_of(name, is_control)) {
    field.refuse(fmt::format("must be 1 to {} bytes, with no control characters", most_name_bytes));
  }
  return name;
}

sim::Move move(const Field& field) {
  field.allow_only({"steer", "throttle"});
  const auto control = [](const Field& value) { return value.number(1); };
  return {field.if_given("steer", control).value_or(0),
          field.if_given("throttle", control).value_or(0)};
}

sim::Shot shot(const Field& field) {
  field.allow_only({"weapon", "target", "chance"});  // so a previewed shot can be sent as it came
  return {field["weapon"].whole(0, most_weapons - 1), field.if_given("target", car_id)};
}

game::PlayerOrders player_orders(const Field& body) {
  body.allow_only({"type", "id", "turn", "car", "move", "via", "fire"});
  game::PlayerOrders orders{.car = body.if_given("car", car_id).value_or(0),
                            .move = body.if_given("move", move)};
  if (const auto via = body.find("via")) orders.via = via->list(game::most_via_points, position);
  if (const auto fire = body.find("fire")) orders.fire = fire->list(most_weapons, shot);
  if (orders.move && !orders.via.empty()) body.refuse(R"(give "move" or "via", not both)");
  return orders;
}

content::Mounting mounting(const Field& field) {
  field.allow_only({"weapon", "mount"});
  return {field["weapon"].text(),
          field.if_given("mount", &Field::one_of<content::Side>).value_or(content::Side::front)};
}

content::Loadout loadout_members(const Field& field) {
  return {field.if_given("chassis", &Field::text), field.if_given("tyres", &Field::text),
          field.if_given("weapons", [](const Field& f) { return f.list(most_weapons, mounting); })};
}

content::Loadout loadout(const Field& given) {
  const Field field = given.refused_as("bad_loadout");
  field.allow_only({"chassis", "tyres", "weapons"});
  return loadout_members(field);
}

content::Entry entry(const Field& field) {
  field.allow_only({"chassis", "tyres", "weapons", "driver", "team"});
  return {loadout_members(field), field.if_given("driver", &Field::text),
          field.if_given("team", &Field::text)};
}

std::vector<std::string> one_or_more_names(const Field& body, std::string_view key) {
  const std::optional<Field> field = body.find(key);
  if (!field) return {};
  return field->is_list() ? field->list(game::most_cars, &Field::text) : std::vector{field->text()};
}

game::Setup setup(const Field& body) {
  game::Setup setup{.mode = body.if_given("mode", &Field::one_of<game::Mode>),
                    .cars = body.if_given("cars", within(1, game::most_cars)),
                    .teams = body.if_given("teams", within(1, game::most_cars)),
                    .drivers = one_or_more_names(body, "driver"),
                    .chassis = one_or_more_names(body, "chassis"),
                    .turns = body.if_given("turns", within(1, game::most_turns))};
  const auto set = [&](auto& value, std::string_view key, auto read) {
    value = body.if_given(key, read).value_or(value);
  };
  set(setup.players, "players", within(0, game::most_cars));
  set(setup.cars_per_player, "cars_per_player", within(1, game::most_cars));
  set(setup.entries, "entries", [](const Field& f) { return f.list(game::most_cars, entry); });
  set(setup.armed, "armed", &Field::flag);
  set(setup.damage, "damage", &Field::flag);
  set(setup.laps, "laps", within(1, game::most_laps));
  set(setup.full_physics, "full_physics", &Field::flag);
  return setup;
}

request::Create create_on(std::string map, const Field& body) {
  body.allow_only({"type",
                   "id",
                   "map",
                   "mode",
                   "cars",
                   "players",
                   "cars_per_player",
                   "teams",
                   "driver",
                   "chassis",
                   "entries",
                   "armed",
                   "damage",
                   "laps",
                   "turns",
                   "full_physics",
                   "seed",
                   "deadline_ms",
                   "pace_ms",
                   "once",
                   "private",
                   "spectators"});
  return {.map = std::move(map),
          .setup = setup(body),
          .seed = body.if_given("seed", [](const Field& f) { return f.whole(0, UINT64_MAX); }),
          .deadline_ms = body.if_given("deadline_ms", within(0, most_wait_ms)),
          .pace_ms = body.if_given("pace_ms", within(0, most_wait_ms)),
          .once = body.if_given("once", &Field::text),
          .is_private = body.if_given("private", &Field::flag).value_or(false),
          .spectators = body.if_given("spectators", &Field::flag)};
}

Request create(const Field& body) {
  return create_on(body["map"].text(), body.refused_as("bad_setup"));
}

Request hello(const Field& body) {
  const auto asked = body.find("protocol");
  if (asked && asked->whole(0, UINT64_MAX) != protocol_version) {
    asked->refused_as("bad_protocol")
        .refuse(fmt::format("this server speaks {}", protocol_version));
  }
  return request::Hello{body.if_given("name", player_name), body.if_given("token", &Field::text),
                        body.if_given("key", &Field::text)};
}

Request list(const Field& body) {
  request::List page{.after = body.if_given("after", &Field::text).value_or("")};
  if (const auto limit = body.find("limit")) page.limit = limit->whole(1, most_per_page);
  return page;
}

Request join(const Field& body) {
  body.allow_only({"type", "id", "match", "invite", "loadout"});
  return request::Join{body["match"].text(), body.if_given("invite", &Field::text),
                       body.if_given("loadout", loadout)};
}

Request watch(const Field& body) {
  return request::Watch{body["match"].text(), body.if_given("invite", &Field::text)};
}

Request map(const Field& body) { return request::Map{body.if_given("name", &Field::text)}; }

Request orders(const Field& body) {
  return request::Orders{whole_within(body["turn"], 0, INT_MAX),
                         player_orders(body.refused_as("bad_order"))};
}

Request preview(const Field& body) {
  return request::Preview{player_orders(body.refused_as("bad_order"))};
}

Request overlay(const Field& body) {
  return request::Overlay{body.if_given("name", &Field::text), body.if_given("goal", position),
                          body.if_given("drivers", &Field::flag)};
}

template <class Plain>
Request plain(const Field& /*body*/) {
  return Plain{};
}

struct Kind {
  std::string_view type;
  Request (*read)(const Field&);
};

constexpr std::array<Kind, std::variant_size_v<Request>> kinds{{
    {"orders", orders},
    {"preview", preview},
    {"hello", hello},
    {"list", list},
    {"create", create},
    {"join", join},
    {"watch", watch},
    {"sync", plain<request::Sync>},
    {"start", plain<request::Start>},
    {"map", map},
    {"catalogue", plain<request::Catalogue>},
    {"overlay", overlay},
    {"ping", plain<request::Ping>},
    {"leave", plain<request::Leave>},
}};

Request request_in(const Field& body) {
  const Field type = body["type"];
  const auto* kind = std::ranges::find(kinds, type.view(), &Kind::type);
  if (kind != kinds.end()) return kind->read(body);
  std::array<std::string_view, kinds.size()> types;
  std::ranges::transform(kinds, types.begin(), &Kind::type);
  throw Refusal("unknown_type", fmt::format("there is no request \"{}\" (the requests are: {})",
                                            type.view(), fmt::join(types, ", ")));
}

/// The result lasts until this thread's next call.
Field parse_object(std::string_view text) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());

  thread_local simdjson::dom::parser parser;
  if (parser.max_depth() != most_depth && parser.allocate(0, most_depth) != simdjson::SUCCESS) {
    throw std::bad_alloc();
  }
  simdjson::dom::element root;
  const simdjson::error_code error = parser.parse(text.data(), text.size()).get(root);
  if (error == simdjson::DEPTH_ERROR) {
    throw Refusal("bad_json", fmt::format("nested {} deep or more", most_depth));
  }
  if (error != simdjson::SUCCESS) {
    throw Refusal("bad_json", fmt::format("not JSON: {}", simdjson::error_message(error)));
  }
  if (!root.is_object()) throw Refusal("bad_request", "a request must be a JSON object");
  return {root, "bad_request"};
}

}  // namespace
}  // namespace reading

Request parse_request(std::string_view line, RequestId& id) {
  id.json.clear();
  const Field body = reading::parse_object(line);
  if (const auto given = body.find("id")) {
    std::string json = given->json();
    if (json.size() > most_text_bytes) {
      given->refuse(fmt::format("is over {} bytes long", most_text_bytes));
    }
    id.json = std::move(json);
  }
  return reading::request_in(body);
}

request::Create parse_create(std::string_view text) {
  const Field body = reading::parse_object(text).refused_as("bad_setup");
  return reading::create_on(body.if_given("map", &Field::text).value_or(""), body);
}

}  // namespace wreckon::protocol
