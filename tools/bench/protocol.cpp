// What the protocol costs: parsing an order, and encoding a turn for a match's viewers.

#include <malloc.h>

#include <cstdio>
#include <random>

#include "support/cpu_time.hpp"
#include "support/scene.hpp"
#include "wreckon/protocol/broadcaster.hpp"
#include "wreckon/protocol/messages.hpp"

namespace {

using namespace wreckon;

void time_parsing(const char* name, std::string_view line) {
  constexpr int repeats = 100'000;
  protocol::RequestId id;
  const double us = test::cpu_us([&] {
    for (int i = 0; i < repeats; ++i) protocol::parse_request(line, id);
  });
  std::printf("parse %-7s %6.2f us\n", name, us / repeats);
}

/// Unarmed cars, each with its own player, that keep moving in a walled square.
void time_turns(int cars, int turns, std::string_view map) {
  auto match = game::Match::create(
      test::atlas_from(map),
      {.cars = cars, .players = cars, .armed = false, .damage = false, .turns = turns + 1}, 1);
  match.start();
  const std::vector<protocol::Occupant> occupants(cars, {"p0123456789", "player", true});
  const std::size_t heap_before = mallinfo2().uordblks;
  protocol::Broadcaster broadcaster(match, occupants);
  const std::size_t idle_bytes = mallinfo2().uordblks - heap_before;

  std::mt19937_64 random(1);
  std::uniform_real_distribution<double> control(-1, 1);
  double us = 0;
  double bytes = 0;
  for (int turn = 1; turn <= turns; ++turn) {
    game::Inputs inputs;
    for (const sim::Car& car : match.world().cars) {
      // Turning toward the middle keeps the cars off the walls, and so at speed.
      const double astray = wrap_angle(heading_of(-car.position()) - car.motion.pose.heading);
      const sim::Move move{std::clamp(astray / 2 + control(random), -1.0, 1.0),
                           car.speed() < 15 ? 1 : control(random)};
      inputs.orders.push_back({.car = car.id, .move = move});
    }
    const sim::Outcome outcome = match.advance(inputs);
    protocol::Broadcast broadcast;
    us += test::cpu_us([&] { broadcast = broadcaster.turn(match, outcome, {occupants, 30'000}); });
    us -= test::cpu_us([] {});
    const std::size_t ack = protocol::write_message(protocol::message::Ack{turn}).size();
    bytes += static_cast<double>(broadcast.seats[0].size() + ack + 2);
  }
  std::printf("%3d players   %6.2f us a turn, %6.0f bytes a client-turn, %zu bytes when idle\n",
              cars, us / turns, bytes / turns, idle_bytes);
}

}  // namespace

int main() {
  time_parsing("orders", R"({"type":"orders","turn":12,"move":{"steer":-0.214,"throttle":0.85},)"
                         R"("fire":[{"weapon":0,"target":"2"}]})");
  time_parsing("create", R"({"type":"create","map":"oval","mode":"race","cars":8,"players":2})");
  time_turns(8, 3000, test::empty_square);
  time_turns(80, 300, R"({"format": 1, "bounds": [-320, -320, 320, 320]})");
}
