#pragma once

#include <functional>
#include <string>
#include <vector>

#include "sessions/session.hpp"

// The requests that find, make and enter matches, wherever those are.
namespace wreckon::server {

void list(Session& session, const protocol::request::List& page);
void create(Session& session, protocol::request::Create wish);
/// The entry's player is the session's.
void enter(Session& session, Entry entry);
void start(Session& session);

/// The snapshot shows every change so far to the session's match, unless that has closed.
void reply_with_snapshot(Session& session, const std::string& match);
/// Gives `then` the matches, on any node, that the player created or holds a seat in.
void find_matches_of(Session& session, const std::string& player,
                     const std::function<void(const std::vector<Row>&)>& then);
[[noreturn]] void refuse_outside_match();

}  // namespace wreckon::server
