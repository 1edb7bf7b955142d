#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "wreckon/game/match.hpp"

// What the server keeps in the journal about a match, each in the stored form of core/codec.hpp.
namespace wreckon::server {

// The creators of matches that no player made. No player's id has a bracket.
inline constexpr std::string_view demo_creator = "(demo)";
inline constexpr std::string_view backend_creator = "(backend)";
inline constexpr std::string_view quick_play_creator = "(quick play)";

/// What was settled when the match was created.
struct Header {
  std::string creator;
  std::string invitation;       ///< empty unless the match is private
  bool seed_is_public = false;  ///< the creator chose it
  bool spectators = true;
  int deadline_ms = 0;
  int pace_ms = 0;
  std::string owner;                  ///< who is charged for it
  std::int64_t created_us = 0;        ///< Unix time
  std::string origin;                 ///< the node whose folder its map came from
  std::string quick_play;             ///< the name of the setup, if quick play made it
  std::optional<int> start_after_ms;  ///< from its creation; then the AI takes what is empty
  std::string meta;                   ///< the backend's JSON object, or empty

  bool has_player_as_creator() const { return !creator.starts_with('('); }
  bool is_quick_play() const { return !quick_play.empty(); }
  /// Its players are expected to be away between turns, and before the first.
  bool is_slow() const {
    constexpr int minute_ms = 60'000;
    return deadline_ms > minute_ms;
  }
};
BOOST_DESCRIBE_STRUCT(Header, (),
                      (creator, invitation, seed_is_public, spectators, deadline_ms, pace_ms, owner,
                       created_us, origin, quick_play, start_after_ms, meta))

struct SeatHolder {
  std::string player;  ///< empty while the seat is free
  std::string name;
  /// The AI drives, and no turn waits, until the player joins. Before the start: they have yet to.
  bool left = false;
  bool reserved = false;  ///< nobody else may ever take it
  bool resigned = false;
  bool stepped_out = false;  ///< turns wait, and are kept for them, as in a slow match
  bool has_chosen_name = false;
  std::optional<content::Loadout> loadout;  ///< that they have chosen
  std::string kicked;                       ///< the player who still answers for its cars

  bool is_free() const { return player.empty() && !reserved; }
  bool is_playing() const { return !player.empty() && !left && !resigned; }
};
BOOST_DESCRIBE_STRUCT(SeatHolder, (),
                      (player, name, left, reserved, resigned, stepped_out, has_chosen_name,
                       loadout, kicked))

/// A map, a catalogue and any script, whose `source` the journal holds under these versions.
struct ContentVersions {
  std::string map_name;
  std::string map;
  std::string catalogue;
  std::string script_name;
  std::string script;  ///< empty for a built-in mode
};
BOOST_DESCRIBE_STRUCT(ContentVersions, (), (map_name, map, catalogue, script_name, script))

/// Orders accepted for the open turn. Each note in the journal holds some; later ones win.
using OpenOrders = std::vector<game::PlayerOrders>;

/// How far the open turn's time has run, so that a restart does not set it back.
struct SavedClock {
  std::int64_t started_us = 0;  ///< Unix time; 0 if it has not started
  bool was_extended = false;    ///< to give players time to come back
  bool is_stopped = false;      ///< by its creator
};
BOOST_DESCRIBE_STRUCT(SavedClock, (), (started_us, was_extended, is_stopped))

/// A turn as a seat was told of it, and the snapshot that it follows.
struct MissedTurn {
  std::size_t seat = 0;
  std::string snapshot;
  std::string turn;
};
BOOST_DESCRIBE_STRUCT(MissedTurn, (), (seat, snapshot, turn))

struct ChatLine {
  std::string message;
  std::optional<std::vector<std::size_t>> seats;  ///< that it is for, in order, if not all
  bool for_spectators = false;
};
BOOST_DESCRIBE_STRUCT(ChatLine, (), (message, seats, for_spectators))

/// The `state` of a checkpoint.
struct SavedMatch {
  Header header;
  ContentVersions content;
  std::string state;  ///< game::Match::save()
  std::vector<SeatHolder> seats;
  OpenOrders orders;
  SavedClock clock;
  std::vector<MissedTurn> missed;
  std::vector<ChatLine> chat;
};
BOOST_DESCRIBE_STRUCT(SavedMatch, (), (header, content, state, seats, orders, clock, missed, chat))

/// The first entry of a match's history, made when it starts to run.
struct Opening {
  std::string build;  ///< this_build()
  ContentVersions content;
  std::string state;  ///< game::Match::save()
};
BOOST_DESCRIBE_STRUCT(Opening, (), (build, content, state))

struct PlayedTurn {
  int turn = 0;
  std::string build;
  OpenOrders orders;
  std::optional<ContentVersions> new_content;  ///< given to the turn as `Inputs::new_atlas`
  std::uint32_t fingerprint = 0;               ///< store::fingerprint of the state after it
};
BOOST_DESCRIBE_STRUCT(PlayedTurn, (), (turn, build, orders, new_content, fingerprint))

/// One step of a match's history. It has neither member if only seats changed, or if the match
/// was ended from outside.
struct HistoryEntry {
  std::optional<Opening> opening;
  std::optional<PlayedTurn> played;
  /// What a spectator was sent, each message ending in a newline; with an opening, the snapshot.
  /// Maps are left out, since the journal has them once: a recording writes the preamble before the
  /// opening, and the map before an entry that has `new_content`.
  std::string messages;
};
BOOST_DESCRIBE_STRUCT(HistoryEntry, (), (opening, played, messages))

/// Names this program's build, since only the same build is sure to play a turn the same way.
const std::string& this_build();

}  // namespace wreckon::server
