#pragma once

#include "services.hpp"

// Matches on their way from the journal to the workers, whether they are new, resumed or taken
// over, and those that go again. Call these on the loader.
namespace wreckon::server {

void adopt_match(Services& services, const store::AdoptedMatch& stored);
void lose_match(Services& services, const store::Lease& lease);

}  // namespace wreckon::server
