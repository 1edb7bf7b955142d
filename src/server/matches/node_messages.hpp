#pragma once

#include <boost/describe/class.hpp>
#include <string>
#include <variant>
#include <vector>

#include "wreckon/core/ids.hpp"

// What goes through the journal to other nodes, and to matches wherever they are. These are stored,
// so each variant grows only at its end.
namespace wreckon::server {

struct EndMatch {};
BOOST_DESCRIBE_STRUCT(EndMatch, (), ())

struct KickPlayer {
  std::string player;
};
BOOST_DESCRIBE_STRUCT(KickPlayer, (), (player))

/// A map, unless it is within a ScriptSaved.
struct FileSaved {
  std::string origin;  ///< the node whose folder it is in
  std::string name;
  std::string version;
  std::string source;
  std::string problems;  ///< in place of the last two, if it does not load
};
BOOST_DESCRIBE_STRUCT(FileSaved, (), (origin, name, version, source, problems))

/// What the backend asks of a match, and waits for a Reply to.
struct Question {
  enum class Kind { read, start, end };

  Kind kind = Kind::read;
  std::vector<CarId> winners;
  std::string id;
};
BOOST_DESCRIBE_STRUCT(Question, (), (kind, winners, id))

struct Reply {
  std::string question;
  std::string refusal;  ///< its code, or empty
  std::string text;     ///< why, or else the answer as JSON
};
BOOST_DESCRIBE_STRUCT(Reply, (), (question, refusal, text))

struct ScriptSaved {
  FileSaved file;
};
BOOST_DESCRIBE_STRUCT(ScriptSaved, (), (file))

/// A match may be given the same one twice.
using MatchCommand = std::variant<EndMatch, KickPlayer, Question>;
using NodeMessage = std::variant<KickPlayer, FileSaved, Reply, ScriptSaved>;

}  // namespace wreckon::server
