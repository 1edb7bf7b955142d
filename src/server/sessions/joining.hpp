#pragma once

#include <string>

#include "sessions/session.hpp"

// The requests that take a session into a match, wherever that is.
namespace wreckon::server {

/// The entry's player is the session's.
void enter(Session& session, Entry entry);
void quick_play(Session& session, const protocol::request::QuickPlay& asked);
void start(Session& session);

/// The snapshot shows every change so far to the session's match, unless that has closed.
void reply_with_snapshot(Session& session, const std::string& match);
[[noreturn]] void refuse_outside_match();

}  // namespace wreckon::server
