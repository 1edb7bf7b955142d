#include "wreckon/protocol/broadcaster.hpp"

#include <nlohmann/json.hpp>
#include <random>
#include <set>

#include "support/catch.hpp"
#include "support/scene.hpp"

namespace wreckon::protocol {
namespace {

using nlohmann::json;

constexpr std::string_view foggy_roads = R"({"format": 1, "repeat": [300, 300],
  "paths": {"east": {"width": 14, "waypoints": [[0, 150], [300, 150]]},
            "north": {"width": 14, "waypoints": [[150, 0], [150, 300]]}},
  "wilderness": {"sight": 50,
    "gangs": [{"role": "pirate", "cars": 3}, {"role": "trader", "cars": 2, "escorts": 1}],
    "waves": {"count": 2, "rest_turns": 3}}})";

constexpr std::string_view short_circuit = R"({"format": 1, "paths": {"main": {"loop": true,
  "width": 16, "walls": true, "waypoints": [[60, 0], [120, 0], [120, 70], [0, 70], [0, 0]]}}})";

std::string_view map_for(const game::Mode& mode) {
  if (mode == game::Mode::wilderness) return foggy_roads;
  return mode == game::Mode::race ? short_circuit : test::empty_square;
}

/// A match of two squads that drive and shoot at random, with players who come and go.
struct Party {
  Party(game::Mode mode, std::uint64_t seed)
      : match(game::Match::create(
            test::atlas_from(map_for(mode)),
            {.mode = mode, .cars = 6, .players = 2, .cars_per_player = 2, .laps = 1, .turns = 30},
            seed)),
        random(seed) {}

  game::PlayerOrders random_orders(CarId car) {
    std::uniform_real_distribution<double> control(-1, 1);
    game::PlayerOrders orders{.car = car, .move = sim::Move{control(random) / 2, 0.7}};
    if (random() % 4 == 0) orders = {.car = car};
    for (const sim::ShotChance& possible : match.preview(orders).shots) {
      if (orders.fire.empty()) orders.fire.push_back(possible.shot);
    }
    if (!orders.move && match.rules().min_speed == 0) {
      orders.via = {match.world().find(car)->position() + Vec2{20, 5}};
    }
    return orders;
  }

  Broadcast next() {
    if (match.phase() == game::Phase::waiting) {
      match.start();
    } else if (random() % 5 == 0) {
      occupants[random() % 2] = random() % 2 == 0 ? Occupant{} : Occupant{"p3", "Zoë \"Z\"", true};
    } else {
      game::Inputs inputs;
      for (const CarId car : {1, 2, 3}) {
        if (match.takes_orders(car)) inputs.orders.push_back(random_orders(car));
      }
      return broadcaster.turn(match, match.advance(inputs), {occupants});
    }
    return broadcaster.update(match, {occupants});
  }

  /// From a broadcaster that knows nothing of the past.
  json fresh_state(Viewer viewer) const {
    return json::parse(Broadcaster(match, occupants).snapshot(viewer, {}))["state"];
  }

  game::Match match;
  std::mt19937_64 random;
  std::vector<Occupant> occupants{{"p1", "ann", true}, {"p2", "bob", true}};
  Broadcaster broadcaster{match, occupants};
};

void check_tracks_lead_from_state_to_state(const json& before, const json& turn,
                                           const json& after) {
  const json starts = turn.value("starts", json::object());
  for (const auto& [id, car] : after["cars"].items()) {
    std::array<double, 3> pose{};
    if (starts.contains(id)) {
      pose = starts[id];
    } else {
      const json& was = before["cars"].at(id);
      pose = {was["x"], was["y"], was["heading"]};
    }
    const auto track = turn["tracks"].value(id, std::vector<int>(30));
    REQUIRE(track.size() == 30);
    for (std::size_t i = 0; i < 30; ++i) pose[i % 3] += track[i] / (i % 3 == 2 ? 1000.0 : 100.0);
    REQUIRE(distance(Vec2{pose[0], pose[1]}, Vec2{car["x"], car["y"]}) < 1e-6);
    REQUIRE(std::abs(wrap_angle(pose[2] - car["heading"].get<double>())) < 0.0015);
  }
}

/// Every car that a message names, wherever it does. A null in a patch only takes one away.
void collect_cars_named(const json& value, const std::string& key, std::set<std::string>& named) {
  const std::set<std::string> naming{"car",     "other",  "owner",  "target", "cars",
                                     "winners", "places", "tracks", "starts", "trails"};
  if (value.is_string() && naming.contains(key)) named.insert(value.get<std::string>());
  if (!value.is_structured()) return;
  for (const auto& [inner_key, inner] : value.items()) {
    if (value.is_object() && naming.contains(key) && !inner.is_null()) named.insert(inner_key);
    collect_cars_named(inner, value.is_object() ? inner_key : key, named);
  }
}

/// By the rule itself, and not through sim::Sight.
bool seat_sees(const game::Match& match, std::size_t seat, CarId id) {
  const sim::Car* car = match.world().find(id);
  return car != nullptr && std::ranges::any_of(match.seats()[seat].cars, [&](CarId eye) {
           const Vec2 from = match.world().find(eye)->position();
           return distance(from, car->position()) <= *match.rules().sight_m;
         });
}

}  // namespace

TEST_CASE("a snapshot and its patches equal a fresh snapshot, for every viewer at every moment") {
  using enum game::Mode::BuiltIn;
  const game::Mode mode = GENERATE(race, arena, wilderness, trails);
  const std::uint64_t seed = GENERATE(1, 2);
  CAPTURE(name_of(mode), seed);
  Party party(mode, seed);
  std::map<Viewer, json> states;
  for (const Viewer viewer : {spectator, Viewer(0), Viewer(1)}) {
    states[viewer] = party.fresh_state(viewer);
  }
  while (party.match.phase() != game::Phase::finished) {
    const Broadcast broadcast = party.next();
    for (auto& [viewer, state] : states) {
      const json before = state;
      const json push = broadcast.to(viewer) ? json::parse(broadcast.to(viewer).text())
                                             : json{{"patch", json::object()}};
      state.merge_patch(push["patch"]);
      REQUIRE(state == party.fresh_state(viewer));
      REQUIRE(state == json::parse(party.broadcaster.snapshot(viewer, {}))["state"]);
      if (push.contains("tracks")) check_tracks_lead_from_state_to_state(before, push, state);
    }
  }
  CHECK(states[spectator].contains("result"));
}

TEST_CASE("no message tells a player in fog of an unseen car") {
  int unseen_cars = 0;
  int strangers_seen = 0;
  for (std::uint64_t seed = 1; seed <= 6; ++seed) {
    Party party(game::Mode::wilderness, seed);
    while (party.match.phase() != game::Phase::finished) {
      const Broadcast broadcast = party.next();
      for (const std::size_t seat : {0, 1}) {
        std::set<std::string> named;
        collect_cars_named(json::parse(party.broadcaster.snapshot(seat, {})), "", named);
        if (broadcast.to(seat))
          collect_cars_named(json::parse(broadcast.to(seat).text()), "", named);
        for (const sim::Car& car : party.match.world().cars) {
          const bool seen = seat_sees(party.match, seat, car.id);
          CAPTURE(seed, seat, party.match.turn(), car.id);
          REQUIRE(named.erase(std::to_string(car.id)) == (seen ? 1U : 0U));
          unseen_cars += seen ? 0 : 1;
          strangers_seen += seen && car.id > 4 ? 1 : 0;
        }
        REQUIRE(named.empty());
      }
    }
  }
  CHECK(unseen_cars > 100);
  CHECK(strangers_seen > 10);
}

TEST_CASE("without fog, seats and spectators share one encoding of the turn") {
  Party party(game::Mode::arena, 1);
  party.match.start();
  const Broadcast broadcast = party.broadcaster.turn(party.match, party.match.advance({}));
  CHECK(broadcast.seats[0].head == broadcast.spectators.head);
  CHECK(broadcast.seats[1].head == broadcast.spectators.head);
}

TEST_CASE("an update that changes nothing is sent to nobody") {
  Party party(game::Mode::arena, 1);
  const Broadcast broadcast = party.broadcaster.update(party.match, {party.occupants});
  CHECK_FALSE(broadcast.spectators);
  CHECK_FALSE(broadcast.seats[0]);
}

TEST_CASE("orders, ammunition and the seed are kept from those who may not know them") {
  const Party party(game::Mode::arena, 77);
  const std::vector<game::PlayerOrders> accepted{{.car = 1, .move = sim::Move{0.1, 1}},
                                                 {.car = 3, .via = {{5, 6}}}};
  const auto snapshot = [&](Viewer viewer) {
    return party.broadcaster.snapshot(viewer, {.orders = accepted});
  };
  CHECK(json::parse(snapshot(0))["orders"] ==
        json::parse(R"([{"car": "1", "move": {"steer": 0.1, "throttle": 1}, "fire": []}])"));
  CHECK(json::parse(snapshot(1))["orders"] ==
        json::parse(R"([{"car": "3", "via": [[5, 6]], "fire": []}])"));
  CHECK(json::parse(snapshot(spectator))["orders"].empty());
  CHECK_FALSE(json::parse(snapshot(1))["state"]["you"]["weapons"].contains("1"));
  CHECK(snapshot(spectator).find("ammo") == std::string::npos);
  CHECK(snapshot(0).find("seed") == std::string::npos);
  const Broadcaster open(party.match, {}, true);
  CHECK(json::parse(open.snapshot(0, {}))["state"]["rules"]["seed"] == 77);
}

TEST_CASE("a trail's patch holds only its new points") {
  auto match = game::Match::create(test::atlas_from(test::empty_square),
                                   {.mode = game::Mode::trails, .cars = 2}, 1);
  Broadcaster broadcaster(match, {});
  std::size_t points_sent =
      json::parse(broadcaster.snapshot(spectator, {}))["state"]["trails"]["1"].size();
  for (int turn = 0; turn < 6; ++turn) {
    const json push = json::parse(broadcaster.turn(match, match.advance({})).spectators.text());
    points_sent += push["patch"]["trails"]["1"].size();
  }
  CHECK(points_sent == match.world().trails[0].points.size());
}

}  // namespace wreckon::protocol
