#include "fairness/turn_queue.hpp"

#include <algorithm>

#include "support/catch.hpp"

namespace wreckon::server {

TEST_CASE("a cheap match goes ahead of costly ones, and requests are read between turns") {
  net::Loop loop;
  TurnQueue queue(loop);
  std::string played;
  const auto match = [&](char name, std::chrono::seconds served) {
    const auto play = [&, name] {
      played += name;
      loop.post([&] {
        played += ' ';
        if (std::ranges::count(played, ' ') == 3) loop.stop();
      });
    };
    auto ticket = std::make_shared<TurnQueue::Ticket>(TurnQueue::Ticket{play, served});
    queue.add(ticket);
    return ticket;
  };
  const auto costliest = match('c', std::chrono::seconds(9));
  const auto costly = match('b', std::chrono::seconds(5));
  match('x', std::chrono::seconds(1));  // closed while it waits
  const auto cheap = match('a', std::chrono::seconds(0));
  queue.add(cheap);
  loop.run();
  CHECK(played == "a b c ");
}

}  // namespace wreckon::server
