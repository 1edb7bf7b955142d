#include "tables/tables.hpp"

#include "node.hpp"
#include "support/catch.hpp"
#include "wreckon/store/backup.hpp"

namespace wreckon::store::test {
namespace {

using Ids = std::vector<std::string>;
constexpr std::int64_t day_s = 86'400;

/// As a node does within a second, if the journal's clock were `later_s` further on.
void sweep_now(const Place& place, std::int64_t later_s = 0) {
  const auto database = place.database();
  for (bool more = true; more; later_s = 0) {
    database->transaction(Database::Mode::write, [&] {
      more = sweep(*database, place.options.retention, read_journal_time(*database) + later_s);
    });
  }
}

Ids ids_in(const Place& place) {
  Ids ids;
  for (const auto& [id, match] : stored_matches(place.options)) ids.push_back(id);
  return ids;
}

bool is_whole(const Place& place, const std::string& match) {
  return open_archive(place.options)->read_history(match, [](const std::string& /*item*/) {});
}

}  // namespace

TEST_CASE("closed matches go, oldest first, with all that only they used") {
  Place place(EITHER_JOURNAL);
  place.options.retention.closed_match_bytes = 35'000;
  Node node(place.options);
  node.open("open", {"state", noise(50'000, 9), {}, {content_of("shared")}});
  for (int number = 0; number < 5; ++number) {
    const std::string id = "m" + std::to_string(number);
    node.close(node.open(
        id, {"state", noise(10'000, number), {}, {content_of(id), content_of("shared")}}));
    if (number < 4) sweep_now(place);
  }
  wait_until([&] { return ids_in(place) == Ids{"m2", "m3", "m4", "open"}; });
  CHECK(place.database()->number("SELECT count(*) FROM content") == 4);
  CHECK(place.database()->number("SELECT count(DISTINCT match) FROM history") == 3);
}

TEST_CASE("an owner past a fair share evicts only their own replays") {
  Place place(EITHER_JOURNAL);
  place.options.retention.closed_match_bytes = 400'000;
  Node node(place.options);
  const auto play = [&](const std::string& owner, int number, std::size_t bytes) {
    node.close(node.open(owner + std::to_string(number), {"state", noise(bytes, number)}, owner));
    sweep_now(place);
  };
  for (const char* owner : {"ann", "bob"}) play(owner, 0, 10'000);
  for (int number = 0; number < 10; ++number) play("hog", number, 100'000);
  CHECK(ids_in(place) == Ids{"ann0", "bob0", "hog7", "hog8", "hog9"});

  // Where all are within their share, age alone decides.
  for (int number = 0; number < 20; ++number) play("p" + std::to_string(number), 0, 21'000);
  const auto stored = stored_matches(place.options);
  CHECK((!stored.contains("hog9") && !stored.contains("ann0") && stored.contains("p190")));
}

TEST_CASE("the history of open matches is bounded in total, and first for who has most") {
  Place place("sqlite");
  place.options.retention.closed_match_bytes = 17'000'000;
  Node node(place.options);
  const std::string megabyte = noise(1'000'000, 1);
  const auto play = [&](const std::string& id, const std::string& owner) {
    const Lease lease = node.open(id, {}, owner);
    node.checkpoint(lease, {"played", megabyte});
    return lease;
  };
  for (int number = 0; number < 20; ++number) play("hog" + std::to_string(number), "hog");
  CHECK(is_whole(place, "hog16"));
  CHECK_FALSE(is_whole(place, "hog17"));
  CHECK(stored_matches(place.options).at("hog19").state == "played");

  for (int number = 0; number < 20; ++number) {
    play("p" + std::to_string(number), "p" + std::to_string(number));
  }
  CHECK(is_whole(place, "p16"));
  CHECK_FALSE(is_whole(place, "p17"));
  node.close(node.adopted("hog0").lease);
  CHECK(is_whole(place, play("later", "ann").match));
}

TEST_CASE("an endless match neither fills the disk nor pushes out the others") {
  Place place("sqlite");
  place.options.retention.closed_match_bytes = 17'000'000;
  Node node(place.options);
  node.close(node.open("brief", {"state", "history"}));
  const Lease endless = node.open("endless");
  const std::string history = noise(6'000'000, 1);
  for (int turn = 1; turn <= 5; ++turn) node.checkpoint(endless, {std::to_string(turn), history});
  CHECK(history_of(place.options, "endless").size() == 3);
  CHECK(stored_matches(place.options).at("endless").state == "5");

  node.close(endless);
  sweep_now(place);
  CHECK(ids_in(place) == Ids{"brief"});
}

TEST_CASE("old matches and unused tokens go, but never the token of a player in an open match") {
  const Place place(EITHER_JOURNAL);
  {
    Node node(place.options);
    for (const char* player : {"idle", "busy", "seated"}) node.add_token(player, {player});
    node.open("open", {.listing = Listing{"", {"seated"}}});
    node.close(node.open("old"));
  }
  sweep_now(place);
  sweep_now(place, 29 * day_s);
  CHECK(ids_in(place) == Ids{"old", "open"});
  sweep_now(place, 2 * day_s);
  CHECK(ids_in(place) == Ids{"open"});

  CHECK(Node(place.options).player_of("busy") == "busy");
  sweep_now(place, 60 * day_s);
  Node node(place.options);
  CHECK(node.player_of("idle").empty());
  CHECK(node.player_of("busy") == "busy");
  CHECK(node.player_of("seated") == "seated");
}

TEST_CASE("what is restored keeps its age and its owner's count") {
  const Place first("sqlite");
  const Place second(EITHER_JOURNAL);
  Node(first.options).add_token("token", {"ann"});
  sweep_now(first, 70 * day_s);
  {
    Node node(first.options);
    node.close(node.open("m", {}, "ann"));
  }
  sweep_now(first);
  back_up(first.options, first.folder.path / "backup.db");
  restore(first.folder.path / "backup.db", second.options);

  const auto tokens = [&] { return second.database()->number("SELECT count(*) FROM tokens"); };
  sweep_now(second, 19 * day_s);
  CHECK(tokens() == 1);
  sweep_now(second, 2 * day_s);
  CHECK((tokens() == 0 && ids_in(second) == Ids{"m"}));
  sweep_now(second, 10 * day_s);
  CHECK(ids_in(second).empty());
  CHECK(second.database()->number(
            "SELECT closed_bytes + (SELECT count(*) FROM owners) FROM totals") == 0);
}

TEST_CASE("one owner's tokens are bounded, and push out nobody else's") {
  const Place place(EITHER_JOURNAL);
  Node node(place.options);
  node.add_token("other", {"ann", "", "elsewhere"});
  node.add_token("seated", {"bob", "", "flood"});
  node.open("m", {.listing = Listing{"", {"bob"}}});
  for (int count = 0; count < 11'000; ++count) {
    node.journal->add_token(std::to_string(count), {std::to_string(count), "", "flood"}, {});
  }
  node.add_token("last", {"cat"});
  const auto kept = place.database()->number("SELECT count(*) FROM tokens");
  CHECK((kept > 10'000 && kept < 10'400));
  CHECK(node.player_of("other") == "ann");
  CHECK(node.player_of("seated") == "bob");
}

}  // namespace wreckon::store::test
