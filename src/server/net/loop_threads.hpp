#pragma once

#include <atomic>
#include <condition_variable>
#include <list>
#include <mutex>
#include <string>
#include <thread>

#include "net/loop.hpp"

namespace wreckon::server::net {

/// The threads of one loop. The runner runs its tasks, and computations with them, so that a quick
/// one costs no change of thread. A standby watches. When a computation lasts too long, the standby
/// becomes the runner, and the old runner finishes the computation at a lower priority, and ends.
class LoopThreads {
 public:
  /// Each runner calls `run_loop`, which must return once `was_replaced`.
  LoopThreads(Loop& loop, std::string name, Task run_loop);
  LoopThreads(const LoopThreads&) = delete;
  LoopThreads& operator=(const LoopThreads&) = delete;
  ~LoopThreads();

  /// As in Loop.
  std::optional<Duration> compute(Computation& computation);
  void compute_in_background(Computation& computation);
  /// Whether the calling thread was a runner, and is one no more.
  static bool was_replaced();

  /// Once the loop has been told to stop, waits for the runner. False if computations remain.
  bool stop();

 private:
  struct Thread {
    std::atomic<bool> has_ended = false;
    std::jthread thread;
  };

  bool try_to_spawn(Task body);
  void become_runner();
  void stand_by();
  bool wait_for_slow_computation(std::unique_lock<std::mutex>& lock);
  void finish_background(Computation& computation, Duration took);

  Loop& loop_;
  const std::string name_;
  const Task run_loop_;
  const int background_priority_;

  /// Odd while the runner is in a computation. Whoever makes it even again has the loop.
  std::atomic<std::uint64_t> computations_ = 0;
  Computation* current_ = nullptr;
  bool has_standby_ = false;
  std::atomic<bool> standby_sleeps_ = false;

  std::mutex mutex_;  ///< guards the rest
  std::condition_variable changed_;
  pid_t runner_ = 0;
  clockid_t runner_cpu_{};
  int in_background_ = 0;
  bool is_running_ = true;
  std::list<Thread> threads_;
};

}  // namespace wreckon::server::net
