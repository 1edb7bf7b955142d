#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "matches/admission.hpp"
#include "matches/live_match.hpp"
#include "matches/order_book.hpp"
#include "matches/waiting_room.hpp"
#include "net/failure.hpp"

namespace wreckon::server {

/// What would come of a request to join or to watch.
struct TriedEntry {
  MaybeFailure refusal;
  protocol::Viewer place;
  std::optional<content::Loadout> loadout;  ///< to fit in that place
  std::shared_ptr<game::Match> refitted;    ///< the match with that loadout
};

/// A match's seats and their orders: all that players' requests change. Each request changes only
/// what is in memory, or throws a Refusal and changes nothing. The room does the rest.
class Seats {
 public:
  enum class Change {
    none,      ///< in who is watching, which nobody is told
    presence,  ///< told, but not stored
    lasting,
  };

  class Observer {
   public:
    virtual void on_change(Change change) = 0;
    virtual void on_begun() = 0;
    virtual void on_orders(game::PlayerOrders orders) = 0;
    virtual void on_member_gone() = 0;

   protected:
    ~Observer() = default;
  };

  Seats(MatchServices& services, const net::Loop& loop, Observer& observer, const Header& header,
        LiveMatch& live, Seating seating, OpenOrders orders);

  // These may be called at any time.

  const Seating& seating() const { return seating_; }
  const OrderBook& book() const { return book_; }
  const WaitingRoom& waiting_room() const { return waiting_room_; }
  /// As of the last `review`.
  game::Phase phase() const { return phase_; }
  /// Whether a player whom turns may wait for is not connected, as of the last `review`.
  bool has_absent_player() const { return has_absent_player_; }
  /// When `act_on_time` has something to do.
  Due due() const { return due_; }

  /// The seat stays its player's.
  void disconnect(Member& member);
  /// The match has closed.
  void remove_everyone();
  /// After an outage, everyone has the full time to come back.
  void allow_for_return();

  // These may be called only while the room is open and not busy.

  /// Works out again whom the turn waits for. Call it after each change to the match.
  void review();
  /// Frees the seats of those who have vanished, passes on the right to start, or starts.
  void act_on_time();
  std::span<const protocol::Occupant> occupants() { return seating_.occupants(); }
  std::vector<std::string> awaited_players() const;
  /// Those that are to keep the next turn for a player who is away.
  std::vector<std::size_t> missing_the_turn() const;
  /// Those that have missed turns, and whose players have come back too lately to have read them.
  std::vector<std::size_t> just_back() const;

  /// All but `refitted`, which may be slow to make.
  TriedEntry try_entry(const Entry& entry) const;
  void admit(Member& member, const Entry& entry, const TriedEntry& tried);
  /// Keeps a free seat for a player who is about to join. False if there is none.
  bool hold(const std::string& player, const std::string& name);
  /// Frees such a seat, unless its player has come.
  void cancel_hold(const std::string& player);
  void start(const std::string& player);
  /// Whoever asks. The AI gets the seats that nobody has taken.
  void start();

  /// Frees a seat before the start, and afterwards leaves it to the AI until its player is back.
  void leave(Member& member);
  /// Keeps the seat, and turns wait for it.
  void step_out(Member& member);
  /// The seat's cars retire in the open turn.
  void resign(const Member& member);
  /// Takes the player's seat away for good.
  void expel(const std::string& player);
  /// Finishes the match from outside.
  void end(const std::string& reason, std::vector<CarId> winners = {});

  /// The car that the member's orders are for. 0 asks for their first.
  CarId car_of(const Member& member, CarId asked) const;
  /// Whether these would be the car's first orders of the open turn.
  bool awaits(const Member& member, const protocol::request::Orders& request) const;
  void order(const Member& member, protocol::request::Orders request);
  /// For the turn that is about to be played.
  OpenOrders take_orders() { return book_.take(); }

 private:
  const game::Match& match() const { return live_.match(); }
  bool is_creator(const Member& member) const { return &member == creator_; }
  void give_up(std::size_t seat);
  void clear(std::size_t seat);
  void begin();
  void note_lasting_change();
  Due vanishes_at(std::size_t seat) const;
  void plan();

  MatchServices& services_;
  const net::Loop& loop_;
  Observer& observer_;
  const Header& header_;
  LiveMatch& live_;
  Seating seating_;
  OrderBook book_;
  WaitingRoom waiting_room_;
  const Member* creator_ = nullptr;  ///< while they are in the match
  std::vector<bool> has_vanished_;   ///< by seat: turns go on without its player

  game::Phase phase_ = game::Phase::waiting;
  bool has_absent_player_ = false;
  Due due_;
};

}  // namespace wreckon::server
