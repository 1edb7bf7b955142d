#pragma once

#include <memory>
#include <unordered_map>
#include <unordered_set>

#include "fairness/fair_queue.hpp"
#include "fairness/owner.hpp"
#include "fairness/sweeper.hpp"
#include "net/failure.hpp"
#include "net/loop.hpp"

namespace wreckon::server {

/// How a computation went.
struct Computed {
  net::Duration took{};
  MaybeFailure error;
};

/// Decides whose work runs next on one loop. Owners share it equally, and each owner's share is
/// split equally among its actors. Slow computations run in the background, a few at a time.
class Scheduler {
 public:
  explicit Scheduler(net::Loop& loop) : loop_(loop) {}
  ~Scheduler();

  /// Runs `task` once, in the owner's share.
  void submit(const Owner& owner, net::Task task);

 private:
  friend class Actor;
  struct Share;
  struct Job;
  using JobPtr = std::shared_ptr<Job>;

  JobPtr make_job(const Owner& owner, net::Task step);
  std::shared_ptr<Share> share_of(const Owner& owner);
  void enqueue(const JobPtr& job);
  void run_soon();
  void run_slice();
  bool run(const JobPtr& job);
  bool may_compute(const Job& job) const;
  void enter_background(const JobPtr& job);
  void leave_background(const JobPtr& job, net::Duration took);
  bool try_step_now(const JobPtr& job);
  void charge_job(net::Time now);
  void release_share();

  net::Loop& loop_;
  FairQueue<Share> ready_;
  std::unordered_map<Owner, std::weak_ptr<Share>> shares_;
  Sweeper sweeper_;
  std::unordered_set<JobPtr> in_background_;
  std::vector<JobPtr> awaiting_any_thread_;
  JobPtr running_;
  std::shared_ptr<Share> running_share_;
  net::Time running_since_;
  bool slice_is_due_ = false;
};

/// A session or a match, as the scheduler sees it: something that works a short step at a time.
class Actor {
 public:
  Actor(Scheduler& scheduler, const Owner& owner, net::Task step);
  Actor(const Actor&) = delete;
  Actor& operator=(const Actor&) = delete;
  /// Nothing more is called, though a computation that has begun runs to its end.
  ~Actor();

  void set_owner(const Owner& owner);
  /// Has `step` called soon.
  void wake();
  /// The same, but at once if its owner would go first anyway. The step may destroy the actor.
  void step_or_wake();
  /// Runs `work`, which may take any time and so may end up on another thread, and afterwards
  /// `then` on the loop. One at a time; steps go on meanwhile.
  void compute(net::Task work, std::function<void(const Computed&)> then);
  /// For the first computation. After that, each is expected to take as long as the last.
  void expect_cost(net::Duration cost);
  /// When its computation began, if that is in the background.
  std::optional<net::Time> in_background_since() const;

 private:
  Scheduler& scheduler_;
  Scheduler::JobPtr job_;
};

}  // namespace wreckon::server
