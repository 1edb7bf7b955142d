#include "fairness/scheduler.hpp"

#include "status/log.hpp"

namespace wreckon::server {
namespace {

using std::chrono::microseconds;

// Sockets and timers are looked at between slices.
constexpr microseconds slice_time{500};
// An owner's steps run together for this long, so that a turn's find their data in the cache.
constexpr microseconds quantum{200};
// A computation that is expected to take longer starts in the background.
constexpr microseconds slow_computation{2000};
// Those that are known to be slow wait while this many run. A quick one never waits for others'.
constexpr std::size_t most_in_background = 64;
// The longest may take only some of those threads, so that the rest need not wait for them.
constexpr microseconds long_computation{10'000};
constexpr std::size_t most_for_long = 16;
// One that should be quick may turn out slow, so an owner has only so many surprises at once.
constexpr int most_in_background_per_owner = 4;

void run_logging_faults(const net::Task& task) {
  try {
    task();
  } catch (const std::exception& error) {
    log::error("a task failed, and the rest go on: {}", error.what());
  }
}

}  // namespace

/// One owner's part of the loop.
struct Scheduler::Share : FairQueueEntry {
  FairQueue<Job> ready;
  std::vector<JobPtr> awaiting_own_thread;
  int in_background = 0;
};

/// An actor's state, which outlives the actor for as long as it is queued or computing.
struct Scheduler::Job final : FairQueueEntry, net::Computation, std::enable_shared_from_this<Job> {
  enum class Stage { none, ready, awaiting_thread, running };

  Job(Scheduler& its_scheduler, std::shared_ptr<Share> its_share, net::Task its_step)
      : scheduler(its_scheduler), share(std::move(its_share)), step(std::move(its_step)) {
    served = share->ready.level();
  }
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  virtual ~Job() = default;

  bool is_slow() const { return expected_cost > slow_computation; }
  bool has_work() const { return !is_cancelled && (is_awake || stage == Stage::ready); }

  void run() override {
    try {
      work();
    } catch (const std::exception& thrown) {
      error.emplace(thrown);
    }
  }

  void on_backgrounded() override {
    scheduler.enter_background(shared_from_this());
    scheduler.charge_job(scheduler.loop_.now());
    scheduler.release_share();
    scheduler.slice_is_due_ = false;
    scheduler.run_soon();
  }

  void on_finished(net::Duration time) override {
    scheduler.leave_background(shared_from_this(), time);
  }

  void forget_computation() {
    if (stage == Stage::running) return;
    work = nullptr;
    then = nullptr;
  }

  /// Calls `then`, which may ask for the next computation.
  void conclude() {
    const Computed result{expected_cost, std::exchange(error, std::nullopt)};
    const auto go_on = std::exchange(then, nullptr);
    work = nullptr;
    stage = Stage::none;
    has_result = false;
    run_logging_faults([&] { go_on(result); });
  }

  Scheduler& scheduler;
  std::shared_ptr<Share> share;
  net::Task step;
  bool is_awake = false;
  bool is_cancelled = false;

  Stage stage = Stage::none;
  net::Task work;
  std::function<void(const Computed&)> then;
  MaybeFailure error;
  bool has_result = false;
  net::Duration expected_cost{};
  std::optional<net::Time> in_background_since;
  std::shared_ptr<Share> background_payer;
};

Scheduler::~Scheduler() {
  // Jobs hold their shares, and their computations hold their actors.
  std::vector<JobPtr> jobs(in_background_.begin(), in_background_.end());
  for (const JobPtr& job : jobs) job->stage = Job::Stage::none;
  jobs.insert(jobs.end(), awaiting_any_thread_.begin(), awaiting_any_thread_.end());
  for (const auto& [owner, known] : shares_) {
    const std::shared_ptr<Share> share = known.lock();
    if (!share) continue;
    while (!share->ready.empty()) jobs.push_back(share->ready.pop());
    for (JobPtr& job : std::exchange(share->awaiting_own_thread, {})) jobs.push_back(job);
  }
  for (const JobPtr& job : jobs) job->forget_computation();
}

void Scheduler::submit(const Owner& owner, net::Task task) {
  const JobPtr job = make_job(owner, std::move(task));
  job->is_awake = true;
  enqueue(job);
}

Scheduler::JobPtr Scheduler::make_job(const Owner& owner, net::Task step) {
  return std::make_shared<Job>(*this, share_of(owner), std::move(step));
}

std::shared_ptr<Scheduler::Share> Scheduler::share_of(const Owner& owner) {
  sweeper_.sweep(shares_);
  std::weak_ptr<Share>& known = shares_[owner];
  if (auto share = known.lock()) return share;
  auto share = std::make_shared<Share>();
  share->served = ready_.level();
  known = share;
  return share;
}

void Scheduler::enqueue(const JobPtr& job) {
  // What is running is queued again once it has been charged.
  if (job == running_) return;
  job->share->ready.push(job);
  if (job->share != running_share_) ready_.push(job->share);
  run_soon();
}

void Scheduler::run_soon() {
  if (ready_.empty() || std::exchange(slice_is_due_, true)) return;
  loop_.post([this] { run_slice(); });
}

void Scheduler::run_slice() {
  net::Time now = loop_.now();
  for (const net::Time until = now + slice_time; !ready_.empty() && now < until;) {
    running_share_ = ready_.pop();
    for (const net::Time end = now + quantum; !running_share_->ready.empty() && now < end;) {
      running_ = running_share_->ready.pop();
      running_since_ = now;
      if (!run(running_)) return;
      now = loop_.now();
      charge_job(now);
    }
    release_share();
  }
  slice_is_due_ = false;
  run_soon();
}

bool Scheduler::try_step_now(const JobPtr& job) {
  Share& share = *job->share;
  if (running_share_ || share.is_queued || job->is_queued || job->has_work()) return false;
  if (share.served >= ready_.level()) return false;
  ready_.limit_credit(share);
  running_share_ = job->share;
  running_ = job;
  running_since_ = loop_.now();
  run_logging_faults(running_->step);
  charge_job(loop_.now());
  release_share();
  run_soon();
  return true;
}

/// False if the loop has gone on without this thread.
bool Scheduler::run(const JobPtr& job) {
  if (job->is_cancelled) {
    job->forget_computation();
  } else if (job->has_result) {
    job->conclude();
  } else if (job->stage != Job::Stage::ready) {
    if (std::exchange(job->is_awake, false)) run_logging_faults(job->step);
  } else if (may_compute(*job)) {
    job->stage = Job::Stage::running;
    if (job->is_slow()) {
      enter_background(job);
      loop_.compute_in_background(*job);
    } else {
      const std::optional<net::Duration> took = loop_.compute(*job);
      if (!took) return false;
      job->expected_cost = *took;
      job->conclude();
    }
  } else {
    job->stage = Job::Stage::awaiting_thread;
    (job->share->in_background > 0 ? job->share->awaiting_own_thread : awaiting_any_thread_)
        .push_back(job);
  }
  return true;
}

bool Scheduler::may_compute(const Job& job) const {
  if (!job.is_slow()) return job.share->in_background < most_in_background_per_owner;
  const std::size_t most =
      job.expected_cost > long_computation ? most_for_long : most_in_background;
  return job.share->in_background == 0 && in_background_.size() < most;
}

void Scheduler::charge_job(net::Time now) {
  const JobPtr job = std::exchange(running_, nullptr);
  job->served += now - running_since_;
  running_share_->served += now - running_since_;
  if (job->has_work()) enqueue(job);
}

void Scheduler::release_share() {
  const std::shared_ptr<Share> share = std::exchange(running_share_, nullptr);
  if (!share->ready.empty()) ready_.push(share);
}

void Scheduler::enter_background(const JobPtr& job) {
  job->in_background_since = loop_.now();
  job->background_payer = job->share;
  ++job->share->in_background;
  in_background_.insert(job);
}

void Scheduler::leave_background(const JobPtr& job, net::Duration took) {
  const std::shared_ptr<Share> payer = std::exchange(job->background_payer, nullptr);
  --payer->in_background;
  in_background_.erase(job);
  // All try again. The job pays as for a slow step, so those that waited get the thread before it.
  for (auto* waiting : {&payer->awaiting_own_thread, &awaiting_any_thread_}) {
    for (const JobPtr& next : std::exchange(*waiting, {})) {
      next->stage = Job::Stage::ready;
      enqueue(next);
    }
  }
  job->served += slow_computation;
  job->in_background_since.reset();
  job->expected_cost = took;
  job->has_result = true;
  job->stage = Job::Stage::ready;
  enqueue(job);
}

Actor::Actor(Scheduler& scheduler, const Owner& owner, net::Task step)
    : scheduler_(scheduler), job_(scheduler.make_job(owner, std::move(step))) {}

Actor::~Actor() { job_->is_cancelled = true; }

void Actor::set_owner(const Owner& owner) {
  job_->share = scheduler_.share_of(owner);
  job_->served = job_->share->ready.level();
}

void Actor::wake() {
  job_->is_awake = true;
  scheduler_.enqueue(job_);
}

void Actor::step_or_wake() {
  if (!scheduler_.try_step_now(job_)) wake();
}

void Actor::compute(net::Task work, std::function<void(const Computed&)> then) {
  job_->work = std::move(work);
  job_->then = std::move(then);
  job_->stage = Scheduler::Job::Stage::ready;
  scheduler_.enqueue(job_);
}

void Actor::expect_cost(net::Duration cost) { job_->expected_cost = cost; }

std::optional<net::Time> Actor::in_background_since() const { return job_->in_background_since; }

}  // namespace wreckon::server
