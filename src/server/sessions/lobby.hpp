#pragma once

#include <functional>
#include <string>
#include <vector>

#include "matches/directory.hpp"
#include "matches/seating.hpp"
#include "net/loop.hpp"

// The requests that find, make, enter and leave matches, wherever those are.
namespace wreckon::server {

class Room;
class Session;
struct Services;

void list(Session& session, const protocol::request::List& page);
void create(Session& session, const protocol::request::Create& wish);
void enter(Session& session, Entry entry);
void start(Session& session);
/// Goes on with `then` once the room has sent the session all that it owes it.
void leave(Session& session, Room& room, const net::Task& then);

/// Gives `then` the matches, on any node, that the player created or is seated in.
void find_matches_of(Session& session, const std::string& player,
                     const std::function<void(const std::vector<Row>&)>& then);
[[noreturn]] void refuse_outside_match();

}  // namespace wreckon::server
