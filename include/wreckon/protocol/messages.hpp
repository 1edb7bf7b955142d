#pragma once

#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "wreckon/protocol/requests.hpp"

// What the server sends, apart from a match's state (see broadcaster.hpp). Every message is one
// JSON object in valid UTF-8, with no line break in it or after it. Absent members are left out.
namespace wreckon::protocol {

/// Where a server can be reached.
struct Node {
  std::string address;  ///< host:port
  std::string url;      ///< ws://host:port/ws
};
BOOST_DESCRIBE_STRUCT(Node, (), (address, url))

struct MapSummary {
  std::string name;
  std::optional<std::string> version;  ///< absent if no version of it has loaded
  std::optional<game::Mode> mode;
  std::optional<std::string> error;  ///< why the file as last saved does not load
  std::optional<content::FileUnit> file_unit;
};
BOOST_DESCRIBE_STRUCT(MapSummary, (), (name, version, mode, error, file_unit))

struct MatchSummary {
  std::string match;
  std::string map;
  game::Mode mode = game::Mode::race;
  game::Phase phase = game::Phase::waiting;
  int turn = 0;
  int cars = 0;
  int players = 0;  ///< seats
  int open_seats = 0;
  bool spectators = true;  ///< whether it may be watched
};
BOOST_DESCRIBE_STRUCT(MatchSummary, (),
                      (match, map, mode, phase, turn, cars, players, open_seats, spectators))

namespace message {

struct Welcome {
  static constexpr std::string_view type = "welcome";
  std::string player;
  std::string name;
  std::string token;
  std::vector<std::string> matches;        ///< those in which the player has a seat
  std::optional<std::vector<Node>> nodes;  ///< in a fleet: where to go if this node dies
};
BOOST_DESCRIBE_STRUCT(Welcome, (), (player, name, token, matches, nodes))

struct List {
  static constexpr std::string_view type = "list";
  std::vector<MapSummary> maps;
  std::vector<MatchSummary> matches;
  std::optional<std::string> next;  ///< the `after` that gives the next page, if there is one
};
BOOST_DESCRIBE_STRUCT(List, (), (maps, matches, next))

struct Created {
  static constexpr std::string_view type = "created";
  std::string match;
  std::optional<std::string> invite;  ///< for a private match
};
BOOST_DESCRIBE_STRUCT(Created, (), (match, invite))

struct Started {
  static constexpr std::string_view type = "started";
};
BOOST_DESCRIBE_STRUCT(Started, (), ())

struct Ack {
  static constexpr std::string_view type = "ack";
  int turn = 0;
};
BOOST_DESCRIBE_STRUCT(Ack, (), (turn))

struct Pong {
  static constexpr std::string_view type = "pong";
};
BOOST_DESCRIBE_STRUCT(Pong, (), ())

struct Left {
  static constexpr std::string_view type = "left";
};
BOOST_DESCRIBE_STRUCT(Left, (), ())

struct Error {
  static constexpr std::string_view type = "error";
  std::string code;
  std::string message;
  std::optional<int> retry_ms;
};
BOOST_DESCRIBE_STRUCT(Error, (), (code, message, retry_ms))

struct Notice {
  static constexpr std::string_view type = "notice";
  std::string code;
  std::string message;
  std::optional<int> retry_ms;
  std::optional<std::string> map;  ///< the one that it concerns
};
BOOST_DESCRIBE_STRUCT(Notice, (), (code, message, retry_ms, map))

struct Redirect {
  static constexpr std::string_view type = "redirect";
  std::string address;
  std::string url;
};
BOOST_DESCRIBE_STRUCT(Redirect, (), (address, url))

}  // namespace message

using Message =
    std::variant<message::Welcome, message::List, message::Created, message::Started, message::Ack,
                 message::Pong, message::Left, message::Error, message::Notice, message::Redirect>;

std::string write_message(const Message& message, const RequestId& id = {});

std::string write_map(const nav::Atlas& atlas, const RequestId& id = {});
std::string write_catalogue(const content::Catalogue& catalogue, const RequestId& id = {});

/// The preview is of `orders`, whose `car` is filled in.
std::string write_preview(const game::PlayerOrders& orders, const game::Preview& preview,
                          const RequestId& id = {});

/// What the AI derives from a map. It holds nothing of any match, so anyone may have it.
std::string write_overlay(const nav::Atlas& atlas, const request::Overlay& request,
                          const RequestId& id = {});

/// What the AI drivers saw and chose in `turn`. It would help a player to cheat, so it is only for
/// matches that have none.
std::string write_decisions(int turn, std::span<const ai::Explanation> explanations);

}  // namespace wreckon::protocol
