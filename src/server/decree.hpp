#pragma once

#include <string>

#include "services.hpp"

namespace wreckon::server {

BOOST_DEFINE_ENUM_CLASS(DecreeKind, end_match, kick_player)

/// An operator's action that every node of a fleet carries out.
struct Decree {
  DecreeKind kind = DecreeKind::end_match;
  std::string subject;  ///< a match or a player
};
BOOST_DESCRIBE_STRUCT(Decree, (), (kind, subject))

/// Carries it out on this node, from any thread. `done` runs on any thread once that is durable.
void enact(Services& services, const Decree& decree, const net::Task& done);

}  // namespace wreckon::server
