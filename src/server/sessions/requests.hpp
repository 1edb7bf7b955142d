#pragma once

#include "sessions/session.hpp"

namespace wreckon::server {

/// Replies to the request, now or later, or throws a Refusal.
void handle(Session& session, protocol::Request& asked);

}  // namespace wreckon::server
