#pragma once

#include <optional>

#include "matches/match_services.hpp"
#include "matches/pending_write.hpp"

namespace wreckon::server {

/// Decides when one match is written to the journal, and follows each write until it is durable.
///
/// Orders are written as notes, and all else as a checkpoint. Changes that come while a checkpoint
/// is being written share the next one, so nobody can queue up more than the disk takes.
class MatchWriter {
 public:
  /// `on_durable` is called after each write.
  MatchWriter(MatchServices& services, net::Loop& loop, const store::Lease& lease,
              net::Task on_durable);

  /// The write that holds, or will hold, the latest change. Null if all is durable.
  PendingWritePtr latest() const;

  /// `cars` is how many the match has.
  void add_orders(game::PlayerOrders orders, int turn, std::size_t cars);
  /// When the orders should be written, if no checkpoint comes first.
  std::optional<net::Time> orders_due() const;
  void write_orders();
  /// For the record of a turn that failed, whose orders were taken from the book.
  void write_last_orders(OpenOrders orders);

  void require_checkpoint();
  bool needs_checkpoint() const { return needs_checkpoint_; }
  bool may_write_checkpoint() const;
  /// It holds every change so far. There is none where nothing is stored.
  PendingWritePtr write_checkpoint(std::optional<store::Checkpoint> checkpoint,
                                   std::vector<store::Report> reports);

  /// No write that is pending will ever be durable.
  void give_up();

 private:
  struct InFlight {
    PendingWritePtr write;
    bool is_checkpoint = false;
  };

  void expect_write();
  store::Journal::Done begin_write(bool is_checkpoint);
  void end_write();

  MatchServices& services_;
  net::Loop& loop_;
  const store::Lease& lease_;
  net::Task on_durable_;
  /// Lets the journal's answers find out that the writer is gone.
  std::shared_ptr<MatchWriter*> self_ = std::make_shared<MatchWriter*>(this);

  std::vector<InFlight> in_flight_;
  PendingWritePtr next_;  ///< not yet begun
  bool needs_checkpoint_ = false;

  OpenOrders unwritten_orders_;
  net::Time orders_due_;
  int turn_of_orders_ = 0;
  int gather_from_turn_ = 0;
  std::size_t notes_ = 0;  ///< since the last checkpoint
};

}  // namespace wreckon::server
