
#include "node.hpp"
#include "support/catch.hpp"
#include "tables/tables.hpp"
#include "wreckon/store/backup.hpp"

namespace wreckon::store::test {
namespace reports {
namespace {

using Bodies = std::vector<std::string>;

Checkpoint with(Report report) { return {.state = "state", .reports = {std::move(report)}}; }

void finish(Node& node, const std::string& match, const std::string& owner = "",
            const std::string& more = "") {
  node.checkpoint(node.open(match, {"state"}, owner), with({match, true, match + more}));
}

ResultPage page(Node& node, std::int64_t after = 0, std::size_t limit = 1000) {
  std::optional<ResultPage> found;
  wait_until([&] {
    const Reply<std::optional<ResultPage>> reply;
    node.journal->read_results({after, limit}, reply);
    return (found = reply.get()).has_value();
  });
  return *found;
}

Bodies exchange(Node& node, ReportExchange news) {
  news.limit = 10;
  std::optional<std::vector<Report>> given;
  wait_until([&] {
    const Reply<std::optional<std::vector<Report>>> reply;
    node.journal->exchange_reports(news, reply);
    return (given = reply.get()).has_value();
  });
  Bodies bodies;
  for (const Report& report : *given) bodies.push_back(report.body);
  return bodies;
}

void sweep_after(const Place& place, std::chrono::seconds time) {
  const auto database = place.database();
  for (bool more = true; more; time = {}) {
    database->transaction(Database::Mode::write, [&] {
      more = sweep(*database, place.options.retention, read_journal_time(*database) + time.count());
    });
  }
}

TEST_CASE("results are paged oldest first, once each, and outlive a restart") {
  const Place place(EITHER_JOURNAL);
  std::optional<Node> node(std::in_place, place.options);
  for (const char* match : {"c", "a", "b"}) finish(*node, match);
  node->checkpoint(node->adopted("c").lease, with({"c", true, "again"}));
  const ResultPage first = page(*node, 0, 2);
  CHECK(first.bodies == Bodies{"c", "a"});

  node.emplace(place.options);
  node->journal->close_unfinished(node->open("d"), {"d", true, "d"});
  finish(*node, "e");
  const ResultPage second = page(*node, first.next);
  CHECK(second.bodies == Bodies{"b", "d", "e"});
  CHECK(page(*node, second.next).bodies.empty());
  CHECK(page(*node, second.next).next == second.next);
}

TEST_CASE("a damaged result is a gap, and holds up no other") {
  const Place place("postgres");
  Node node(place.options);
  for (const char* match : {"a", "b", "c"}) finish(node, match);
  place.database()->query("UPDATE reports SET packed = $1 WHERE id = 'b'", Blob{"damaged"});
  CHECK(page(node).bodies == Bodies{"a", "c"});
  CHECK(page(node).has_gap);
  CHECK(exchange(node, {}) == Bodies{"a", "c"});
}

TEST_CASE("a result whose commit is slow does not fall behind a cursor") {
  const Place place("postgres");
  Node node(place.options);
  const auto slow_node = place.database();
  ResultPage first;
  slow_node->transaction(Database::Mode::write, [&] {
    insert_report(*slow_node, "slow", "", {"slow", true, "slow", 1});
    slow_node->query("SELECT 1");
    finish(node, "quick");
    first = page(node);
  });
  CHECK(first.bodies == Bodies{"quick"});
  CHECK(page(node, first.next).bodies == Bodies{"slow"});
}

TEST_CASE("a backup keeps results, what is undelivered, and cursors from before and after it") {
  const Place first(EITHER_JOURNAL);
  const Place second(EITHER_JOURNAL);
  Node node(first.options);
  finish(node, "taken");
  const std::int64_t before = page(node).next;
  exchange(node, {.delivered = {"taken"}});
  finish(node, "owed");
  CHECK(back_up(first.options, first.folder.path / "backup.db").results == 2);
  finish(node, "lost");
  const std::int64_t after = page(node).next;

  restore(first.folder.path / "backup.db", second.options);
  Node restored(second.options);
  CHECK(exchange(restored, {}) == Bodies{"owed"});
  finish(restored, "new");
  CHECK(page(restored).bodies == Bodies{"taken", "owed", "new"});
  CHECK(page(restored, before).bodies == Bodies{"owed", "new"});
  CHECK(page(restored, after).bodies == Bodies{"new"});
}

TEST_CASE("a report is offered until it is delivered, or its match makes a newer one") {
  const Place place(EITHER_JOURNAL);
  Node node(place.options);
  const Lease slow = node.open("slow");
  node.checkpoint(slow, with({"1", false, "turn 1"}));
  finish(node, "a");
  finish(node, "b");
  CHECK(exchange(node, {}) == Bodies{"turn 1", "a", "b"});
  CHECK(exchange(node, {.delivered = {"a"}, .failed = {"1", "b"}}).empty());
  node.checkpoint(slow, with({"2", false, "turn 2"}));
  CHECK(exchange(node, {.for_retries = true}) == Bodies{"b"});
  CHECK(exchange(node, {}) == Bodies{"turn 2"});
  CHECK(exchange(node, {.delivered = {"2"}}).empty());
  CHECK(exchange(node, {.for_retries = true, .delivered = {"b"}}).empty());
  CHECK(page(node).bodies == Bodies{"a", "b"});
}

TEST_CASE("one node sends a report, and another takes it on once that one is gone") {
  const Place place("postgres");
  std::optional<Node> first(std::in_place, place.options, "first:1");
  finish(*first, "a");
  CHECK(exchange(*first, {}) == Bodies{"a"});
  Node second(place.options, "second:1");
  CHECK(exchange(second, {}).empty());
  first.reset();
  CHECK(exchange(second, {}) == Bodies{"a"});
}

TEST_CASE("a flood of results pushes out only its owner's, and age spares what is being retried") {
  Place place(EITHER_JOURNAL);
  place.options.retention.closed_match_bytes = 0;
  Node node(place.options);
  finish(node, "old", "ann");
  finish(node, "retried", "ann");
  const std::int64_t cursor = page(node).next;
  exchange(node, {.failed = {"retried"}});
  for (int i = 0; i < 5; ++i) finish(node, std::to_string(i), "bob", std::string(6 << 20, ' '));
  sweep_after(place, {});
  CHECK(page(node, 0, 2).bodies == Bodies{"old", "retried"});
  const ResultPage rest = page(node, cursor);
  CHECK(rest.has_gap);
  CHECK(rest.bodies.at(0).front() == '3');
  CHECK_FALSE(page(node, rest.next).has_gap);

  sweep_after(place, std::chrono::days(31));
  CHECK(page(node).bodies == Bodies{"retried"});
}

}  // namespace
}  // namespace reports
}  // namespace wreckon::store::test
