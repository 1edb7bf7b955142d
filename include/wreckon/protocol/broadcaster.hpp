#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "wreckon/protocol/requests.hpp"

namespace wreckon::protocol {

/// Who is in a seat.
struct Occupant {
  std::string player;  ///< empty if nobody is
  std::string name;
  bool connected = false;
  bool left = false;
  bool resigned = false;
  bool reserved = false;
};

/// The part of the state that is the server's, apart from who is in each seat.
struct RoomStatus {
  std::optional<std::string> starter;  ///< the player who may start a waiting match
  std::optional<std::string> rematch;
  bool paused = false;

  bool operator==(const RoomStatus&) const = default;
};

/// How clients name the seat at this position.
inline std::string seat_name(std::size_t seat) { return std::to_string(seat + 1); }

/// A seat's position among the match's seats, or `spectator`.
using Viewer = std::optional<std::size_t>;
inline constexpr Viewer spectator = std::nullopt;

/// One message in two pieces, to be sent back to back. Viewers who see the same share `head`.
struct Push {
  std::shared_ptr<const std::string> head;  ///< null if there is nothing to tell this viewer
  std::string tail;

  explicit operator bool() const { return head != nullptr; }
  std::size_t size() const { return head->size() + tail.size(); }
  std::string text() const { return *head + tail; }
};

struct Broadcast {
  std::vector<Push> seats;
  Push spectators;

  const Push& to(Viewer viewer) const { return viewer ? seats[*viewer] : spectators; }
};

/// What the server knows of a match, and the match does not.
struct Room {
  std::span<const Occupant> occupants;  ///< by seat; seats beyond its end are empty
  std::optional<int> remaining_ms;      ///< until the open turn's deadline, if it has one
  bool watched = true;                  ///< false saves writing `spectators` for a fogged match
  RoomStatus status;
};

struct SnapshotHeader {
  std::string_view match;
  std::optional<int> remaining_ms;
  std::span<const game::PlayerOrders> orders;  ///< accepted so far; the viewer gets only its own
  std::span<const std::size_t> awaited;        ///< seats
  int deadline_ms = 0;
  bool is_slow = false;
  std::size_t missed_turns = 0;
};

/// Remembers what each viewer of one match was last told, and tells them what has changed since.
///
/// A snapshot shows the match as it was at the last `turn` or `update`. So a snapshot and the
/// pushes made after it always add up to a later snapshot, whenever it was taken.
class Broadcaster {
 public:
  /// `seed_is_public`: the creator chose the seed, so every viewer is told it.
  Broadcaster(const game::Match& match, std::span<const Occupant> occupants,
              bool seed_is_public = false);
  Broadcaster(Broadcaster&& other) noexcept;
  Broadcaster& operator=(Broadcaster&& other) noexcept;
  ~Broadcaster();

  std::string snapshot(Viewer viewer, const SnapshotHeader& header, const RequestId& id = {}) const;

  /// Call after each `Match::advance`, with what it returned.
  Broadcast turn(const game::Match& match, const sim::Outcome& outcome, const Room& room = {});
  /// Call after any other change: to occupants, loadouts or the phase.
  Broadcast update(const game::Match& match, const Room& room = {});

 private:
  struct Told;
  std::unique_ptr<Told> told_;
};

}  // namespace wreckon::protocol
