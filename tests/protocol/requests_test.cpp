#include "wreckon/protocol/requests.hpp"

#include <nlohmann/json.hpp>
#include <random>

#include "support/catch.hpp"
#include "wreckon/core/codec.hpp"
#include "wreckon/core/refusal.hpp"
#include "wreckon/protocol/messages.hpp"

namespace wreckon::protocol {
namespace {

template <class Body>
Body parsed(std::string_view line) {
  RequestId id;
  return std::get<Body>(parse_request(line, id));
}

/// "code: message"
std::string refusal_of(std::string_view line) {
  RequestId id;
  try {
    parse_request(line, id);
  } catch (const Refusal& refusal) {
    return std::string(refusal.code()) + ": " + refusal.what();
  }
  return "accepted";
}

std::string orders_with(const std::string& members) {
  return R"({"type":"orders","turn":1,)" + members + "}";
}

}  // namespace

TEST_CASE("orders carry a move and shots") {
  const auto [turn, orders] = parsed<request::Orders>(
      R"({"type":"orders","turn":7,"car":"3","move":{"steer":-0.25,"throttle":1},)"
      R"("fire":[{"weapon":0,"target":"2"},{"weapon":1}]})");
  CHECK(turn == 7);
  CHECK(orders.car == 3);
  CHECK(orders.move == sim::Move{-0.25, 1});
  REQUIRE(orders.fire.size() == 2);
  CHECK(orders.fire[0].target == 2U);
  CHECK(orders.fire[1].weapon == 1);
  CHECK_FALSE(orders.fire[1].target);
}

TEST_CASE("orders may give via points in place of a move") {
  const auto orders = parsed<request::Orders>(orders_with(R"("via":[[1,2],[-3.5,4e6]])")).orders;
  CHECK(orders.car == 0);
  CHECK_FALSE(orders.move);
  CHECK(orders.via == std::vector<Vec2>{{1, 2}, {-3.5, 4e6}});
}

TEST_CASE("a request reads the same however a client's JSON library writes it") {
  const auto line = GENERATE(
      as<std::string>(), R"({"type":"orders","turn":3,"move":{"throttle":1}})",
      R"( { "move" : { "throttle" : 1.0e0 , "steer" : -0 } , "turn" : 3.0 , "type" : "orders" } )",
      R"({"type":"orders","turn":3,"car":null,"move":{"throttle":1},"via":null,"fire":[]})",
      "\xEF\xBB\xBF{\"type\":\"\\u006frders\",\"turn\":3,\"move\":{\"throttle\":1}}\r");
  const auto [turn, orders] = parsed<request::Orders>(line);
  CHECK(turn == 3);
  CHECK(orders.move == sim::Move{0, 1});
}

TEST_CASE("create holds a whole setup") {
  const auto create = parsed<request::Create>(
      R"({"type":"create","id":{"a":1},"map":"oval","mode":"race","cars":6,"players":2,"teams":2,)"
      R"("cars_per_player":2,"driver":["ace","rookie"],"chassis":"light","armed":false,"laps":5,)"
      R"("damage":false,"turns":90,"full_physics":true,"seed":18446744073709551615,"once":"k",)"
      R"("entries":[{"team":"red","weapons":[{"weapon":"oil","mount":"rear"}]}],)"
      R"("deadline_ms":0,"pace_ms":null,"private":true,"spectators":false})");
  const game::Setup expected{
      .mode = game::Mode::race,
      .cars = 6,
      .players = 2,
      .cars_per_player = 2,
      .teams = 2,
      .drivers = {"ace", "rookie"},
      .chassis = {"light"},
      .entries = {{.loadout = {.weapons = {{{"oil", content::Mount::rear}}}}, .team = "red"}},
      .armed = false,
      .damage = false,
      .laps = 5,
      .turns = 90,
      .full_physics = true};
  CHECK(encode(create.setup) == encode(expected));
  CHECK(create.map == "oval");
  CHECK(create.seed == UINT64_MAX);
  CHECK(create.deadline_ms == 0);
  CHECK_FALSE(create.pace_ms);
  CHECK(create.once == "k");
  CHECK(create.is_private);
  CHECK(create.spectators == false);
}

TEST_CASE("a setup file may have comments, and needs no type or map") {
  CHECK(parse_create("\xEF\xBB\xBF// a duel\r\n{\"cars\": 2}\r\n").setup.cars == 2);
  CHECK_THROWS_WITH(parse_create("{\n\"lpas\": 2}"),
                    Catch::Matchers::StartsWith("line 2: ") &&
                        Catch::Matchers::EndsWith("(did you mean \"laps\"?)"));
}

TEST_CASE("the id is known even when the request is refused") {
  const auto json = GENERATE(as<std::string>(), "7", "-1.5", R"("a\"b")", R"({"n":[1]})");
  RequestId id;
  CHECK_THROWS_AS(parse_request(R"({"type":"orders","id":)" + json + "}", id), Refusal);
  CHECK(id.json == json);
  parse_request(R"({"type":"ping"})", id);
  CHECK(id.json.empty());
}

TEST_CASE("a damaged request is read or refused, and its reply is JSON") {
  const std::string whole = GENERATE(
      orders_with(R"("id":"é","move":{"steer":0.25},"fire":[{"weapon":0,"target":"2"}])"),
      std::string(R"({"type":"create","id":[1],"map":"a","seed":12,"entries":[{"team":"é"}]})"));
  std::mt19937_64 random(1);
  int refused = 0;
  for (int i = 0; i < 3000; ++i) {
    std::string line = whole;
    const std::string piece = whole.substr(random() % whole.size(), random() % 8);
    line.replace(random() % line.size(), random() % 4, piece);
    RequestId id;
    Message reply = message::Pong{};
    try {
      parse_request(line, id);
    } catch (const Refusal& refusal) {
      reply = message::Error{refusal.code(), refusal.what()};
      ++refused;
    }
    CAPTURE(line);
    REQUIRE(nlohmann::json::accept(write_message(reply, id)));
  }
  CHECK(refused > 1000);
  CHECK(refused < 3000);
}

TEST_CASE("a refusal names its cause") {
  const auto [line, expected] = GENERATE(table<std::string, std::string>({
      {"", "bad_json"},
      {R"({"type":"ping")", "bad_json"},
      {R"({"type":"ping"}{"type":"ping"})", "bad_json"},
      {std::string(R"({"type":"ping"})") + '\0' + "x", "bad_json"},
      {"{\"type\":\"hello\",\"name\":\"\xC3\"}", "bad_json"},
      {R"({"type":"hello","name":"\ud800"})", "bad_json"},
      {orders_with(R"("move":{"steer":NaN})"), "bad_json"},
      {orders_with(R"("move":{"steer":1e999})"), "bad_json"},
      {R"({"a":)" + std::string(30'000, '[') + std::string(30'000, ']') + "}", "bad_json: nested"},
      {"[]", "bad_request: a request must be a JSON object"},
      {"{}", "bad_request: \"type\" is missing"},
      {R"({"type":7})", "bad_request: type: must be a string"},
      {R"({"type":"pnig"})", R"(unknown_type: unknown request "pnig" (did you mean "ping"?))"},
      {R"({"type":"ping","id":")" + std::string(300, 'x') + "\"}", "bad_request: id: is over 256"},
      {R"({"type":"hello","protocol":2})", "bad_protocol: protocol: this server speaks 1"},
      {R"({"type":"hello","name":"a\nb"})", "bad_request: name: must be 1 to 64 characters"},
      {R"({"type":"list","limit":0})", "bad_request: limit: must be a whole number from 1 to"},
      {R"({"type":"orders","turn":1.5})", "bad_request: turn: must be a whole number"},
      {R"({"type":"orders","turn":true})", "bad_request: turn: must be a whole number"},
      {R"({"type":"orders","turn":4294967297})", "bad_request: turn: must be a whole number"},
      {orders_with(R"("move":{"steer":1.01})"), "bad_order: move.steer: must be a number from -1"},
      {orders_with(R"("move":{"steer":"1"})"), "bad_order: move.steer: must be a number"},
      {orders_with(R"("move":{"thottle":1})"), R"(bad_order: move: unknown key "thottle" (did)"},
      {orders_with(R"("steer":1)"), R"(bad_order: unknown key "steer")"},
      {orders_with(R"("turn":2)"), R"(bad_order: "turn" is given twice)"},
      {orders_with(R"("move":{},"via":[[0,0]])"), R"(bad_order: give "move" or "via")"},
      {orders_with(R"("via":[[0,0],[1]])"), "bad_order: via[1]: must be [x, y]"},
      {orders_with(R"("via":[[0,1e300]])"), "bad_order: via[0][1]: must be a number"},
      {orders_with(R"("car":"0")"), "bad_order: car: must be a car's id"},
      {orders_with(R"("car":"4294967297")"), "bad_order: car: must be a car's id"},
      {orders_with(R"("fire":[{"weapon":-1}])"), "bad_order: fire[0].weapon: must be a whole"},
      {orders_with(R"("fire":[{"weapon":0,"target":2}])"), "bad_order: fire[0].target: must be"},
      {R"({"type":"create"})", "bad_setup: \"map\" is missing"},
      {R"({"type":"create","map":"a","cars":0})", "bad_setup: cars: "},
      {R"({"type":"create","map":"a","mode":"../race"})", "bad_setup: mode: "},
      {R"({"type":"join","match":"a","loadout":{"chasis":"light"}})", "bad_request: loadout"},
  }));
  CHECK_THAT(refusal_of(line), Catch::Matchers::StartsWith(expected));
}

}  // namespace wreckon::protocol
