#pragma once

#include "sessions/session.hpp"

// The requests by which a player makes a match.
namespace wreckon::server {

void create(Session& session, protocol::request::Create wish);
/// Makes another match like the session's own, or names the one that was made already.
void rematch(Session& session, Room& room);

}  // namespace wreckon::server
