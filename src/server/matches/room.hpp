#pragma once

#include <memory>
#include <optional>
#include <string>

#include "fairness/scheduler.hpp"
#include "matches/awaited_feed.hpp"
#include "matches/chat.hpp"
#include "matches/expiry.hpp"
#include "matches/match_writer.hpp"
#include "matches/next_content.hpp"
#include "matches/reporter.hpp"
#include "matches/row_keeper.hpp"
#include "matches/seats.hpp"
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
  std::vector<ChatLine> chat;
};

/// Runs one match: plays its turns, stores it, and tells its members.
///
/// A request only changes what is in memory, most of it in `seats`. Then `step` looks at how things
/// stand, and does what is due: a turn, telling of a change, a write, or the end. So no order of
/// events can leave a match with nothing to wake it. Whatever tells of a change waits for the write
/// that holds it.
class Room final : public std::enable_shared_from_this<Room>, private Seats::Observer {
 public:
  class Observer {
   public:
    /// It is finished, and nobody is in it or expected back.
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
  Seats& seats() { return seats_; }
  /// What a message that tells of the match must wait for.
  PendingWritePtr pending_write() const { return writer_.latest(); }

  bool is_open() const { return is_open_; }
  /// True while the match is being computed, perhaps on another thread.
  bool is_busy() const { return is_open_ && is_computing_; }
  /// Also true for a player whose turn is complete, so that their next request meets the next turn.
  bool is_busy_for(const Member& member) const;
  bool has_untold_changes() const { return is_open_ && has_untold_changes_; }
  /// A `step` has been asked for, and its turn can be played.
  bool owes_turn() const { return is_open_ && !is_paused_ && clock_.owes_turn(); }
  /// Whether its creator has paused it.
  bool is_stopped() const { return clock_.is_stopped(); }
  /// Calls `task` once, when the answer to any of those four may have changed.
  void on_progress(net::Task task) { waiting_.push_back(std::move(task)); }

  void announce(const protocol::message::Notice& notice);
  void announce_rematch(const std::string& id);
  void on_paused();
  void on_resumed(net::Duration pause);
  void write_orders_now() { writer_.write_orders(); }
  void close_if_unused();
  /// This node holds the match no more, so its members are told and cut off.
  void drop(const protocol::message::Notice& why);

  // These may be called only while it is open and not busy.

  const game::Match& match() const { return live_.match(); }
  /// The match as it is now, for another thread to read.
  std::shared_ptr<const game::Match> share_match() const { return live_.share(); }
  /// Tries the entry, which may be slow if it has a loadout. Nothing changes before `then` runs.
  void try_entry(const Entry& entry, const std::function<void(const TriedEntry&)>& then);
  /// Call it from there. The member is told nothing until it has had a snapshot.
  void admit(Member& member, const Entry& entry, const TriedEntry& tried);
  std::string snapshot(Member& member, const protocol::RequestId& id);
  /// The turns and the chat that were kept for the seat.
  std::string missed(std::size_t seat, const protocol::RequestId& id);
  void say(const Chat::Speaker& speaker, const protocol::request::Chat& said);
  void set_playback(Playback playback);
  NextContent& next_content() { return next_content_; }

 private:
  struct Publishing;

  void on_change(Seats::Change change) override;
  void on_begun() override;
  void on_orders(game::PlayerOrders orders) override;
  void on_member_gone() override;

  game::Phase phase() const { return seats_.phase(); }
  const std::vector<Member*>& members() const { return seats_.seating().members(); }
  std::optional<int> remaining_ms() const;
  protocol::RoomStatus status() const;
  void allow_for_return();

  void step();
  void plan();
  Due turn_due() const;
  Due seats_due() const { return is_paused_ ? std::nullopt : seats_.due(); }
  Due expiry_due() const;
  Due overrun_due() const;
  bool has_something_to_publish() const;

  void compute(net::Task work, std::function<void(const MaybeFailure&)> then);
  void publish(bool plays_turn);
  void finish_publishing(Publishing& publishing);
  PendingWritePtr write_checkpoint(Publishing& publishing);
  void account_for_change();
  void account_for_awaited();
  void enforce_memory_limit();
  void wake_waiting();

  void expire();
  void fail(const std::string& cause);
  /// `failure` is the result of a match that did not finish.
  void close(std::optional<store::Report> failure = {});

  MatchServices& services_;
  net::Loop& loop_;
  Observer& observer_;
  const store::Lease lease_;
  const Header header_;
  LiveMatch live_;
  Seats seats_;
  Chat chat_;
  AwaitedFeed awaited_feed_;
  TurnClock clock_;
  Expiry expiry_;
  NextContent next_content_;
  MatchWriter writer_;
  RowKeeper row_keeper_;
  Reporter reporter_;
  Charge charge_;
  Actor actor_;
  std::unique_ptr<net::Timer> timer_;
  std::vector<net::Task> waiting_;

  nav::AtlasPtr atlas_;  ///< a copy, since the match is out of reach while it is being computed
  std::optional<std::string> rematch_;
  std::unique_ptr<Publishing> publishing_;
  net::Time last_order_at_;
  bool is_open_ = true;
  bool is_paused_ = false;  ///< the journal cannot be written
  bool is_computing_ = false;
  bool has_untold_changes_ = false;
  bool must_open_clock_ = false;
};

}  // namespace wreckon::server
