#include "nats/fleet.hpp"

#include <latch>

#include "durable_journal.hpp"
#include "nats/bequest.hpp"
#include "nats/janitor.hpp"
#include "nats/node_log.hpp"
#include "nats/succession.hpp"
#include "node.hpp"
#include "support/catch.hpp"
#include "wreckon/core/codec.hpp"

namespace wreckon::store::test {
namespace {

using Rows = std::vector<std::string>;

void wait_for_fleet_of(std::size_t size, const Node& node) {
  wait_until([&] { return node.journal->nodes().size() == size; });
}

Commit commit_of(std::uint64_t entry, std::uint64_t oldest_entry = 1) {
  const LogRecord record{"m", MatchRecord{.state = std::to_string(entry)}};
  return {entry, oldest_entry, encode(std::vector{record})};
}

/// Tries again while NATS is slow to answer, as a node does.
template <class Work>
void insist(Work work) {
  wait_until([&] {
    try {
      work();
      return true;
    } catch (const nats::Unreachable&) {
      return false;
    }
  });
}

}  // namespace

TEST_CASE("new matches spread over the fleet, and any node finds them") {
  const Place place("nats");
  Node first(place.options, "first:1");
  Node second(place.options, "second:1");
  wait_for_fleet_of(2, first);
  wait_for_fleet_of(2, second);
  int count = 0;
  while (second.held() < 3 || first.held() < 3) {
    REQUIRE(count < 20);
    REQUIRE(first.create("m" + std::to_string(count++), {.content = {content_of("map")}}));
  }
  for (int number = 0; number < count; ++number) {
    const std::string id = "m" + std::to_string(number);
    const bool first_has_it = first.locate(id).kind == Whereabouts::Kind::here;
    CHECK((first_has_it ? second : first).locate(id).address.tcp ==
          (first_has_it ? "first:1" : "second:1"));
    CHECK(*(first_has_it ? first : second).adopted(id).content.at(0).bytes == "map");
    CHECK_FALSE(second.create(id, {}));
  }
  first.add_token("token", {"ann"});
  CHECK(second.player_of("token") == "ann");
  first.journal->announce("news");
  wait_until([&] { return second.heard() == Rows{"news"}; });
  CHECK(first.heard().empty());
}

TEST_CASE("the fleet's list is paged and current, and shows a hidden match only to its players") {
  const Place place("nats");
  Node owner(place.options);
  const Lease a = owner.open("a", {.listing = Listing{"waiting"}});
  const Lease b = owner.open("b", {.listing = Listing{"waiting"}});
  owner.open("c", {.listing = Listing{"secret", {"ann"}, true}});
  Node other(place.options);
  CHECK(owner.list({}).empty());
  CHECK(other.list({.limit = 1}) == Rows{"a waiting"});
  CHECK(other.list({.after = "a"}) == Rows{"b waiting"});

  owner.checkpoint(b, {.listing = Listing{"running", {"ann", "bob"}}});
  owner.close(a);
  CHECK(other.list({}) == Rows{"b running"});
  CHECK(other.list({.player = "ann"}) == Rows{"b running", "c secret"});
  CHECK(other.list({.player = "bob"}) == Rows{"b running"});
}

TEST_CASE("a node that stops hands its matches over first") {
  const Place place("nats");
  Node leaving(place.options);
  leaving.note(leaving.open("m"), "order");
  Node staying(place.options, "staying:1");
  wait_for_fleet_of(2, leaving);
  CHECK(leaving.journal->stop().value().tcp == "staying:1");
  CHECK(staying.adopted("m").notes == Rows{"order"});
}

TEST_CASE("heavy nodes that shed at once leave a fleet near even") {
  const auto loads =
      GENERATE(std::vector<std::size_t>{900, 0}, std::vector<std::size_t>{1000, 1000, 1000, 0},
               std::vector<std::size_t>{500, 500, 500});
  std::vector<nats::Beat> live;
  std::map<std::string, double> after;
  double share = 0;
  for (const std::size_t load : loads) {
    live.push_back({.node = "node" + std::to_string(live.size()), .matches = load});
    share += (after[live.back().node] = load) / loads.size();
  }
  for (const nats::Beat& node : live) {
    Rows matches(node.matches);
    for (std::size_t i = 0; i < matches.size(); ++i) matches[i] = node.node + std::to_string(i);
    for (const std::string& match : nats::excess_of(matches, node.node, live)) {
      CHECK(node.matches > share);
      --after[node.node];
      ++after[nats::heir_of(match, live)];
    }
  }
  for (const auto& [node, load] : after) CHECK(load == Approx(share).epsilon(0.1));
}

TEST_CASE("a node that was taken for dead commits nothing more, and joins afresh") {
  const Place place("nats");
  Node node(place.options);
  const Lease lease = node.open("m", {"committed"});
  nats::Fleet fleet(place.options);
  fleet.directory.catch_up();
  wait_until([&] { return seal_log(fleet.streams.logs, fleet.directory.find("m")->node); });

  const Reply<> late;
  node.journal->checkpoint(lease, {"too late"}, late);
  node.add_token("token", {"ann"});
  wait_until([&] { return node.adopted("m").lease.tenure == 1; });
  CHECK(node.adopted("m").state == "committed");
  CHECK_FALSE(late.has_come());
  CHECK(node.player_of("token") == "ann");
}

TEST_CASE("writes wait while NATS is away, and even an idle node says so") {
  NatsServers server(1);
  Node node({.nats = {server.url(0)}});
  node.add_token("token", {"ann"});
  const Lease lease = node.open("m");
  server.kill(0);
  wait_until([&] { return node.is_paused.load(); });
  const Reply<> turn;
  const Reply<std::optional<Player>> player;
  node.journal->checkpoint(lease, {"next"}, turn);
  node.journal->find_token("token", player);
  CHECK(node.list({}).empty());
  CHECK_FALSE(turn.has_come());

  server.start(0);
  turn.get();
  CHECK(player.get().has_value());
  CHECK_FALSE(node.is_paused);
}

TEST_CASE("on three replicas, a racing commit is either refused or inherited, and one heir wins") {
  const NatsServers cluster(3);
  const auto options_at = [&](int server) { return Options{.nats = {cluster.url(server)}}; };
  nats::Fleet owner(options_at(0));
  owner.streams.establish(owner.options);
  std::array heirs{nats::Fleet(options_at(1)), nats::Fleet(options_at(2))};

  for (int round = 0; round < 100; ++round) {
    const std::string node = "node" + std::to_string(round);
    nats::LogWriter log(owner.streams.logs, node);
    insist([&] { log.append(commit_of(1)); });
    std::latch ready(3);
    const auto inherit = [&](const nats::Fleet& heir, const std::string& name) {
      ready.arrive_and_wait();
      std::string state;
      insist([&] { state = read_sealed_log(heir.streams.logs, node).at("m").state; });
      bool won = false;
      insist([&] { won = heir.streams.directory.race({{node, name}}).front() != 0; });
      return std::pair(state, won);
    };
    auto first = std::async(std::launch::async, inherit, std::ref(heirs[0]), "first");
    auto second = std::async(std::launch::async, inherit, std::ref(heirs[1]), "second");
    ready.arrive_and_wait();
    std::uint64_t committed = 1;
    try {
      // The pauses vary, so that a seal and a commit meet in every order.
      for (;; ++committed) {
        std::this_thread::sleep_for(std::chrono::microseconds(round % 20 * 50 * committed));
        insist([&] { log.append(commit_of(committed + 1)); });
      }
    } catch (const Sealed&) {
      const auto [first_state, first_won] = first.get();
      const auto [second_state, second_won] = second.get();
      REQUIRE(first_state == std::to_string(committed));
      REQUIRE(second_state == std::to_string(committed));
      REQUIRE(first_won != second_won);
    }
  }
}

TEST_CASE("erasing one log leaves the others whole when NATS servers restart") {
  NatsServers cluster(3);
  nats::Fleet fleet({.nats = {cluster.url(0)}});
  fleet.streams.establish(fleet.options);
  const nats::Stream& logs = fleet.streams.logs;
  for (const char* node : {"kept", "erased"}) {
    nats::LogWriter log(logs, node);
    insist([&] { log.append(commit_of(1)); });
  }
  insist([&] { seal_log(logs, "erased"); });
  insist([&] { erase_log(logs, "erased"); });
  for (std::size_t server = 0; server < 3; ++server) cluster.kill(server);
  for (std::size_t server = 0; server < 3; ++server) cluster.start(server);
  MatchRecords kept;
  insist([&] { kept = read_sealed_log(logs, "kept"); });
  CHECK(kept.contains("m"));
}

TEST_CASE("a seal that lands in the trimmed part of a log does not count") {
  const Place place("nats");
  nats::Fleet fleet(place.options);
  fleet.streams.establish(fleet.options);
  const nats::Stream& logs = fleet.streams.logs;
  // A seal after message 1, as a sealer that then stalled would have made it.
  nats::LogWriter(logs, "model").append(commit_of(1));
  REQUIRE(seal_log(logs, "model"));
  const std::string stale_seal = logs.last("model.2")->body;

  nats::LogWriter log(logs, "node");
  for (int entry = 1; entry <= 5; ++entry) log.append(commit_of(entry, entry));
  logs.erase(log.take_needless());
  CHECK(logs.keys("node.*") == Rows{"node.5"});
  REQUIRE(logs.race({{"node.2", stale_seal}}).front() != 0);

  CHECK(read_sealed_log(logs, "node").at("m").state == "5");
  CHECK_THROWS_AS(log.append(commit_of(6, 5)), Sealed);
}

TEST_CASE("a seal outlasts its log, however far it is moved") {
  const Place place("nats");
  nats::Fleet fleet(place.options);
  fleet.streams.establish(fleet.options);
  const nats::Stream& logs = fleet.streams.logs;
  nats::LogWriter frozen(logs, "frozen");
  frozen.append(commit_of(1));
  REQUIRE(seal_log(logs, "frozen"));
  nats::LogWriter(logs, "other").append(commit_of(1));

  erase_log(logs, "frozen");
  bring_seals_forward(logs, 0);
  CHECK(logs.next(">", 1)->key == "other.1");
  CHECK(read_sealed_log(logs, "frozen").empty());
  CHECK_THROWS_AS(frozen.append(commit_of(2)), Sealed);
}

TEST_CASE("renewing restates idle matches, so that the log can move on") {
  Ledger ledger({{"idle", MatchRecord{.state = "state"}}});
  MatchRecords logged;
  for (int renewal = 0; renewal < 3; ++renewal) {
    ledger.renew();
    const Commit commit = ledger.cut();
    logged.clear();
    replay_entry(logged, commit.records);
  }
  CHECK(logged.at("idle").state == "state");
  CHECK(ledger.cut().oldest_entry == 3);
}

TEST_CASE("tidying leaves only what open matches need, and the seals") {
  const Place place("nats");
  {
    Node node(place.options);
    node.close(node.open("closed", {.content = {content_of("old map")}}));
    node.open("open", {.state = "state", .content = {content_of("map")}});
  }
  Node(place.options).adopted("open");
  Node node(place.options);
  node.adopted("open");

  nats::Fleet fleet(place.options);
  const std::int64_t later_s = unix_seconds() + 2 * nats::Directory::news_lasts_s;
  tidy_fleet(fleet, later_s);
  CHECK(fleet.streams.directory.keys("match.closed.*").empty());
  CHECK(fleet.streams.directory.keys("node.*").size() == 1);
  CHECK(fleet.streams.content.keys("*.0").size() == 2);
  CHECK_FALSE(node.create("closed", {}));

  tidy_fleet(fleet, later_s + 40 * 86'400);
  CHECK(fleet.streams.content.keys("*.0") == Rows{content_of("map").hash + ".0"});
  node.journal->stop();
  CHECK(Node(place.options).adopted("open").state == "state");
}

TEST_CASE("a fleet in a newer format is refused") {
  const Place place("nats");
  const std::string stream = place.options.nats.fleet + "_logs";
  const nats::Request create{
      "$JS.API.STREAM.CREATE." + stream,
      R"({"description":"Wreckon journal, format 2","name":")" + stream + "\"}"};
  nats::Connection(place.options.nats).request({&create, 1});
  CHECK_THROWS_WITH(open_journal(place.options),
                    "the NATS stream " + stream +
                        " has journal format 2, which is newer than this Wreckon's (1). It was "
                        "left untouched: upgrade Wreckon to use it");
}

}  // namespace wreckon::store::test
