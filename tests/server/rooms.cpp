#include <thread>

#include "game/state.hpp"
#include "matches/room.hpp"
#include "matches/worker.hpp"
#include "sessions/website.hpp"
#include "support/catch.hpp"
#include "support/scene.hpp"

namespace wreckon::server {
namespace {

/// One worker with no journal and no clients.
struct BareWorker {
  BareWorker() { journal->start({}, {}); }
  BareWorker(const BareWorker&) = delete;
  BareWorker& operator=(const BareWorker&) = delete;
  ~BareWorker() {
    worker.loop().run_and_wait([this] { worker.shut_down({}); });
    worker.loop().finish();
  }

  /// On the worker's thread.
  Room& add_match(const std::string& id) {
    const auto atlas = test::atlas_from(R"({"format":1,"bounds":[-100,-100,100,100]})");
    const game::Setup setup{.cars = 2, .armed = false, .damage = false, .turns = 5};
    worker.add({.lease = {id}, .match = game::Match::create(atlas, setup, 1)}, false);
    return worker.room(id);
  }

  bool has_finished(const std::string& id) {
    bool finished = false;
    worker.loop().run_and_wait([&] {
      const Room* room = worker.find_room(id);
      finished = room == nullptr || room->match().phase() == game::Phase::finished;
    });
    return finished;
  }

  Settings settings;
  std::unique_ptr<store::Journal> journal = store::open_journal({});
  Website website{"", {}};
  net::Loop unused;
  Services services{settings, *journal, website, unused, unused};
  Worker worker{services};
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
  host.worker.loop().run_and_wait([&] {
    break_mode_of(host.add_match("faulty").match());
    host.add_match("sound");
  });
  while (!host.has_finished("sound") || !host.has_finished("faulty")) std::this_thread::yield();

  host.worker.loop().run_and_wait([&] {
    CHECK(host.worker.find_room("faulty") == nullptr);
    CHECK(host.worker.room("sound").match().turn() == 6);
  });
  CHECK(host.services.metrics.report({}).find("match_faults_total 1") != std::string::npos);
}

}  // namespace
}  // namespace wreckon::server
