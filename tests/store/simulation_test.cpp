// The journal alone, on one node and on three, under seeded faults.
#include <spdlog/spdlog.h>

#include <map>
#include <random>
#include <set>

#include "simulated_store.hpp"
#include "support/catch.hpp"

namespace wreckon::store::test {
namespace {

using Time = SimulatedStore::Clock::time_point;
using Fault = SimulatedStore::Fault;
using std::chrono::milliseconds;

class EventLoop {
 public:
  SimulatedStore::Loop seam() {
    return {[this] { return now_; },
            [this](Time time, std::function<void()> task) {
              tasks_.emplace(time + milliseconds(random() % 8), std::move(task));
            }};
  }

  void reset(std::uint64_t seed) {
    random.seed(seed);
    tasks_.clear();
    now_ = {};
  }

  void run_for(milliseconds time) {
    const Time end = now_ + time;
    while (!tasks_.empty() && tasks_.begin()->first <= end) {
      const auto task = tasks_.extract(tasks_.begin());
      now_ = task.key();
      task.mapped()();
    }
    now_ = end;
  }

  std::mt19937_64 random;

 private:
  Time now_;
  std::multimap<Time, std::function<void()>> tasks_;
};

void expect(bool holds, const char* promise) {
  if (!holds) throw std::logic_error(promise);
}

/// A match's state is all its steps so far, a letter each, so a fork or a loss shows as a prefix
/// that differs.
class Trial {
 public:
  Trial(EventLoop& loop, SimulatedStore& store, std::size_t size)
      : loop_(loop), store_(store), servers_(size) {
    for (Server& server : servers_) start(server);
  }

  /// Returns all that was acknowledged.
  std::map<std::string, std::string> run() {
    for (int step = 0; step < 100; ++step) {
      Server& server = servers_[pick(servers_.size())];
      pick(10) == 0 ? disturb(server) : act(server);
      loop_.run_for(milliseconds(pick(40) == 0 ? 2500 : pick(20)));
    }
    for (Server& server : servers_) server.node->set_fault(Fault::none);
    loop_.run_for(milliseconds(3500));
    check_at_rest();
    return told_;
  }

 private:
  struct Held {
    Lease lease;
    std::string steps;
  };
  struct Server {
    std::unique_ptr<SimulatedStore::Node> node;
    std::map<std::string, Held> held;
    bool is_paused = false;
    int unanswered = 0;
  };

  std::size_t pick(std::size_t count) { return loop_.random() % count; }

  static std::string steps_of(const AdoptedMatch& match) {
    std::string steps = match.state;
    for (const std::string& note : match.notes) steps += note;
    return steps;
  }

  void tell(const std::string& match, const std::string& steps) {
    expect(steps.starts_with(told_[match]), "nothing that was told is lost or changed");
    told_[match] = steps;
  }

  void start(Server& server) {
    server = {};
    server.node = store_.add_node();
    Events events;
    events.adopted = [&](const AdoptedMatch& match) {
      tell(match.lease.match, steps_of(match));
      expect(!closed_.contains(match.lease.match), "a closed match stays closed");
      server.held[match.lease.match] = {match.lease, steps_of(match)};
    };
    events.lost = [&](const Lease& lease) { server.held.erase(lease.match); };
    events.paused = [&](const std::string& /*why*/) { server.is_paused = true; };
    events.resumed = [&] { server.is_paused = false; };
    events.received = [&](const Lease& lease, const Message& message) {
      received_.insert(message.body);
      server.node->journal().acknowledge(lease, message.id);
    };
    server.node->journal().start({std::to_string(&server - servers_.data())}, std::move(events));
  }

  void disturb(Server& server) {
    const auto choice = pick(10);
    if (choice < 5) return server.node->set_fault(static_cast<Fault>(choice));
    if (choice < 8) return server.node->set_fault(Fault::none);
    if (choice == 8) server.node->journal().stop();
    start(server);
  }

  void act(Server& server) {
    Journal& journal = server.node->journal();
    const auto choice = pick(20);
    const std::string any_match = "m" + std::to_string(pick(8));
    if (choice == 0) return journal.rebalance();
    if (choice == 1) {
      const std::string body = std::to_string(loop_.random());
      ++server.unanswered;
      return journal.send({Recipients::Kind::match, any_match}, body,
                          [=, this, &server](std::size_t count) {
                            --server.unanswered;
                            if (count > 0) sent_[body] = any_match;
                          });
    }
    if (choice < 5 || server.held.empty()) {
      ++server.unanswered;
      return journal.create(any_match, "", {"+"}, [=, this, &server](Creation result) {
        --server.unanswered;
        if (result != Creation::created) return;
        expect(created_.insert(any_match).second, "an id is taken once");
        told_.try_emplace(any_match, "+");
      });
    }
    auto& [id, held] = *std::next(server.held.begin(), pick(server.held.size()));
    if (choice == 5 && pick(3) == 0) {
      closing_.insert(id);
      journal.close(held.lease, [this, match = id] { closed_.insert(match); });
      return void(server.held.erase(server.held.find(id)));
    }
    const std::string step(1, static_cast<char>('a' + pick(26)));
    held.steps += step;
    const auto done = [this, match = id, steps = held.steps] { tell(match, steps); };
    choice < 12 ? journal.note(held.lease, step, done)
                : journal.checkpoint(held.lease, {held.steps, held.steps}, done);
  }

  void check_at_rest() {
    std::map<std::string, int> holders;
    for (const Server& server : servers_) {
      expect(!server.is_paused && server.unanswered == 0, "every node goes on, and answers");
      for (const auto& [id, held] : server.held) ++holders[id];
    }
    const auto archive = store_.open_archive();
    for (const auto& [id, steps] : told_) {
      expect(steps_of(store_.stored(id).value()).starts_with(steps), "what was told is stored");
      expect(holders[id] == 1 || (holders[id] == 0 && closing_.contains(id)),
             "a match has one node");
      std::string last;
      archive->read_history(id, [&](const std::string& item) {
        expect(item.starts_with(last) && item != last, "history has each checkpoint once");
        last = item;
      });
      expect(last.empty() || last == store_.stored(id)->state, "history reaches the last state");
    }
    for (const auto& [body, match] : sent_) {
      expect(received_.contains(body) || closing_.contains(match), "a stored message arrives");
    }
  }

  EventLoop& loop_;
  SimulatedStore& store_;
  std::map<std::string, std::string> told_;
  std::map<std::string, std::string> sent_;
  std::set<std::string> created_, closing_, closed_, received_;
  std::vector<Server> servers_;
};

}  // namespace

TEST_CASE("only time in which a server runs makes a replay old") {
  EventLoop loop;
  SimulatedStore store(loop.seam(), false, {.closed_match_age = std::chrono::days(2)});
  const auto run_server_for = [&](milliseconds time) {
    const auto node = store.add_node();
    Journal& journal = node->journal();
    journal.start({},
                  {.adopted = [&](const AdoptedMatch& match) { journal.close(match.lease, {}); }});
    if (!store.stored("m")) journal.create("m", "", {"state"}, {});
    loop.run_for(time);
  };
  run_server_for(std::chrono::days(1));
  loop.run_for(std::chrono::days(100));
  run_server_for(std::chrono::hours(23));
  CHECK(store.stored("m"));
  run_server_for(std::chrono::hours(2));
  CHECK_FALSE(store.stored("m"));
}

// SIMULATED_RUNS in the environment asks for more.
TEST_CASE("through seeded faults, nothing told is lost or forked, and every match goes on") {
  const std::size_t nodes = GENERATE(1, 3);
  const char* asked = std::getenv("SIMULATED_RUNS");
  EventLoop loop;
  SimulatedStore store(loop.seam(), nodes > 1);
  const auto run = [&](int seed) {
    loop.reset(seed);
    store.clear();
    return Trial(loop, store, nodes).run();
  };
  spdlog::set_level(spdlog::level::off);
  for (int seed = 0; seed < (asked != nullptr ? std::stoi(asked) : 100); ++seed) {
    CAPTURE(nodes, seed);
    REQUIRE_NOTHROW(run(seed));
  }
  CHECK(run(7) == run(7));
  CHECK_FALSE(run(7).empty());
  spdlog::set_level(spdlog::level::info);
}

}  // namespace wreckon::store::test
