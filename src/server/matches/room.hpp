#pragma once

#include <memory>
#include <optional>
#include <string>

#include "matches/directory.hpp"
#include "matches/history_writer.hpp"
#include "matches/order_book.hpp"
#include "matches/seating.hpp"
#include "matches/turn_clock.hpp"
#include "sessions/outbox.hpp"

namespace wreckon::server {

class Session;
class Worker;
struct Services;

/// The creator of the demo matches, which do not expire while unseated. No player can have this id.
inline constexpr std::string_view demo_creator = "(demo)";

/// A match as the journal gave it back.
struct RestoredMatch {
  store::Lease lease;
  Header header;
  game::Match match;
  std::vector<SeatHolder> seats;
  OpenOrders orders;  ///< in the order that they were accepted
};

/// One match with its players and its clock, on one worker.
///
/// Every change is made in memory, written to the journal, and told to clients in that order: the
/// outbox holds each message until the writes before it are durable. Requests throw a Refusal
/// before they change anything.
class Room : public std::enable_shared_from_this<Room> {
 public:
  Room(Worker& worker, RestoredMatch restored);

  const std::string& id() const { return lease_.match; }
  const store::Lease& lease() const { return lease_; }
  const game::Match& match() const { return match_; }

  // Coming and going: room_members.cpp
  /// Throws the Refusal that `admit` would.
  void check(const std::string& player, const Entry& entry) const;
  void admit(Session& session, const Entry& entry);
  void sync(Session& session);
  void start(const std::string& player);
  /// Frees a seat before the start, and afterwards leaves it to the AI until its player is back.
  void leave(Session& session);
  /// A seat stays its player's, and turns wait for them until the deadline.
  void disconnect(Session& session);
  /// Takes the player's seat away for good.
  void expel(const std::string& player);

  // Playing: room_turns.cpp
  void order(Session& session, protocol::request::Orders request);
  void preview(Session& session, game::PlayerOrders orders);
  /// A new version of the map, to adopt at the end of the turn if the match can.
  void offer(nav::AtlasPtr atlas);

  // Telling: room_messages.cpp
  void send(Session& session, std::string text);
  void announce(const protocol::message::Notice& notice);
  void after_delivery(net::Task task, net::Connection* waiting = nullptr) {
    outbox_.then(std::move(task), waiting);
  }

  // Writing: room_writes.cpp
  /// Writes any orders that were waiting to share a write.
  void save_orders();

  // Its own life: room.cpp
  /// Starts the clocks afresh: when the room is new, and when the journal is back.
  void open();
  /// Finishes the match with no winner.
  void end(const std::string& reason);
  void close_if_unused();
  /// This node holds the match no more, so its members are told and cut off.
  void drop(const protocol::message::Notice& why);

 private:
  using Time = net::Clock::time_point;

  std::optional<std::size_t> seat_for(const std::string& player, const Entry& entry) const;
  void attach(Session& session, protocol::Viewer viewer);
  void detach(Session& session);
  void give_up_seat(std::size_t seat, bool for_good);
  void begin();

  void claim(const Session& session, game::PlayerOrders& orders) const;
  void open_turn();
  void schedule_turn();
  void play_turn();
  void resolve_turn(game::Inputs& inputs, Time began);
  void fail(const std::string& cause, int turn, const game::Inputs& inputs);

  enum class Change { presence, lasting };
  /// Tells everyone but `except` of a change between turns.
  void publish(Change change, const Session* except = nullptr);
  void tell_members(const protocol::Broadcast& broadcast, const Session* except = nullptr);
  void tell_decisions(int turn, std::span<const ai::Explanation> explanations);
  void send_snapshot(Session& session);
  protocol::Room surroundings() const;
  std::optional<int> remaining_ms() const;

  void save_orders_soon();
  void stop_gathering();
  void note_orders();
  void checkpoint(bool with_listing);
  store::Journal::Done begin_write();

  void review_expiry();
  void expire();
  void close();

  Worker& worker_;
  Services& services_;
  store::Lease lease_;
  Header header_;
  game::Match match_;
  nav::AtlasPtr next_atlas_;
  Seating seating_;
  OrderBook book_;
  protocol::Broadcaster broadcaster_;
  Outbox outbox_;
  std::optional<HistoryWriter> history_;  ///< absent where nothing is stored

  OpenOrders unsaved_orders_;
  std::size_t notes_ = 0;  ///< of orders, since the last checkpoint
  int gather_from_turn_ = 0;
  TurnClock clock_;
  net::Timer gather_timer_;
  net::Timer expiry_timer_;
  bool is_closing_ = false;
};

}  // namespace wreckon::server
