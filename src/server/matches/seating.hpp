#pragma once

#include <optional>
#include <string>
#include <vector>

#include "matches/member.hpp"
#include "wreckon/server/records.hpp"

namespace wreckon::server {

/// Who holds each seat of a match, and who is connected to it.
class Seating {
 public:
  explicit Seating(std::vector<SeatHolder> holders);

  const std::vector<SeatHolder>& holders() const { return holders_; }
  std::optional<std::size_t> seat_of(const std::string& player) const;
  std::vector<std::size_t> free_seats() const;
  /// Everyone in the match, seated or watching.
  const std::vector<Member*>& members() const { return members_; }
  Member* member_in(std::size_t seat) const { return seated_[seat]; }
  /// Nothing if the seat has no holder, or if they are connected.
  std::optional<net::Time> absent_since(std::size_t seat) const;
  std::optional<net::Time> present_since(std::size_t seat) const;

  /// As clients should now see the seats. It stays as it is until the next call.
  std::span<const protocol::Occupant> occupants();

  void assign(std::size_t seat, SeatHolder holder, net::Time now);
  void add(Member& member, protocol::Viewer viewer, net::Time now);
  void remove(Member& member, net::Time now);
  void restart_absences(net::Time now);

 private:
  std::vector<SeatHolder> holders_;
  std::vector<Member*> seated_;
  std::vector<net::Time> since_;  ///< by seat: when its player last came or went
  std::vector<Member*> members_;
  std::vector<protocol::Occupant> occupants_;
  bool has_changed_ = true;
};

}  // namespace wreckon::server
