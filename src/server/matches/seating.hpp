#pragma once

#include <optional>
#include <string>
#include <vector>

#include "wreckon/protocol/broadcaster.hpp"
#include "wreckon/server/records.hpp"

namespace wreckon::server {

class Session;

/// A request to join or to watch.
struct Entry {
  std::string match;
  std::string invitation;
  bool wants_seat = false;
  std::optional<content::Loadout> loadout;
};

/// Who holds each seat of a match, and who is connected to it.
class Seating {
 public:
  explicit Seating(std::vector<SeatHolder> holders);

  const std::vector<SeatHolder>& holders() const { return holders_; }
  std::span<const protocol::Occupant> occupants() const { return occupants_; }
  std::optional<std::size_t> seat_of(const std::string& player) const;
  std::vector<std::size_t> free_seats() const;
  /// Every session in the match, seated or watching.
  const std::vector<Session*>& members() const { return members_; }
  Session* session_in(std::size_t seat) const { return seated_[seat]; }

  void assign(std::size_t seat, SeatHolder holder);
  void add(Session& session, protocol::Viewer viewer);
  void remove(Session& session);

 private:
  void refresh(std::size_t seat);

  std::vector<SeatHolder> holders_;
  std::vector<Session*> seated_;
  std::vector<protocol::Occupant> occupants_;
  std::vector<Session*> members_;
};

}  // namespace wreckon::server
