#include "wreckon/store/crash_watch.hpp"

#include <semaphore.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <ctime>
#include <utility>
#include <vector>

namespace wreckon::store {
namespace {

constexpr std::array fatal_signals{SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
constexpr std::time_t report_wait_s = 3;
// A signal from outside, such as the watchdog's, is the fault only of work that has hung.
constexpr std::time_t hung_after_s = 10;
constexpr std::size_t most_watched_threads = 1024;
constexpr std::size_t signal_stack_bytes = 64 * 1024;

struct alignas(64) ThreadWork {
  std::atomic<bool> taken;
  std::atomic<const Lease*> lease;
  std::atomic<std::time_t> since_s;
};

// A signal handler can reach only globals.
std::array<ThreadWork, most_watched_threads> thread_work;
thread_local ThreadWork* own_work = nullptr;
std::array<struct sigaction, NSIG> earlier_actions;
std::atomic<const Lease*> culprit;
sem_t crashed;
sem_t reported;

std::time_t coarse_seconds() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
  return now.tv_sec;
}

/// Gives a thread its place in `thread_work`, and a stack on which to handle a stack overflow.
class WatchedThread {
 public:
  WatchedThread() {
    own_work = &unlisted_;
    for (ThreadWork& work : thread_work) {
      if (work.taken.exchange(true)) continue;
      own_work = &work;
      break;
    }
    const stack_t stack{.ss_sp = stack_.data(), .ss_flags = 0, .ss_size = stack_.size()};
    sigaltstack(&stack, &earlier_stack_);
  }
  WatchedThread(const WatchedThread&) = delete;
  WatchedThread& operator=(const WatchedThread&) = delete;
  ~WatchedThread() {
    sigaltstack(&earlier_stack_, nullptr);
    std::exchange(own_work, nullptr)->taken = false;
  }

 private:
  ThreadWork unlisted_;
  std::vector<char> stack_ = std::vector<char>(signal_stack_bytes);
  stack_t earlier_stack_{};
};

const Lease* match_to_blame(const siginfo_t& signal) {
  const bool from_outside = signal.si_code <= 0 && signal.si_pid != getpid();
  if (!from_outside) return own_work != nullptr ? own_work->lease.load() : nullptr;
  for (const ThreadWork& work : thread_work) {
    const Lease* lease = work.lease;
    if (lease != nullptr && coarse_seconds() - work.since_s >= hung_after_s) return lease;
  }
  return nullptr;
}

// Little is safe in a handler, so another thread writes to the journal while this one waits.
void on_fatal_signal(int number, siginfo_t* signal, void* /*context*/) {
  if (const Lease* lease = match_to_blame(*signal)) {
    culprit = lease;
    sem_post(&crashed);
    timespec deadline{};
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += report_wait_s;
    while (sem_timedwait(&reported, &deadline) != 0 && errno == EINTR) continue;
  }
  sigaction(number, &earlier_actions[number], nullptr);
  raise(number);
}

}  // namespace

CrashWatch::CrashWatch(Journal& journal) {
  sem_init(&crashed, 0, 0);
  sem_init(&reported, 0, 0);
  reporter_ = std::thread([&journal] {
    while (sem_wait(&crashed) != 0) continue;
    if (const Lease* lease = culprit) journal.blame(*lease, [] { sem_post(&reported); });
  });
  struct sigaction action{};
  action.sa_sigaction = on_fatal_signal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (const int number : fatal_signals) sigaction(number, &action, &earlier_actions[number]);
}

CrashWatch::~CrashWatch() {
  for (const int number : fatal_signals) sigaction(number, &earlier_actions[number], nullptr);
  sem_post(&crashed);
  reporter_.join();
}

WorkingOn::WorkingOn(const Lease& lease) {
  thread_local const WatchedThread watched;
  outer_ = own_work->lease.load(std::memory_order_relaxed);
  own_work->since_s.store(coarse_seconds(), std::memory_order_relaxed);
  own_work->lease.store(&lease, std::memory_order_release);
}

WorkingOn::~WorkingOn() { own_work->lease.store(outer_, std::memory_order_release); }

}  // namespace wreckon::store
