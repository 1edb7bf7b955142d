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

struct ModeSummary {
  std::string name;
  std::optional<std::string> objective;  ///< absent if no version of it has loaded
  std::optional<std::string> version;    ///< of a script
  std::vector<std::string> zones;        ///< that a map must have
  std::vector<script::Option> options;   ///< with their defaults
  std::optional<std::string> error;      ///< why the file as last saved does not load
};
BOOST_DESCRIBE_STRUCT(ModeSummary, (), (name, objective, version, zones, options, error))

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
  int deadline_ms = 0;
  std::optional<std::string> quick_play;            ///< the setup that it was made from
  std::optional<std::vector<std::string>> teams;    ///< those that have an open seat
  std::optional<game::LoadoutRules> loadout_rules;  ///< of the next open seat
};
BOOST_DESCRIBE_STRUCT(MatchSummary, (),
                      (match, map, mode, phase, turn, cars, players, open_seats, spectators,
                       deadline_ms, quick_play, teams, loadout_rules))

struct AwaitedSeat {
  std::string seat;
  std::string player;
  std::string name;
};
BOOST_DESCRIBE_STRUCT(AwaitedSeat, (), (seat, player, name))

/// What a player is to a match. A creator who has a seat counts as seated, or as having left.
BOOST_DEFINE_ENUM_CLASS(Role, seated, left, creator)

/// A match as one of its own players is told of it.
struct OwnMatch {
  MatchSummary summary;
  Role role = Role::seated;
  bool is_private = false;
  std::optional<std::string> invite;
  std::optional<std::vector<AwaitedSeat>> awaited;
  std::optional<int> remaining_ms;
};

struct QuickPlaySummary {
  std::string setup;
  std::optional<std::string> title;
  std::string map;
  std::optional<game::Mode> mode;
  int players = 0;
  int wait_ms = 0;
};
BOOST_DESCRIBE_STRUCT(QuickPlaySummary, (), (setup, title, map, mode, players, wait_ms))

BOOST_DEFINE_ENUM_CLASS(Audience, all, team, spectators)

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
  std::vector<QuickPlaySummary> quick_play;
  std::vector<ModeSummary> modes;
};
BOOST_DESCRIBE_STRUCT(List, (), (maps, matches, next, quick_play, modes))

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

struct Done {
  static constexpr std::string_view type = "done";
};
BOOST_DESCRIBE_STRUCT(Done, (), ())

struct Chat {
  static constexpr std::string_view type = "chat";
  std::string player;
  std::string name;
  std::optional<std::string> seat;
  Audience to = Audience::all;
  std::string text;
};
BOOST_DESCRIBE_STRUCT(Chat, (), (player, name, seat, to, text))

struct Awaited {
  static constexpr std::string_view type = "awaited";
  int turn = 0;
  std::vector<std::string> seats;
};
BOOST_DESCRIBE_STRUCT(Awaited, (), (turn, seats))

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
  std::optional<std::string> map;   ///< the one that it concerns
  std::optional<std::string> mode;  ///< the same
};
BOOST_DESCRIBE_STRUCT(Notice, (), (code, message, retry_ms, map, mode))

struct Redirect {
  static constexpr std::string_view type = "redirect";
  std::string address;
  std::string url;
};
BOOST_DESCRIBE_STRUCT(Redirect, (), (address, url))

}  // namespace message

using Message =
    std::variant<message::Welcome, message::List, message::Created, message::Started, message::Ack,
                 message::Pong, message::Left, message::Error, message::Notice, message::Redirect,
                 message::Done, message::Chat, message::Awaited>;

std::string write_message(const Message& message, const RequestId& id = {});

std::string write_matches(std::span<const OwnMatch> matches, const std::optional<std::string>& next,
                          const RequestId& id = {});
/// Both lists are of messages that have been written already.
std::string write_missed(std::span<const std::string_view> messages,
                         std::span<const std::string_view> chat, const RequestId& id = {});

std::string write_map(const nav::Atlas& atlas, const RequestId& id = {});
std::string write_catalogue(const content::Catalogue& catalogue, const RequestId& id = {});

/// The preview is of `orders`, whose `car` is filled in.
std::string write_preview(const game::PlayerOrders& orders, const game::Preview& preview,
                          const RequestId& id = {});

std::string write_previews(CarId car, std::span<const game::Preview> previews,
                           const RequestId& id = {});

/// What the AI derives from a map. It holds nothing of any match, so anyone may have it.
std::string write_overlay(const nav::Atlas& atlas, const request::Overlay& request,
                          const RequestId& id = {});

/// What the AI drivers saw and chose in `turn`. It would help a player to cheat, so it is only for
/// matches that have none.
std::string write_decisions(int turn, std::span<const ai::Explanation> explanations);

}  // namespace wreckon::protocol
