// What the protocol costs: parsing an order, and encoding a turn for a match's viewers.

#include <malloc.h>

#include <cstdio>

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

/// Unarmed cars in a walled square, each in its own seat. The AI keeps them moving and colliding.
void time_turns(int cars, int turns, std::string_view map) {
  auto match = game::Match::create(
      test::atlas_from(map),
      {.cars = cars, .players = cars, .armed = false, .damage = false, .turns = turns + 1}, 1);
  match.start();
  const std::vector<protocol::Occupant> occupants(cars, {"p0123456789", "player", true});
  const std::size_t heap_before = mallinfo2().uordblks;
  protocol::Broadcaster broadcaster(match, occupants);
  const std::size_t idle_bytes = mallinfo2().uordblks - heap_before;

  std::vector<std::pair<game::Match, sim::Outcome>> history;
  double moving = 0;
  while (match.turn() <= turns) {
    const sim::Outcome outcome = match.advance({});
    moving += static_cast<double>(outcome.tracks.size());
    history.emplace_back(match, outcome);
  }
  double bytes = 0;
  const double us = test::cpu_us([&] {
    for (const auto& [after, outcome] : history) {
      const protocol::Broadcast broadcast = broadcaster.turn(after, outcome, {occupants, 30'000});
      const std::string ack = protocol::write_message(protocol::message::Ack{after.turn() - 1});
      const std::size_t line_breaks = 2;
      bytes += static_cast<double>(broadcast.seats[0].size() + ack.size() + line_breaks);
    }
  });
  std::printf(
      "%3d players, %4.1f moving: %6.2f us a turn, %6.0f bytes a client-turn, %zu bytes when "
      "idle\n",
      cars, moving / turns, us / turns, bytes / turns, idle_bytes);
}

}  // namespace

int main() {
  time_parsing("orders", R"({"type":"orders","turn":12,"move":{"steer":-0.214,"throttle":0.85},)"
                         R"("fire":[{"weapon":0,"target":"2"}]})");
  time_parsing("create", R"({"type":"create","map":"oval","mode":"race","cars":8,"players":2})");
  time_turns(8, 1000, test::empty_square);
  time_turns(80, 100, R"({"format": 1, "bounds": [-320, -320, 320, 320]})");
}
