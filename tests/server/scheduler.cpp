#include "fairness/scheduler.hpp"

#include <future>
#include <list>

#include "net/asio_loop.hpp"
#include "support/catch.hpp"

namespace wreckon::server {
namespace {

using namespace std::chrono_literals;

/// A loop whose time passes only when a test says so, and whose computations are never quick.
struct ManualLoop final : net::Loop {
  net::Time now() const override { return time; }
  void post(net::Task task) override { posted.push_back(std::move(task)); }
  std::unique_ptr<net::Timer> make_timer(net::Task /*on_time*/) override { return nullptr; }
  std::unique_ptr<net::Socket> make_socket(net::Descriptor /*descriptor*/,
                                           net::Socket::Observer& /*observer*/) override {
    return nullptr;
  }
  std::optional<net::Duration> compute(net::Computation& computation) override {
    compute_in_background(computation);
    posted.emplace_front([&computation] { computation.on_backgrounded(); });
    return std::nullopt;
  }
  void compute_in_background(net::Computation& computation) override {
    background.push_back(&computation);
  }

  void run_for(net::Duration length) {
    for (const net::Time end = time + length; !posted.empty() && time < end;) {
      const net::Task task = std::move(posted.front());
      posted.pop_front();
      task();
    }
  }

  net::Time time;
  std::list<net::Task> posted;
  std::vector<net::Computation*> background;
};

/// An actor that always has more to do.
struct Greedy {
  Greedy(Scheduler& scheduler, ManualLoop& loop, const Owner& owner, net::Duration step)
      : actor(scheduler, owner, [this, &loop, step] {
          loop.time += step;
          served += step;
          actor.wake();
        }) {
    actor.wake();
  }

  Actor actor;
  net::Duration served{};
};

TEST_CASE("owners share a loop equally, however many actors they have and however dear") {
  ManualLoop loop;
  Scheduler scheduler(loop);
  std::list<Greedy> crowd;
  for (int i = 0; i < 50; ++i) crowd.emplace_back(scheduler, loop, "crowd", i % 2 == 0 ? 1ms : 4ms);
  const Greedy alone(scheduler, loop, "alone", 100us);
  loop.run_for(10s);
  CHECK(std::chrono::abs(alone.served - 5s) < 10ms);
  for (const Greedy& each : crowd) CHECK(std::chrono::abs(each.served - 100ms) < 10ms);
}

TEST_CASE("an owner who asks for little goes ahead of all who are busy") {
  ManualLoop loop;
  Scheduler scheduler(loop);
  net::Time served_at;
  Actor modest(scheduler, "modest", [&] { served_at = loop.time; });
  std::list<Greedy> busy;
  for (int i = 0; i < 100; ++i) busy.emplace_back(scheduler, loop, std::to_string(i), 1ms);
  loop.run_for(1050ms);
  const net::Time asked_at = loop.time;
  modest.wake();
  loop.run_for(1s);
  CHECK(served_at == asked_at);
}

TEST_CASE("an owner has one slow computation at a time, and a few that were to be quick") {
  ManualLoop loop;
  Scheduler scheduler(loop);
  std::list<Actor> actors;
  int finished = 0;
  const auto ask = [&](const Owner& owner, int count, net::Duration cost) {
    for (int i = 0; i < count; ++i) {
      Actor& actor = actors.emplace_back(scheduler, owner, nullptr);
      actor.expect_cost(cost);
      actor.compute([] {}, [&](const Computed& /*computed*/) { ++finished; });
    }
    loop.run_for(1s);
    return loop.background.size();
  };
  CHECK(ask("ann", 10, 1s) == 1);
  CHECK(ask("ann", 10, 0s) == 4);
  CHECK(ask("bob", 10, 1s) == 5);
  for (int owner = 0; owner < 20; ++owner) ask(std::to_string(owner), 1, 1s);
  CHECK(loop.background.size() == 16);
  CHECK(ask("only a little slow", 1, 5ms) == 17);
  while (!loop.background.empty()) {
    for (net::Computation* each : std::exchange(loop.background, {})) each->on_finished(1s);
    loop.run_for(1s);
  }
  CHECK(finished == 51);
}

TEST_CASE("a loop goes on while a computation that was to be quick does not end") {
  net::AsioLoop loop("test");
  Scheduler scheduler(loop);
  std::optional<Actor> actor;
  for (int round = 0; round < 3; ++round) {
    std::promise<void> has_begun, may_end, has_ended;
    loop.post([&] {
      actor.emplace(scheduler, "ann", nullptr);
      actor->compute(
          [&] {
            has_begun.set_value();
            may_end.get_future().wait();
          },
          [&](const Computed& /*computed*/) { has_ended.set_value(); });
    });
    has_begun.get_future().wait();
    loop.run_and_wait([&] { may_end.set_value(); });
    has_ended.get_future().wait();
    loop.run_and_wait();
  }
  CHECK(loop.stop());
}

}  // namespace
}  // namespace wreckon::server
