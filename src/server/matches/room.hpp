#pragma once

#include <memory>
#include <optional>
#include <string>

#include "fairness/scheduler.hpp"
#include "matches/admission.hpp"
#include "matches/expiry.hpp"
#include "matches/live_match.hpp"
#include "matches/match_writer.hpp"
#include "matches/next_map.hpp"
#include "matches/order_book.hpp"
#include "matches/turn_clock.hpp"

namespace wreckon::server {

/// A match as the journal gave it back.
struct RestoredMatch {
  store::Lease lease;
  Header header;
  LiveMatch live;
  Seating seating;
  OpenOrders orders;  ///< in the order that they were accepted
  SavedClock clock;
  Charge charge;
  bool is_new = false;
};

/// What would come of a request to join or to watch.
struct TriedEntry {
  std::exception_ptr refusal;
  protocol::Viewer place;
  std::shared_ptr<game::Match> refitted;  ///< the match with its loadout, if it has one
};

/// One match with its players and its clock.
///
/// A request only changes what is in memory, or throws a Refusal and changes nothing. Then `step`
/// looks at how things stand, and does what is due: a turn, telling of a change, a write, or the
/// end. So no order of events can leave a match with nothing to wake it. Whatever tells of a change
/// waits for the write that holds it.
class Room : public std::enable_shared_from_this<Room> {
 public:
  class Observer {
   public:
    /// It is finished, and nobody is in it.
    virtual void on_unused(Room& room) = 0;
    virtual void on_closed(Room& room) = 0;

   protected:
    ~Observer() = default;
  };

  Room(MatchServices& services, net::Loop& loop, Scheduler& scheduler, Observer& observer,
       RestoredMatch restored);
  ~Room();

  // These may be called at any time.

  const std::string& id() const { return lease_.match; }
  const store::Lease& lease() const { return lease_; }
  const Header& header() const { return header_; }
  const nav::AtlasPtr& atlas() const { return atlas_; }
  /// What a message that tells of the match must wait for.
  PendingWritePtr pending_write() const { return writer_.latest(); }

  bool is_open() const { return is_open_; }
  /// True while the match is being computed, perhaps on another thread.
  bool is_busy() const { return is_open_ && is_computing_; }
  /// Also true for a player whose turn is complete, so that their next request meets the next turn.
  bool is_busy_for(const Member& member) const;
  bool has_untold_changes() const { return is_open_ && has_untold_changes_; }
  /// Calls `task` once, when the answer to any of those three may have changed.
  void on_progress(net::Task task) { waiting_.push_back(std::move(task)); }

  /// A seat stays its player's, and turns wait for them until the deadline.
  void disconnect(Member& member);
  void announce(const protocol::message::Notice& notice);
  /// The map's file was saved broken.
  void report_map_error(const std::string& problems);
  void on_paused();
  void on_resumed(net::Duration pause);
  void write_orders_now() { writer_.write_orders(); }
  void close_if_unused();
  /// This node holds the match no more, so its members are told and cut off.
  void drop(const protocol::message::Notice& why);

  // These may be called only while it is open and not busy.

  const game::Match& match() const { return live_.match(); }
  /// Tries the entry, which may be slow if it has a loadout. Nothing changes before `then` runs.
  void try_entry(const Entry& entry, const std::function<void(const TriedEntry&)>& then);
  /// Call it from there. The member is told nothing until it has had a snapshot.
  void admit(Member& member, const Entry& entry, const TriedEntry& tried);
  std::string snapshot(Member& member, const protocol::RequestId& id);
  void start(const std::string& player);
  /// Frees a seat before the start, and afterwards leaves it to the AI until its player is back.
  void leave(Member& member);
  /// Takes the player's seat away for good.
  void expel(const std::string& player);
  /// Finishes the match with no winner.
  void end(const std::string& reason);

  /// Whether these would be the car's first orders of the open turn.
  bool awaits(const Member& member, const protocol::request::Orders& request) const;
  void order(const Member& member, protocol::request::Orders request);
  /// Fills in the car, and gives the match to try the orders on.
  std::shared_ptr<const game::Match> match_to_preview(const Member& member,
                                                      game::PlayerOrders& orders) const;
  /// A new version of the map, to adopt at the end of the turn if the match can.
  void offer(nav::AtlasPtr atlas);

 private:
  enum class Change { presence, lasting };
  struct Publishing;

  void compute(net::Task work, std::function<void(std::exception_ptr)> then);
  void require_seat(const Member& member) const;
  void begin();
  void give_up_seat(std::size_t seat, bool for_good);
  void note(Change change);
  void allow_for_return();

  void step();
  void plan();
  std::optional<net::Time> turn_due() const;
  std::optional<net::Time> expiry_due() const;
  std::optional<net::Time> overrun_due() const;
  bool has_something_to_publish() const;

  void publish(bool plays_turn);
  void finish_publishing(Publishing& publishing);
  PendingWritePtr write_checkpoint(Publishing& publishing);
  void account_for_change();
  void wake_waiting();

  void expire();
  void fail(const std::string& cause);
  void close();

  MatchServices& services_;
  net::Loop& loop_;
  Observer& observer_;
  const store::Lease lease_;
  const Header header_;
  LiveMatch live_;
  Seating seating_;
  OrderBook book_;
  TurnClock clock_;
  Expiry expiry_;
  NextMap next_map_;
  MatchWriter writer_;
  Charge charge_;
  Actor actor_;
  std::unique_ptr<net::Timer> timer_;
  std::vector<net::Task> waiting_;

  // Copies, since the match itself is out of reach while it is being computed.
  nav::AtlasPtr atlas_;
  game::Phase phase_ = game::Phase::waiting;

  std::unique_ptr<Publishing> publishing_;
  net::Time last_order_at_;
  bool is_open_ = true;
  bool is_paused_ = false;
  bool is_computing_ = false;
  bool has_untold_changes_ = false;
  bool has_new_listing_ = false;
  bool must_open_clock_ = false;
};

}  // namespace wreckon::server
