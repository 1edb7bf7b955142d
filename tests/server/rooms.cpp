#include <thread>

#include "game/state.hpp"
#include "matches/worker.hpp"
#include "net/asio_loop.hpp"
#include "support/catch.hpp"
#include "support/scene.hpp"

namespace wreckon::server {
namespace {

using namespace std::chrono_literals;

/// One worker with no journal and no clients.
struct BareWorker {
  BareWorker() { journal->start({}, {}); }
  BareWorker(const BareWorker&) = delete;
  BareWorker& operator=(const BareWorker&) = delete;
  ~BareWorker() {
    loop.run_and_wait([this] { worker.shut_down({}); });
    loop.stop();
  }

  /// On the worker's loop.
  Room& add_match(const std::string& id) {
    const auto atlas = test::atlas_from(R"({"format":1,"bounds":[-100,-100,100,100]})");
    const game::Setup setup{.cars = 2, .armed = false, .damage = false, .turns = 5};
    worker.add({.lease = {id},
                .live = {game::Match::create(atlas, setup, 1), {}, false, false},
                .seating = Seating({}),
                .charge = services.quotas.charge(no_owner)});
    return *worker.find_room(id);
  }

  bool has_finished(const std::string& id) {
    bool finished = false;
    loop.run_and_wait([&] {
      const Room* room = worker.find_room(id);
      finished =
          room == nullptr || (!room->is_busy() && room->match().phase() == game::Phase::finished);
    });
    return finished;
  }

  Settings settings;
  std::unique_ptr<store::Journal> journal = store::open_journal({});
  System system;
  net::AsioLoop loop{"test"};
  MatchServices services{settings, *journal, system};
  Worker worker{services, loop};
};

/// Leaves the match with no mode, so that its next turn throws.
void break_mode_of(const game::Match& match) {
  using Mode = std::variant_alternative_t<0, game::ModeState>;
  struct Failing {
    explicit operator Mode() const { throw std::runtime_error("no mode"); }
  };
  game::ModeState& mode = const_cast<game::Match&>(match).state().mode;
  CHECK_THROWS(mode.emplace<0>(Failing{}));
  REQUIRE(mode.valueless_by_exception());
}

TEST_CASE("a fault in one match ends that match, and no other") {
  BareWorker host;
  host.loop.run_and_wait([&] {
    break_mode_of(host.add_match("faulty").match());
    host.add_match("sound");
  });
  while (!host.has_finished("sound") || !host.has_finished("faulty"))
    std::this_thread::sleep_for(1ms);

  host.loop.run_and_wait([&] {
    CHECK(host.worker.find_room("faulty") == nullptr);
    CHECK(host.worker.find_room("sound")->match().turn() == 6);
  });
  CHECK(host.services.metrics.report({}).find("match_faults_total 1") != std::string::npos);
}

TEST_CASE("no number of restarts holds off a deadline, and the first gives time to come back") {
  constexpr int hour_ms = 3'600'000;
  const Header header{.deadline_ms = hour_ms};
  const net::Time start{1000h};
  const auto date_at = [&](net::Time time) { return (time - start + 400'000h) / 1us; };
  TurnClock clock(header, 0);
  clock.restart(start);
  clock.open(start);

  net::Time now = start;
  while (*clock.due(OrderBook::Wait::for_players) > now && now < start + 2h) {
    const SavedClock saved = clock.save(now, date_at(now));
    now += 10s;
    clock = TurnClock(header, 0);
    REQUIRE(clock.restore(saved, now, date_at(now)));
    clock.allow_for_return(now);
  }
  CHECK(now == start + 1h + 10s);

  clock.restore({date_at(start)}, now, date_at(now + 2400h));
  CHECK(clock.allow_for_return(now));
  CHECK(clock.remaining_ms(now) == 60'000);
  CHECK_FALSE(clock.restore({date_at(now + 2400h)}, now, date_at(now)));
  CHECK(clock.remaining_ms(now) == hour_ms);
}

}  // namespace
}  // namespace wreckon::server
