#pragma once

#include <functional>
#include <string>
#include <vector>

#include "sessions/session.hpp"

// The requests that find matches, wherever those are.
namespace wreckon::server {

using RowsHandler = std::function<void(const std::vector<Row>&)>;

void list(Session& session, const protocol::request::List& asked);
void list_own_matches(Session& session, const protocol::request::Page& page);

/// Gives `then` the matches, on any node, that the player created or holds a seat in.
void find_matches_of(Session& session, const std::string& player, const RowsHandler& then);
/// Adds other nodes' rows to this node's, and hands on all of them in order of id.
void with_rest_of_fleet(Session& session, std::vector<Row> rows, const store::ListQuery& query,
                        const RowsHandler& then);
/// Replies with where the match is, or goes on with `if_here`.
void look_elsewhere(Session& session, const std::string& id, const net::Task& if_here);

}  // namespace wreckon::server
