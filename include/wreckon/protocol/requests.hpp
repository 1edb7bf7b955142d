#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "wreckon/content/json.hpp"
#include "wreckon/game/match.hpp"

// What clients send. Parsing checks form, types and ranges; what a request means is for others.
namespace wreckon::protocol {

inline constexpr int protocol_version = 1;
inline constexpr std::size_t most_depth = 16;
inline constexpr std::size_t most_name_bytes = 64;  ///< of a player's id
inline constexpr std::size_t most_name_characters = 64;
inline constexpr std::size_t most_chat_characters = 256;
inline constexpr std::size_t most_previewed_moves = 128;
inline constexpr std::size_t most_id_bytes = 256;    ///< of a request's `id`, as JSON
inline constexpr std::size_t most_text_bytes = 256;  ///< of all other strings
inline constexpr int most_wait_ms = 7 * 24 * 3600 * 1000;
inline constexpr std::size_t most_meta_bytes = 16 << 10;
inline constexpr std::size_t most_per_page = 1000;

/// A request's `id` as JSON, ready to echo. Empty if it had none.
struct RequestId {
  std::string json;
};

namespace request {

struct Hello {
  std::optional<std::string> name;  ///< never empty, and free of control characters
  std::optional<std::string> token;
  std::optional<std::string> key;
  bool wants_chat = false;
  bool wants_awaited = false;
};

struct Page {
  std::string after;  ///< the `next` of the page before
  std::size_t limit = 100;
};

struct List {
  Page page;
  std::optional<std::string> match;  ///< in place of a page
  std::optional<std::string> invite;
};

/// The player's own.
struct Matches {
  Page page;
};

struct Create {
  std::string map;
  game::Setup setup;
  std::optional<std::uint64_t> seed;
  std::optional<int> deadline_ms;
  std::optional<int> pace_ms;
  std::optional<std::string> once;
  bool is_private = false;
  std::optional<bool> spectators;
  bool paused = false;
  std::string meta;  ///< a JSON object, or empty
};

struct Join {
  std::string match;
  std::optional<std::string> invite;
  std::optional<content::Loadout> loadout;
  std::optional<std::string> name;
  std::optional<std::string> team;
};

struct QuickPlay {
  std::string setup;
  std::optional<content::Loadout> loadout;
  std::optional<std::string> name;
};

struct Chat {
  std::string text;  ///< never empty, and free of control characters
  bool to_team = false;
};

struct Watch {
  std::string match;
  std::optional<std::string> invite;
};

struct Map {
  std::optional<std::string> name;
};

struct Orders {
  int turn = 0;
  game::PlayerOrders orders;  ///< `car` is 0 for the seat's first
};

struct Preview {
  game::PlayerOrders orders;     ///< `car` is 0 for the seat's first
  std::vector<sim::Move> moves;  ///< to try in place of the orders' own
};

/// The designer's view of the match's map, or in the lobby of the map called `name`.
struct Overlay {
  std::optional<std::string> name;
  std::optional<Aabb> area;     ///< what the grid should cover, if not the whole map
  std::optional<Vec2> goal;     ///< asks for the flow field toward this point too
  std::optional<bool> drivers;  ///< starts or stops a `decisions` push with each turn
};

struct Sync {};
struct Start {};
struct Catalogue {};
struct Ping {};
struct Leave {};
struct StepOut {};
struct Resign {};
struct Rematch {};
struct Missed {};
struct Pause {};
struct Resume {};
struct Step {};

}  // namespace request

using Request =
    std::variant<request::Hello, request::List, request::Create, request::Join, request::Watch,
                 request::Sync, request::Start, request::Map, request::Catalogue, request::Orders,
                 request::Preview, request::Overlay, request::Ping, request::Leave,
                 request::QuickPlay, request::Chat, request::Resign, request::Rematch,
                 request::StepOut, request::Matches, request::Missed, request::Pause,
                 request::Resume, request::Step>;

/// Sets `id` as soon as it is known, so that a refusal can echo it too. Throws a Refusal
/// ("bad_json", "bad_request", "unknown_type", "bad_protocol", "bad_order", "bad_setup",
/// "bad_loadout").
Request parse_request(std::string_view line, RequestId& id);

/// The body of a `create` request. Throws a Refusal ("bad_setup").
request::Create read_create(content::Json body);
/// The same as a file holds it: `type` and `map` may be left out.
request::Create parse_create(std::string_view text);

}  // namespace wreckon::protocol
