#pragma once

#include "matches/node_messages.hpp"
#include "services.hpp"

// Commands to matches from outside them. Each of these may be called from any thread, and answers
// on any thread.
namespace wreckon::server {

/// Gives a command to a match on this node. The answer is false if it did not become durable here.
void command_match(Services& services, const std::string& match, const MatchCommand& command,
                   const std::function<void(bool)>& answer);

/// Gives a command to this node's matches of a player or an owner, and answers with their number.
void command_own_matches(Services& services, const std::string& name, const MatchCommand& command,
                         const std::function<void(std::size_t)>& answer);

/// Gives a command to matches wherever they are. In a fleet it is stored, so it also reaches a
/// match whose node is cut off or dead. The answer is how many there were, once that is durable.
void command_matches(Services& services, const store::Recipients& to, const MatchCommand& command,
                     const std::function<void(std::size_t)>& answer);

}  // namespace wreckon::server
