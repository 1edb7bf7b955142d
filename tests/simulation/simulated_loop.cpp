#include "simulated_loop.hpp"

#include <utility>

namespace wreckon::simulation {

namespace net = server::net;

namespace {

class SimulatedTimer final : public net::Timer {
 public:
  SimulatedTimer(Timeline& timeline, Task on_time)
      : timeline_(timeline), state_(std::make_shared<State>(std::move(on_time))) {}
  ~SimulatedTimer() override { cancel(); }

  void set(Time due) override {
    if (std::exchange(state_->due, due) == due) return;
    timeline_.at(due + timeline_.up_to(200us), [state = state_, due] {
      if (state->due != due) return;
      state->due.reset();
      state->on_time();
    });
  }
  void cancel() override { state_->due.reset(); }

 private:
  struct State {
    explicit State(Task task) : on_time(std::move(task)) {}
    Task on_time;
    std::optional<Time> due;
  };

  Timeline& timeline_;
  std::shared_ptr<State> state_;
};

}  // namespace

void SimulatedLoop::after(Duration delay, Task task) {
  timeline_.after(delay, [alive = std::weak_ptr(is_alive_), task = std::move(task)] {
    if (!alive.expired()) task();
  });
}

void SimulatedLoop::post(Task task) {
  if (task) posted_.push_back(std::move(task));
  if (posted_.empty() || std::exchange(is_scheduled_, true)) return;
  after(timeline_.up_to(timeline_.chance(2) ? 20'000us : 100us), [this] {
    is_scheduled_ = false;
    run_next();
    post(nullptr);
  });
}

void SimulatedLoop::run_next() {
  if (posted_.empty()) return;
  const Task task = std::move(posted_.front());
  posted_.pop_front();
  task();
  if (overran_ != nullptr) std::exchange(overran_, nullptr)->on_backgrounded();
}

bool SimulatedLoop::drain() {
  const bool had_tasks = !posted_.empty();
  while (!posted_.empty()) run_next();
  return had_tasks;
}

std::unique_ptr<net::Timer> SimulatedLoop::make_timer(Task on_time) {
  return std::make_unique<SimulatedTimer>(timeline_, std::move(on_time));
}

std::unique_ptr<net::Socket> SimulatedLoop::make_socket(net::Descriptor descriptor,
                                                        net::Socket::Observer& observer) {
  return pipes_.at(descriptor.number)->attach(observer, descriptor.number);
}

std::optional<Duration> SimulatedLoop::compute(net::Computation& computation) {
  if (timeline_.chance(90)) {
    computation.run();
    const Duration took = timeline_.up_to(800us);
    timeline_.spend(took);
    return took;
  }
  overran_ = &computation;
  compute_in_background(computation);
  return std::nullopt;
}

// It runs first or last, so that either side's use of the other's data shows.
void SimulatedLoop::compute_in_background(net::Computation& computation) {
  const bool runs_first = timeline_.chance(50);
  const Duration took = timeline_.up_to(timeline_.one_of({2ms, 10ms, 150ms}));
  if (runs_first) computation.run();
  after(took, [this, &computation, runs_first, took] {
    if (!runs_first) computation.run();
    post([&computation, took] { computation.on_finished(took); });
  });
}

}  // namespace wreckon::simulation
