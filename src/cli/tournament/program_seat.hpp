#pragma once

#include <chrono>
#include <functional>
#include <vector>

#include "child_process.hpp"
#include "entrants.hpp"
#include "wreckon/protocol/broadcaster.hpp"

namespace wreckon::cli::tournament {

/// A match that outside programs play, and what they have been told of it.
struct HostedMatch {
  game::Match& match;
  protocol::Broadcaster broadcaster;
  std::vector<game::PlayerOrders> orders;  ///< for the open turn
  std::chrono::milliseconds deadline;
};

/// Answers one outside program as a server would that had only this match. All that waits for the
/// program throws a ProgramFault if it hangs or dies.
class ProgramSeat {
 public:
  ProgramSeat(HostedMatch& hosted, std::size_t seat, const Entrant& entrant,
              const std::filesystem::path& folder);

  /// Answers requests as far as its `join`, whose snapshot comes when the match has begun.
  void wait_for_join();
  void send_first_snapshot();
  /// Answers requests until each of its cars that the turn waits for has orders.
  void wait_for_orders();
  void tell(const protocol::Broadcast& broadcast);
  /// Lets it read the result and exit.
  void finish();

 private:
  void serve_until(const std::function<bool()>& is_done, std::string_view awaited);
  void answer(const std::string& line);
  bool is_awaited() const;
  CarId own_car(CarId asked) const;
  std::string snapshot() const;

  // Each gives the reply, or throws a Refusal.
  std::string reply_to(const protocol::request::Hello& hello);
  std::string reply_to(const protocol::request::List& list) const;
  std::string reply_to(const protocol::request::Create& create) const;
  std::string reply_to(const protocol::request::Join& join);
  std::string reply_to(const protocol::request::Sync& sync) const;
  std::string reply_to(const protocol::request::Map& map) const;
  std::string reply_to(const protocol::request::Catalogue& catalogue) const;
  std::string reply_to(const protocol::request::Preview& preview) const;
  std::string reply_to(const protocol::request::Orders& orders);
  std::string reply_to(const protocol::request::Ping& ping) const;
  std::string reply_to(const protocol::request::Leave& leave) const;
  std::string reply_to(const protocol::request::Resign& resign) const;
  template <class Other>
  std::string reply_to(const Other& other) const;

  HostedMatch& hosted_;
  std::size_t seat_;
  std::string name_;
  ChildProcess process_;
  protocol::RequestId id_;  ///< of the request in hand
  std::string last_refusal_;
  bool has_greeted_ = false;
  bool has_joined_ = false;
};

}  // namespace wreckon::cli::tournament
