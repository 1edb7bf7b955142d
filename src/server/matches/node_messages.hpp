#pragma once

#include <boost/describe/class.hpp>
#include <string>
#include <variant>

// What goes through the journal to other nodes, and to matches wherever they are. These are stored,
// so each variant grows only at its end.
namespace wreckon::server {

struct EndMatch {};
BOOST_DESCRIBE_STRUCT(EndMatch, (), ())

struct KickPlayer {
  std::string player;
};
BOOST_DESCRIBE_STRUCT(KickPlayer, (), (player))

struct MapSaved {
  std::string origin;  ///< the node whose folder it is in
  std::string name;
  std::string version;
  std::string source;
  std::string problems;  ///< in place of the last two, if it does not load
};
BOOST_DESCRIBE_STRUCT(MapSaved, (), (origin, name, version, source, problems))

/// A match may be given the same one twice.
using MatchCommand = std::variant<EndMatch, KickPlayer>;
using NodeMessage = std::variant<KickPlayer, MapSaved>;

}  // namespace wreckon::server
