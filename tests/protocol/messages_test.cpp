#include "wreckon/protocol/messages.hpp"

#include <nlohmann/json.hpp>
#include <random>
#include <sstream>

#include "json_writer.hpp"
#include "support/catch.hpp"
#include "support/scene.hpp"
#include "wreckon/protocol/recorder.hpp"

namespace wreckon::protocol {
namespace {

using nlohmann::json;

template <class T>
std::string json_of(const T& value) {
  JsonWriter out(0);
  out.value(value);
  return std::move(out).finish();
}

constexpr std::string_view ring_road = R"({"format": 1, "meta": {"sky": "dusk\n"},
  "bounds": [-50, -50, 150, 150],
  "paths": {"main": {"loop": true, "width": 10, "walls": true,
    "waypoints": [[50, 0], [100, 0], {"x": 100, "y": 100, "meta": {"n": 1}}, [0, 100], [0, 0]]}},
  "obstacles": [{"rectangle": [40, 40, 60, 60], "meta": {"model": "barn"}}]})";

}  // namespace

TEST_CASE("rounded numbers are written with no needless digit") {
  CHECK(json_of(wire::Hundredths(12.0)) == "12");
  CHECK(json_of(wire::Hundredths(-0.004)) == "0");
  CHECK(json_of(wire::Hundredths(-0.05)) == "-0.05");
  CHECK(json_of(wire::Hundredths(1'000'000.104)) == "1000000.1");
  CHECK(json_of(wire::Thousandths(3.14159)) == "3.142");

  std::mt19937_64 random(1);
  std::uniform_real_distribution<double> value(-2000, 2000);
  for (int i = 0; i < 2000; ++i) {
    const wire::Thousandths number(value(random));
    REQUIRE(std::stod(json_of(number)) == static_cast<double>(number.units) / 1000);
  }
}

TEST_CASE("whole numbers are written exactly") {
  int wrong = 0;
  for (int n = -10'100; n <= 10'100; ++n) wrong += json_of(n) == std::to_string(n) ? 0 : 1;
  CHECK(wrong == 0);
  CHECK(json_of(INT64_MIN) == std::to_string(INT64_MIN));
  CHECK(json_of(UINT64_MAX) == std::to_string(UINT64_MAX));
}

TEST_CASE("a reply echoes its id and leaves out what is absent") {
  CHECK(write_message(message::Ack{3}) == R"({"type":"ack","turn":3})");
  CHECK(write_message(message::Pong{}, {R"("a")"}) == R"({"type":"pong","id":"a"})");
  CHECK(write_message(message::List{}) ==
        R"({"type":"list","maps":[],"matches":[],"quick_play":[],"modes":[]})");
}

TEST_CASE("any text stays one line of valid JSON") {
  const std::string text = "\"},\n\\ \t\x01 Zoë";
  const std::string line = write_message(message::Error{"bad", text + "\xFF"});
  CHECK(line.find('\n') == std::string::npos);
  CHECK(json::parse(line)["message"] == text + "\uFFFD");
}

TEST_CASE("a map is sent ready to draw, with its meta") {
  const std::string line = write_map(*test::atlas_from(ring_road));
  CHECK(line.find('\n') == std::string::npos);
  const json map = json::parse(line);
  CHECK(map["meta"]["sky"] == "dusk\n");
  CHECK(map["bounds"] == json{-50, -50, 150, 150});
  CHECK(map["obstacles"][0]["meta"]["model"] == "barn");
  CHECK(map["finish"] == json{{50, 5}, {50, -5}});
  CHECK(map["walls"].size() == 2);
  const json& road = map["roads"][0];
  CHECK(road["left"].size() == road["centre"].size());
  CHECK(road["markers"] == json::parse(R"([{"at": [100, 100], "meta": {"n": 1}}])"));
}

TEST_CASE("the overlay's flow field goes round what is in the way") {
  const auto atlas = test::atlas_from(
      R"({"format": 1, "bounds": [0, 0, 60, 60], "obstacles": [{"rectangle": [28, 0, 32, 50]}]})");
  const json grid = json::parse(write_overlay(*atlas, {.goal = Vec2{10.5, 10.5}}))["grid"];
  REQUIRE(grid["cell"] == 1);
  const auto at = [&](const char* field, int x, int y) {
    const int row = y - grid["origin"][1].get<int>();
    return grid[field][row * grid["columns"].get<int>() + x - grid["origin"][0].get<int>()];
  };
  CHECK(at("clearance", 20, 30) == 7.5);
  CHECK(at("flow", 10, 20) == 10);
  CHECK(at("flow", 30, 10) == -1);
  CHECK(at("flow", 50, 10) > 90);
}

TEST_CASE("the overlay's grid is bounded whatever area is asked for") {
  const Aabb area = GENERATE(around({}, 1e10), around({5, 5}), Aabb{{0, 0}, {1e6, 1}});
  const auto atlas = test::atlas_from(ring_road);
  const json grid = json::parse(write_overlay(*atlas, {.area = area, .goal = Vec2{}}))["grid"];
  CHECK(grid["clearance"].size() <= 128 * 128);
  CHECK(grid["flow"].size() ==
        grid["columns"].get<std::size_t>() * grid["rows"].get<std::size_t>());
}

TEST_CASE("a recording gives each version of the map before the turn that adopts it") {
  auto match = game::Match::create(test::atlas_from(test::empty_square), {.cars = 2}, 1);
  std::stringstream file;
  Recorder recorder(file, match);
  recorder.turn(match, match.advance({}));
  const auto wider = test::atlas_from(R"({"format": 1, "bounds": [-120, -120, 120, 120]})");
  recorder.turn(match, match.advance({.new_atlas = wider}));

  std::vector<json> messages;
  for (std::string line; std::getline(file, line);) messages.push_back(json::parse(line));
  CHECK(wire::each(messages, [](const json& each) { return each["type"].get<std::string>(); }) ==
        std::vector<std::string>{"map", "catalogue", "snapshot", "turn", "map", "turn"});
  CHECK(messages[0]["format"] == 1);
  CHECK(messages[5]["turn"] == 2);
  CHECK(messages[5]["patch"]["map"]["version"] == messages[4]["version"]);
}

}  // namespace wreckon::protocol
