#include "wreckon/loadtest/loadtest.hpp"

#include <fmt/core.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <fstream>

#include "table.hpp"

namespace wreckon::loadtest {
namespace {

// More at once would overflow the server's queue of connections to accept.
constexpr int tables_seated_at_once = 32;
constexpr rlim_t spare_descriptors = 64;

struct ProcessUsage {
  double cpu_us = 0;
  double resident_kib = 0;
};

ProcessUsage usage_of(int pid) {
  if (pid == 0) return {};
  clockid_t clock{};
  timespec cpu{};
  double pages = 0;
  double resident_pages = 0;
  if (clock_getcpuclockid(pid, &clock) != 0 || clock_gettime(clock, &cpu) != 0 ||
      !(std::ifstream(fmt::format("/proc/{}/statm", pid)) >> pages >> resident_pages)) {
    throw std::runtime_error(fmt::format("there is no process {} to measure", pid));
  }
  return {cpu.tv_sec * 1e6 + cpu.tv_nsec / 1e3, resident_pages * sysconf(_SC_PAGESIZE) / 1024};
}

void make_room_for(rlim_t connections) {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
  if (limit.rlim_max >= connections + spare_descriptors) return;
  throw std::runtime_error(fmt::format("{} connections need more open files than the limit of {}",
                                       connections, limit.rlim_max));
}

Latency percentiles(std::vector<float>& latencies_ms) {
  if (latencies_ms.empty()) return {};
  std::ranges::sort(latencies_ms);
  const auto at = [&](double share) {
    return latencies_ms[static_cast<std::size_t>(std::ceil(share * latencies_ms.size())) - 1];
  };
  return {at(0.5), at(0.9), at(0.99), at(1)};
}

class Tables {
 public:
  explicit Tables(Trial& trial) : trial_(trial) {
    for (int number = 0; number < trial.plan.matches; ++number) tables_.emplace_back(trial, number);
    watch_for_stall();
  }

  void seat() {
    each(tables_seated_at_once, [](Table& table, const auto& done) { table.play_to(0, done); });
  }
  void play_to(int turns) {
    each(tables_.size(), [=](Table& table, const auto& done) { table.play_to(turns, done); });
  }
  void check() {
    each(tables_.size(), [](Table& table, const auto& done) { table.check(done); });
  }

  std::uint64_t turns_played() const {
    std::uint64_t turns = 0;
    for (const Table& table : tables_) turns += table.turns_played();
    return turns;
  }

 private:
  /// Runs a job on every table, on so many at a time, and returns when all are done.
  void each(std::size_t at_once, const std::function<void(Table&, std::function<void()>)>& job) {
    std::size_t begun = 0;
    std::size_t done = 0;
    std::function<void()> begin_next = [&] {
      if (begun == tables_.size()) return;
      job(tables_[begun++], [&] {
        ++jobs_done_;
        if (++done == tables_.size()) trial_.network.stop();
        if (at_once < tables_.size()) begin_next();
      });
    };
    trial_.network.at(Clock::now(), [&] {
      for (std::size_t count = 0; count < at_once; ++count) begin_next();
    });
    trial_.network.run();
  }

  void watch_for_stall(int idle_s = 0) {
    const Plan& plan = trial_.plan;
    if (idle_s >= plan.time_out_s + plan.pace_ms / 1000) {
      throw std::runtime_error(
          fmt::format("no match has moved on for {} seconds{}{}", idle_s,
                      trial_.last_trouble.empty() ? "" : "; last heard: ", trial_.last_trouble));
    }
    trial_.network.at(Clock::now() + std::chrono::seconds(1), [this, idle_s, before = progress()] {
      watch_for_stall(progress() > before ? 0 : idle_s + 1);
    });
  }

  std::uint64_t progress() const { return turns_played() + jobs_done_; }

  Trial& trial_;
  std::deque<Table> tables_;
  std::uint64_t jobs_done_ = 0;
};

}  // namespace

Report run(const Plan& plan) {
  make_room_for(static_cast<rlim_t>(plan.matches) * plan.players);
  Trial trial(plan);
  for (const std::string& server : plan.servers) trial.servers.push_back(read_target(server));
  const ProcessUsage idle = usage_of(plan.server_pid);

  Tables tables(trial);
  tables.seat();
  tables.play_to(plan.warm_up_turns);

  const ProcessUsage before = usage_of(plan.server_pid);
  const std::uint64_t turns_before = tables.turns_played();
  const auto began = Clock::now();
  trial.is_measuring = true;
  tables.play_to(plan.warm_up_turns + plan.turns);
  trial.is_measuring = false;
  Report& report = trial.report;
  report.seconds = std::chrono::duration<double>(Clock::now() - began).count();
  const ProcessUsage after = usage_of(plan.server_pid);
  report.turns = tables.turns_played() - turns_before;
  tables.check();

  report.latency = percentiles(trial.latencies_ms);
  report.bytes_per_client_turn = trial.bytes_received / std::max<double>(1, trial.client_turns);
  if (plan.server_pid != 0) {
    report.server_cpu_us_per_turn =
        (after.cpu_us - before.cpu_us) / std::max<double>(1, report.turns);
    report.server_kib_per_match = (after.resident_kib - idle.resident_kib) / plan.matches;
  }
  return report;
}

}  // namespace wreckon::loadtest
