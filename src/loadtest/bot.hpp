#pragma once

#include <nlohmann/json.hpp>

#include "trial.hpp"

namespace wreckon::loadtest {

class Table;

/// One player. It follows redirects, comes back after any break, and checks that the server has
/// lost nothing that it was told.
class Bot final : private Listener {
 public:
  /// A `sampled` bot keeps the whole state, and compares it with fresh snapshots.
  Bot(Trial& trial, Table& table, int number, Target server, bool sampled);

  /// Creates the table's match if that is this bot's job, and joins it once it exists.
  void enter();
  void leave();
  /// Sends orders for the open turn, and returns whether it had a car to order.
  bool give_orders();
  void check_state();

  /// The turn that is open, or 0 before it is seated in a match that has begun.
  int turn() const { return is_seated_ && has_begun_ ? turn_ : 0; }
  bool is_finished() const { return is_seated_ && is_finished_; }
  bool is_checking() const { return checks_asked_ > 0; }

 private:
  using Json = nlohmann::json;

  void connect();
  void come_back_after(Clock::duration delay);
  void on_message(std::string_view text, std::size_t wire_bytes) override;
  void on_closed(const std::string& why) override;
  void on_welcome(const Json& welcome);
  void on_snapshot(Json& snapshot);
  void on_turn(int turn);
  void on_preview(const Json& preview);
  void on_error(const Json& error);
  void take_patch(const Json& patch);
  void send_orders(const std::string& car, std::string_view fire = {});
  std::string move_of(const std::string& car) const;
  Target target_of(const Json& node) const;
  void record_fault(std::string_view what);

  Trial& trial_;
  Table& table_;
  const int number_;
  const bool sampled_;

  Target server_;
  std::size_t next_server_;
  std::shared_ptr<Link> link_;
  std::string token_;
  bool is_welcome_ = false;
  bool is_seated_ = false;
  bool is_joining_ = false;

  bool has_begun_ = false;
  bool is_finished_ = false;
  int turn_ = 0;
  int ordered_turn_ = 0;
  int acked_turn_ = 0;
  std::vector<std::string> cars_;  ///< its own, that are still in play
  Json state_;
  int checks_asked_ = 0;
};

}  // namespace wreckon::loadtest
