#include "doors.hpp"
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

}  // namespace wreckon::server
