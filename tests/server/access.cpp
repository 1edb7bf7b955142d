#include "process/listeners.hpp"
#include "sessions/players.hpp"
#include "support/catch.hpp"

namespace wreckon::server {

TEST_CASE("listening beyond loopback needs a key, or the choice to be public") {
  const auto address = GENERATE(&Settings::listen, &Settings::http, &Settings::admin);
  Settings settings;
  for (const char* local : {"127.0.0.1:0", "[::1]:0", "0"}) {
    settings.*address = local;
    CHECK_NOTHROW(check_access(settings));
  }

  settings.*address = GENERATE(as<std::string>{}, "0.0.0.0:0", "[::]:0");
  CHECK_THROWS_WITH(check_access(settings), Catch::Matchers::EndsWith("to let anyone in"));

  std::string& own_key =
      address == &Settings::admin ? settings.access.admin_key : settings.access.key;
  std::string& other_key =
      address == &Settings::admin ? settings.access.key : settings.access.admin_key;
  other_key = "one";
  CHECK_THROWS(check_access(settings));
  own_key = "another";
  CHECK_NOTHROW(check_access(settings));
  settings.access = {.is_public = true};
  CHECK_NOTHROW(check_access(settings));
}

TEST_CASE("one address has only so many connections, and loopback has no such limit") {
  const auto [one, same, other] = GENERATE(table<std::string, std::string, std::string>(
      {{"192.0.2.1", "192.0.2.1", "192.0.2.2"},
       {"::ffff:192.0.2.1", "::ffff:192.0.2.1", "::ffff:192.0.2.2"},
       {"2001:db8:0:1::1", "2001:db8:0:1:ffff::2", "2001:db8:0:2::1"}}));
  const Limits limits{.connections = 6, .connections_per_address = 2};
  Players roster(limits);
  CHECK(roster.arrive({one}));
  CHECK(roster.arrive({same}));
  CHECK_FALSE(roster.arrive({same}));
  roster.depart({same});
  CHECK(roster.arrive({other}));
  roster.depart({one});
  CHECK(roster.arrive({one}));

  for (int count = 0; count < 3; ++count) CHECK(roster.arrive({"127.0.0.1", true}));
  CHECK_FALSE(roster.arrive({"127.0.0.1", true}));
}

}  // namespace wreckon::server
