#include "wreckon/protocol/requests.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/mp11/algorithm.hpp>
#include <charconv>
#include <climits>
#include <ranges>

#include "field.hpp"
#include "setup_reader.hpp"
#include "wire.hpp"
#include "wreckon/content/json_reader.hpp"
#include "wreckon/core/refusal.hpp"
#include "wreckon/core/text.hpp"

namespace wreckon::protocol {
namespace reading {
namespace {

constexpr double most_coordinate_m = 1e10;
constexpr std::size_t most_weapons = 32;

CarId car_id(const Field& field) {
  const std::string_view text = field.view();
  CarId id = 0;
  std::from_chars(text.data(), text.data() + text.size(), id);
  if (id == 0 || std::to_string(id) != text) field.refuse("must be a car's id, such as \"2\"");
  return id;
}

std::vector<double> coordinates(const Field& field, std::size_t count, std::string_view form) {
  auto numbers =
      field.list(count, [](const Field& item) { return item.number(most_coordinate_m); });
  if (numbers.size() != count) field.refuse(fmt::format("must be {}", form));
  return numbers;
}

Vec2 position(const Field& field) {
  const std::vector<double> xy = coordinates(field, 2, "[x, y]");
  return {xy[0], xy[1]};
}

Aabb rectangle(const Field& field) {
  const std::vector<double> corners = coordinates(field, 4, "[x0, y0, x1, y1]");
  return merge(around({corners[0], corners[1]}), around({corners[2], corners[3]}));
}

std::string player_name(const Field& field) { return field.line(most_name_characters); }

/// The position of the field's string among `names`.
std::size_t choice(const Field& field, std::string_view what,
                   const std::vector<std::string>& names) {
  const auto found = std::ranges::find(names, field.view());
  if (found == names.end()) field.refuse(content::unknown_name(what, field.view(), names));
  return found - names.begin();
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

game::Wait wait(const Field& field) {
  return static_cast<game::Wait>(choice(field, "cause", names_of<game::Wait>()));
}

game::PlayerOrders player_orders(const Field& body) {
  game::PlayerOrders orders{.car = body.if_given("car", car_id).value_or(0),
                            .move = body.if_given("move", move)};
  if (const auto via = body.find("via")) orders.via = via->list(game::most_via_points, position);
  orders.append = body.if_given("append", &Field::flag).value_or(false);
  if (const auto causes = body.find("wait")) orders.wait = causes->list(count_of<game::Wait>, wait);
  if (const auto fire = body.find("fire")) orders.fire = fire->list(most_weapons, shot);
  if (orders.move && !orders.via.empty()) body.refuse(R"(give "move" or "via", not both)");
  return orders;
}

request::Hello hello(const Field& body) {
  const auto asked = body.find("protocol");
  if (asked && asked->whole(0, UINT64_MAX) != protocol_version) {
    asked->refused_as("bad_protocol")
        .refuse(fmt::format("this server speaks {}", protocol_version));
  }
  request::Hello hello{body.if_given("name", player_name), body.if_given("token", &Field::text),
                       body.if_given("key", &Field::text)};
  if (const auto field = body.find("pushes")) {
    // A client may ask for pushes that only a later server has.
    constexpr std::size_t most_pushes = 16;
    const std::vector<std::string> pushes = field->list(most_pushes, &Field::text);
    hello.wants_chat = std::ranges::count(pushes, "chat") > 0;
    hello.wants_awaited = std::ranges::count(pushes, "awaited") > 0;
  }
  return hello;
}

request::Create create(const Field& body) { return read_create(body.tree()); }

content::Loadout loadout(const Field& field) { return read_chosen_loadout(field.tree()); }

request::Join join(const Field& body) {
  body.allow_only({"type", "id", "match", "invite", "loadout", "name", "team"});
  return {body["match"].text(), body.if_given("invite", &Field::text),
          body.if_given("loadout", loadout), body.if_given("name", player_name),
          body.if_given("team", &Field::text)};
}

request::QuickPlay quick_play(const Field& body) {
  body.allow_only({"type", "id", "setup", "loadout", "name"});
  return {body["setup"].text(), body.if_given("loadout", loadout),
          body.if_given("name", player_name)};
}

request::Chat chat(const Field& body) {
  // A slip in "to" must not tell everyone what was meant for the team.
  body.allow_only({"type", "id", "text", "to"});
  const auto to = body.find("to");
  return {body["text"].line(most_chat_characters),
          to && choice(*to, "audience", {"all", "team"}) == 1};
}

request::Page page_in(const Field& body) {
  request::Page page{.after = body.if_given("after", &Field::text).value_or("")};
  if (const auto limit = body.find("limit")) page.limit = limit->whole(1, most_per_page);
  return page;
}

request::List list(const Field& body) {
  return {page_in(body), body.if_given("match", &Field::text),
          body.if_given("invite", &Field::text)};
}

request::Matches matches(const Field& body) { return {page_in(body)}; }

request::Watch watch(const Field& body) {
  return {body["match"].text(), body.if_given("invite", &Field::text)};
}

request::Map map(const Field& body) { return {body.if_given("name", &Field::text)}; }

request::Orders orders(const Field& body) {
  const auto turn = static_cast<int>(body["turn"].whole(0, INT_MAX));
  const Field given = body.refused_as("bad_order");
  given.allow_only({"type", "id", "turn", "car", "move", "via", "append", "wait", "fire"});
  return {turn, player_orders(given)};
}

request::Preview preview(const Field& body) {
  const Field given = body.refused_as("bad_order");
  given.allow_only({"type", "id", "turn", "car", "move", "moves", "via", "append", "wait", "fire"});
  request::Preview preview{player_orders(given)};
  if (const auto moves = given.find("moves")) {
    const game::PlayerOrders& orders = preview.orders;
    if (orders.move || !orders.via.empty() || orders.append || orders.wait) {
      given.refuse(R"(give "moves" without "move" or a route)");
    }
    preview.moves = moves->list(most_previewed_moves, move);
    if (preview.moves.empty()) moves->refuse("must have at least one move");
  }
  return preview;
}

request::Overlay overlay(const Field& body) {
  return {body.if_given("name", &Field::text), body.if_given("area", rectangle),
          body.if_given("goal", position), body.if_given("drivers", &Field::flag)};
}

template <class Plain>
Plain plain(const Field& /*body*/) {
  return {};
}

struct Kind {
  std::string_view type;
  Request (*read)(const Field&);
  std::size_t alternative;  ///< of Request
};

template <auto Read>
constexpr Kind kind(std::string_view type) {
  using Result = std::invoke_result_t<decltype(Read), const Field&>;
  return {type, [](const Field& body) { return Request(Read(body)); },
          boost::mp11::mp_find<Request, Result>::value};
}

constexpr std::array kinds{
    kind<orders>("orders"),
    kind<preview>("preview"),
    kind<hello>("hello"),
    kind<list>("list"),
    kind<create>("create"),
    kind<join>("join"),
    kind<watch>("watch"),
    kind<plain<request::Sync>>("sync"),
    kind<plain<request::Start>>("start"),
    kind<map>("map"),
    kind<plain<request::Catalogue>>("catalogue"),
    kind<overlay>("overlay"),
    kind<plain<request::Ping>>("ping"),
    kind<plain<request::Leave>>("leave"),
    kind<quick_play>("quick_play"),
    kind<chat>("chat"),
    kind<plain<request::Resign>>("resign"),
    kind<plain<request::Rematch>>("rematch"),
    kind<plain<request::StepOut>>("step_out"),
    kind<matches>("matches"),
    kind<plain<request::Missed>>("missed"),
    kind<plain<request::Pause>>("pause"),
    kind<plain<request::Resume>>("resume"),
    kind<plain<request::Step>>("step"),
};

static_assert(std::ranges::all_of(std::views::iota(std::size_t{0}, std::variant_size_v<Request>),
                                  [](std::size_t alternative) {
                                    return std::ranges::count(kinds, alternative,
                                                              &Kind::alternative) == 1;
                                  }),
              "each kind of request needs one row");

Request request_in(const Field& body) {
  const Field type = body["type"];
  const auto* found = std::ranges::find(kinds, type.view(), &Kind::type);
  if (found != kinds.end()) return found->read(body);
  const auto types = wire::each(kinds, [](const Kind& each) { return std::string(each.type); });
  throw Refusal("unknown_type", content::unknown_name("request", type.view(), types));
}

/// The result lasts until this thread's next call.
Field parse_object(std::string_view text) {
  text = without_byte_order_mark(text);

  thread_local simdjson::dom::parser parser;
  if (parser.max_depth() != most_depth && parser.allocate(0, most_depth) != simdjson::SUCCESS) {
    throw std::bad_alloc();
  }
  if (text.empty()) throw Refusal("bad_json", "not JSON: the request is empty");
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
    if (json.size() > most_id_bytes) {
      given->refuse(fmt::format("is over {} bytes long", most_id_bytes));
    }
    id.json = std::move(json);
  }
  return reading::request_in(body);
}

}  // namespace wreckon::protocol
