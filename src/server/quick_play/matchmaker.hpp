#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>

#include "fairness/owner.hpp"
#include "net/failure.hpp"
#include "quick_play/setups.hpp"

namespace wreckon::server {

struct Services;

/// A player who wants a seat.
struct Applicant {
  std::string player;
  std::string name;
  Owner owner;
  /// Is called once, on any thread: with the match to join, or with why there is none.
  std::function<void(const std::string& match, const MaybeFailure& refusal)> answer;
};

/// Finds seats for the players who ask this node for quick play.
///
/// It takes all who are asking for one setup at once. They fill this node's waiting matches first,
/// and then whole new ones. The few who are left are sent to a waiting match on another node, or
/// else begin a new one. A seat is held for its player until they join, or fail to.
class Matchmaker {
 public:
  explicit Matchmaker(Services& services) : services_(services) {}

  /// From any thread.
  void ask(QuickPlaySetupPtr setup, Applicant applicant);

 private:
  class Queue;

  Services& services_;
  std::map<std::string, std::shared_ptr<Queue>> queues_;  ///< by setup; for the first worker alone
};

}  // namespace wreckon::server
