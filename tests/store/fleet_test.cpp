#include "node.hpp"
#include "node/roster.hpp"
#include "sql/engines.hpp"
#include "support/catch.hpp"

namespace wreckon::store::test {
namespace {

using Lines = std::vector<std::string>;

void wait_for_fleet_of(std::size_t size, const Node& node) {
  wait_until([&] { return node.journal->nodes().size() == size; });
}

}  // namespace

TEST_CASE("new matches spread over the fleet, and any node finds them") {
  const Place place("postgres");
  Node first(place.options, "first:1");
  Node second(place.options, "second:1");
  wait_for_fleet_of(2, first);
  wait_for_fleet_of(2, second);
  constexpr int count = 12;
  for (int number = 0; number < count; ++number) {
    REQUIRE(first.create("m" + std::to_string(number), {.content = {content_of("map")}}));
  }
  wait_until([&] { return first.held() + second.held() == count; });
  CHECK(std::min(first.held(), second.held()) >= 4);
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
  CHECK(first.send({}, "news") == 1);
  wait_until([&] { return second.heard() == Lines{"news"}; });
  CHECK(first.heard().empty());
}

TEST_CASE("the fleet's list is paged and current, and shows a hidden match only to its players") {
  const Place place("postgres");
  Node owner(place.options);
  const Lease a = owner.open("a", {.listing = Listing{"waiting"}});
  const Lease b = owner.open("b", {.listing = Listing{"waiting"}});
  owner.open("c", {.listing = Listing{"secret", {"ann"}, true}});
  Node other(place.options, "other:1");
  CHECK(other.list({.limit = 1}) == Lines{"a waiting"});
  CHECK(other.list({.after = "a"}) == Lines{"b waiting"});

  owner.checkpoint(b, {.listing = Listing{"running", {"ann", "bob"}}});
  owner.close(a);
  CHECK(other.list({}) == Lines{"b running"});
  CHECK(other.list({.player = "ann"}) == Lines{"b running", "c secret"});
  CHECK(other.list({.player = "bob"}) == Lines{"b running"});
}

TEST_CASE("a node that stops hands its matches over first") {
  const Place place("postgres");
  Node leaving(place.options);
  leaving.note(leaving.open("m"), "order");
  Node staying(place.options, "staying:1");
  wait_for_fleet_of(2, leaving);
  // Its connection has broken while it was idle.
  place.database()->query(
      "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name LIKE '% "
      "writer'");
  CHECK(leaving.journal->stop().value().tcp == "staying:1");
  CHECK(read_nodes(*place.database()).size() == 1);
  CHECK(staying.adopted("m").notes == Lines{"order"});
}

TEST_CASE("a rebalance moves the fewest matches that leave the fleet even") {
  using Moves = decltype(plan_rebalance({}));
  const auto plan = [](std::int64_t a, std::int64_t b, std::int64_t c) {
    return plan_rebalance({{"a", {}, {}, 0, a}, {"b", {}, {}, 0, b}, {"c", {}, {}, 0, c}});
  };
  CHECK(plan(900, 900, 0) == Moves{{{"a", "c"}, 300}, {{"b", "c"}, 300}});
  CHECK(plan(9, 0, 0) == Moves{{{"a", "b"}, 3}, {{"a", "c"}, 3}});
  CHECK(plan(5, 4, 5).empty());
}

TEST_CASE("a node that was taken for dead commits nothing more, and joins afresh") {
  const Place place("postgres");
  Node node(place.options);
  const Lease lease = node.open("m", {"committed"});
  const auto database = place.database();
  const Reply<> late;
  database->transaction(Database::Mode::write, [&] {
    REQUIRE(retire_node(*database, read_nodes(*database).at(0).node) == 1);
    node.journal->checkpoint(lease, {"too late"}, late);  // it meets the retirement half done
  });
  node.add_token("token", {"ann"});
  wait_until([&] { return node.adopted("m").lease.tenure == 1; });
  CHECK(node.adopted("m").state == "committed");
  CHECK(node.was_fenced);
  CHECK_FALSE(late.has_come());
  CHECK(node.player_of("token") == "ann");
}

TEST_CASE("a node notices when the database has lost its commits, and goes on from what is left") {
  const Place place("postgres");
  Node node(place.options);
  const Lease lease = node.open("m");
  node.checkpoint(lease, {"kept"});
  const auto database = place.database();
  const auto entry = database->number("SELECT max(entry) FROM log");
  node.note(lease, "lost");
  database->query("DELETE FROM log WHERE entry > $1", entry);
  database->query("UPDATE epochs SET entry = $1", entry);

  node.journal->note(lease, "after the gap", {});
  wait_until([&] { return node.adopted("m").lease.tenure == 1; });
  CHECK(node.adopted("m").state == "kept");
  CHECK(node.adopted("m").notes.empty());
}

TEST_CASE("a process that is frozen in a commit does not hold up the takeover") {
  const Place place("postgres");
  Node survivor(place.options);
  const auto frozen = open_postgres({place.options.postgres, "frozen", "writer"});
  frozen->transaction(Database::Mode::write,
                      [&] { register_node(*frozen, {"frozen.1", "frozen", {"frozen:1"}}); });
  frozen->query("SET idle_in_transaction_session_timeout = 0");
  frozen->begin(Database::Mode::write);
  REQUIRE(append_to_log(*frozen, "frozen.1", {}) == Fence::passed);

  const auto database = place.database();
  wait_until([&] { return read_nodes(*database).size() == 1; });
  CHECK_THROWS(frozen->commit());
}

TEST_CASE(
    "a message reaches each match of a player, and follows a match until it is acknowledged") {
  using enum Recipients::Kind;
  const Place place("postgres");
  Node holder(place.options, "holder:1");
  holder.open("a", {.listing = Listing{"", {"ann"}}});
  holder.open("b", {.listing = Listing{"", {"ann", "bob"}}});
  Node sender(place.options, "sender:1");
  CHECK(sender.send({matches_of_player, "ann"}, "kick") == 2);
  CHECK(sender.send({match, "absent"}, "end") == 0);
  wait_until([&] { return holder.heard() == Lines{"a: kick", "b: kick"}; });

  holder.acknowledges = false;
  sender.journal->send({match, "b"}, "end", {});
  wait_until([&] { return holder.heard().size() == 3; });
  holder.journal->stop();
  wait_until([&] { return !sender.heard().empty(); });
  CHECK(sender.heard() == Lines{"b: end"});
}

TEST_CASE("signing in displaces a player from the node before, unless they are revoked") {
  const Place place("postgres");
  Node first(place.options, "first:1");
  Node second(place.options, "second:1");
  first.add_token("token", {"ann"});
  CHECK(first.sign_in("ann"));
  CHECK(second.sign_in("ann"));
  wait_until([&] { return first.heard() == Lines{"-ann"}; });
  CHECK(second.heard().empty());
  first.revoke_tokens("ann");
  CHECK_FALSE(second.sign_in("ann"));
}

TEST_CASE("an id that a client made up is only an id that is unknown") {
  const Place place("postgres");
  Node node(place.options);
  node.open("m", {.listing = Listing{"row"}});
  for (const std::string& id :
       {std::string("m\0", 2), std::string("m\xff"), std::string("m' OR '1'='1")}) {
    CHECK(node.locate(id).kind == Whereabouts::Kind::unknown);
    CHECK(node.list({.after = id}).empty());
  }
}

}  // namespace wreckon::store::test
