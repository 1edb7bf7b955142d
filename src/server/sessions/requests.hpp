#pragma once

#include "wreckon/protocol/requests.hpp"

namespace wreckon::server {

class Session;

/// Replies to the request, now or later, or throws a Refusal.
void handle(Session& session, protocol::Request request);

}  // namespace wreckon::server
