#include "fairness/quotas.hpp"

#include "support/catch.hpp"

namespace wreckon::server {
namespace {

TEST_CASE("a backend's retries of one create are not held to an owner's limit") {
  const Limits limits{.matches_per_owner = 1};
  Quotas quotas(limits);
  const Charge first = quotas.reserve_match(owner_of_backend_match("m"), 0);
  CHECK_NOTHROW(quotas.reserve_match(owner_of_backend_match("m"), 0));

  const Charge anns = quotas.reserve_match(owner_of_account("ann"), 0);
  CHECK_THROWS(quotas.reserve_match(owner_of_account("ann"), 0));
}

}  // namespace
}  // namespace wreckon::server
