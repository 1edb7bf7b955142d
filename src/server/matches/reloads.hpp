#pragma once

#include "matches/node_messages.hpp"
#include "services.hpp"

// A designer's save, on its way to the matches that play on that map, or by that script.
namespace wreckon::server {

/// Passes the changes in this node's folder to its matches, and to those that it created elsewhere.
Library::Listener follow_saves(Services& services);

/// From any thread. Another node's save concerns only the matches whose map came from its folder.
void apply_save(Services& services, const FileSaved& save);
void apply_save(Services& services, const ScriptSaved& save);

/// On a new match's worker: its map or script may have been saved while it was on its way.
void catch_up_with_saves(Services& services, Worker& worker, const Room& room);

/// The first few, a line each, without the server's folders.
std::string problems_for_clients(const std::vector<content::Problem>& problems);

}  // namespace wreckon::server
