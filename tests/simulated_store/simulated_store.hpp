#pragma once

#include <chrono>

#include "wreckon/store/archive.hpp"
#include "wreckon/store/journal.hpp"

namespace wreckon::store {

/// The real journal on one thread, with a simulated clock, and a database in memory that outlives
/// its nodes. The same calls give the same results.
class SimulatedStore {
 public:
  using Clock = std::chrono::steady_clock;

  /// The simulation's event loop. It may run a task late, which models a slow disk.
  struct Loop {
    std::function<Clock::time_point()> now;
    std::function<void(Clock::time_point, std::function<void()>)> run_at;
  };

  enum class Fault {
    none,
    stalled,      ///< the journal does nothing at all, as in a hung disk or a frozen process
    disk_full,    ///< commits fail, and reads work
    cut_off,      ///< everything fails
    answer_lost,  ///< commits succeed, and are reported as failed
  };

  /// One process. Destroying it without `journal().stop()` is a kill: nothing more is written or
  /// called back. Its tasks that are still in the loop do nothing.
  class Node {
   public:
    virtual ~Node() = default;
    virtual Journal& journal() = 0;
    virtual void set_fault(Fault fault) = 0;
  };

  /// Unless it is a fleet, it takes one node at a time.
  SimulatedStore(Loop loop, bool is_fleet, Retention retention = {});
  ~SimulatedStore();

  std::unique_ptr<Node> add_node();
  /// What is durable now.
  std::unique_ptr<Archive> open_archive();
  /// An open or closed match as it is durable now, without its content.
  std::optional<AdoptedMatch> stored(const std::string& match);
  /// Empties it for another run, far sooner than a new one is made. No node may be left.
  void clear();

 private:
  struct Shared;
  class Process;
  std::shared_ptr<Shared> shared_;
};

}  // namespace wreckon::store
