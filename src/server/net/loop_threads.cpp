#include "net/loop_threads.hpp"

#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

#include <utility>

#include "status/log.hpp"

namespace wreckon::server::net {
namespace {

// A computation holds up the loop for one or two of these.
constexpr auto standby_interval = std::chrono::milliseconds(2);
// A runner that uses no CPU is waiting for a core, which another thread would do too, or for a
// lock.
constexpr int most_intervals_without_cpu = 5;
constexpr int background_niceness = 10;

thread_local bool is_replaced = false;

Duration cpu_time(clockid_t thread) {
  timespec time{};
  clock_gettime(thread, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

}  // namespace

// On Linux, each thread has a priority of its own.
LoopThreads::LoopThreads(Loop& loop, std::string name, Task run_loop)
    : loop_(loop),
      name_(std::move(name)),
      run_loop_(std::move(run_loop)),
      background_priority_(getpriority(PRIO_PROCESS, 0) + background_niceness) {
  if (!try_to_spawn([this] { become_runner(); })) throw std::runtime_error("no thread to run on");
}

LoopThreads::~LoopThreads() { threads_.clear(); }

bool LoopThreads::was_replaced() { return is_replaced; }

bool LoopThreads::try_to_spawn(Task body) {
  const std::scoped_lock lock(mutex_);
  threads_.remove_if([](const Thread& thread) { return thread.has_ended.load(); });
  Thread& added = threads_.emplace_back();
  try {
    added.thread = std::jthread([this, &added, body = std::move(body)] {
      pthread_setname_np(pthread_self(), name_.c_str());
      body();
      added.has_ended = true;
    });
    return true;
  } catch (const std::system_error& error) {
    log::error("cannot start a thread, so slow work holds up other matches: {}", error.what());
    threads_.pop_back();
    return false;
  }
}

void LoopThreads::become_runner() {
  {
    const std::scoped_lock lock(mutex_);
    runner_ = gettid();
    pthread_getcpuclockid(pthread_self(), &runner_cpu_);
  }
  run_loop_();
  if (is_replaced) return;
  const std::scoped_lock lock(mutex_);
  is_running_ = false;
  changed_.notify_all();
}

std::optional<Duration> LoopThreads::compute(Computation& computation) {
  if (!has_standby_) has_standby_ = try_to_spawn([this] { stand_by(); });
  const Duration began = cpu_time(CLOCK_THREAD_CPUTIME_ID);
  const Time began_at = loop_.now();
  current_ = &computation;
  std::uint64_t own = ++computations_;
  if (standby_sleeps_) {
    const std::scoped_lock lock(mutex_);
    standby_sleeps_ = false;
    changed_.notify_all();
  }
  computation.run();
  // The thread's own clock costs a system call, and matters only if the time seems long.
  Duration took = loop_.now() - began_at;
  if (took > standby_interval / 4) took = cpu_time(CLOCK_THREAD_CPUTIME_ID) - began;
  if (computations_.compare_exchange_strong(own, own + 1)) return took;
  is_replaced = true;
  finish_background(computation, took);
  return std::nullopt;
}

void LoopThreads::compute_in_background(Computation& computation) {
  const auto run = [this, &computation] {
    const Duration began = cpu_time(CLOCK_THREAD_CPUTIME_ID);
    computation.run();
    finish_background(computation, cpu_time(CLOCK_THREAD_CPUTIME_ID) - began);
  };
  {
    const std::scoped_lock lock(mutex_);
    ++in_background_;
  }
  const bool has_thread = try_to_spawn([this, run] {
    setpriority(PRIO_PROCESS, 0, background_priority_);
    run();
  });
  if (!has_thread) run();
}

void LoopThreads::finish_background(Computation& computation, Duration took) {
  const std::scoped_lock lock(mutex_);
  loop_.post([&computation, took] { computation.on_finished(took); });
  --in_background_;
}

void LoopThreads::stand_by() {
  {
    std::unique_lock lock(mutex_);
    if (!wait_for_slow_computation(lock)) return;
    ++in_background_;
    setpriority(PRIO_PROCESS, runner_, background_priority_);
  }
  has_standby_ = false;
  current_->on_backgrounded();
  become_runner();
}

bool LoopThreads::wait_for_slow_computation(std::unique_lock<std::mutex>& lock) {
  int intervals = 0;
  while (is_running_) {
    std::uint64_t seen = computations_;
    const bool is_computing = seen % 2 == 1;
    const Duration cpu_before = is_computing ? cpu_time(runner_cpu_) : Duration{};
    if (changed_.wait_for(lock, standby_interval, [this] { return !is_running_; })) break;
    if (computations_ != seen) {
      intervals = 0;
    } else if (is_computing) {
      const bool is_slow = cpu_time(runner_cpu_) - cpu_before > standby_interval / 2 ||
                           ++intervals >= most_intervals_without_cpu;
      if (is_slow && computations_.compare_exchange_strong(seen, seen + 1)) return true;
    } else {
      // An idle server uses no CPU.
      standby_sleeps_ = true;
      changed_.wait(lock, [&] { return computations_ != seen || !is_running_; });
      standby_sleeps_ = false;
    }
  }
  return false;
}

bool LoopThreads::stop() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return !is_running_; });
  return in_background_ == 0;
}

}  // namespace wreckon::server::net
