#pragma once

#include <string>

#include "process/services.hpp"

namespace wreckon::server {

BOOST_DEFINE_ENUM_CLASS(AdminCommandKind, end_match, kick_player)

/// An operator's action that every node of a fleet carries out.
struct AdminCommand {
  AdminCommandKind kind = AdminCommandKind::end_match;
  std::string subject;  ///< a match or a player
};
BOOST_DESCRIBE_STRUCT(AdminCommand, (), (kind, subject))

/// Carries it out on this node, from any thread. `done` runs on any thread once that is durable.
void enact(Services& services, const AdminCommand& decree, const net::Task& done);

}  // namespace wreckon::server
