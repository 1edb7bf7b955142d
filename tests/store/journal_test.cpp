// What every journal that stores anything must do.
#include <random>

#include "node.hpp"
#include "support/catch.hpp"

namespace wreckon::store::test {

using Strings = std::vector<std::string>;

TEST_CASE("a match resumes with its last state, the notes since, and its content") {
  const Place place(EITHER_JOURNAL);
  {
    Node node(place.options);
    const Lease lease = node.open("m", {.state = "one", .content = {content_of("first map")}});
    CHECK(node.adopted("m").is_new);
    node.note(lease, "superseded");
    node.checkpoint(lease, {.state = "two", .content = {content_of("second map")}});
    node.note(lease, "a");
    node.note(lease, "b");
  }
  const AdoptedMatch match = Node(place.options).adopted("m");
  CHECK(match.state == "two");
  CHECK(match.notes == Strings{"a", "b"});
  CHECK_FALSE(match.is_new);
  REQUIRE(match.content.size() == 2);
  CHECK(*match.content[0].bytes == "first map");
  CHECK(*match.content[1].bytes == "second map");
}

TEST_CASE("an id is taken once, whether its match is open or closed") {
  const Place place(EITHER_JOURNAL);
  Node node(place.options);
  const Reply<Creation> first;
  const Reply<Creation> second;
  node.journal->create("m", "", {"first"}, first);
  node.journal->create("m", "", {"second"}, second);
  CHECK(first.get() == Creation::created);
  CHECK(second.get() == Creation::exists);
  CHECK(node.locate("m").kind == Whereabouts::Kind::here);

  node.close(node.adopted("m").lease);
  CHECK_FALSE(node.create("m", {"third"}));
  CHECK(node.locate("m").kind == Whereabouts::Kind::unknown);
  CHECK(stored_matches(place.options).at("m").state == "first");
}

TEST_CASE("a closed match is not resumed, and stays in the archive") {
  const Place place(EITHER_JOURNAL);
  {
    Node node(place.options);
    const Lease lease = node.open("closed", {.state = "one", .content = {content_of("map")}});
    node.open("open");
    node.journal->checkpoint(lease, {"last", "ending"}, {});
    node.close(lease);
  }
  Node node(place.options);
  node.adopted("open");
  CHECK(node.held() == 1);
  const auto stored = stored_matches(place.options);
  CHECK(stored.at("open").open);
  CHECK_FALSE(stored.at("closed").open);
  CHECK(stored.at("closed").state == "last");
  CHECK(history_of(place.options, "closed") == Strings{"ending"});
  CHECK(open_archive(place.options)->content(content_of("map").hash) == "map");
  CHECK_THROWS_WITH(history_of(place.options, "absent"), "the journal has no match absent");
}

TEST_CASE("a write under another tenure's lease is dropped") {
  const Place place(EITHER_JOURNAL);
  Node node(place.options);
  const Lease lease = node.open("m", {"kept"});
  const Reply<> stale;
  node.journal->checkpoint({"m", lease.tenure + 1}, {"dropped"}, stale);
  node.note(lease, "later");
  CHECK_FALSE(stale.has_come());
  CHECK(stored_matches(place.options).at("m").state == "kept");
}

TEST_CASE("states, history and content may take megabytes") {
  const Place place(EITHER_JOURNAL);
  const std::string big = noise(1'500'000, 1);
  {
    Node node(place.options);
    const Lease lease = node.open("m", {.state = "small", .content = {content_of(big)}});
    node.checkpoint(lease, {big + "1", big + "a"});
    node.checkpoint(lease, {big + "2", "b"});
  }
  const AdoptedMatch match = Node(place.options).adopted("m");
  // In brackets, so that a failure does not print megabytes.
  CHECK((match.state == big + "2"));
  CHECK((*match.content.at(0).bytes == big));
  CHECK((history_of(place.options, "m") == Strings{big + "a", "b"}));
}

TEST_CASE("a match that crashed the server twice is set aside, and no other") {
  const Place place(EITHER_JOURNAL);
  {
    Node node(place.options);
    node.open("good");
    node.blame(node.open("bad", {"evidence"}));
  }
  {
    Node node(place.options);
    node.blame(node.adopted("bad").lease);
  }
  Node node(place.options);
  node.adopted("good");
  wait_until([&] { return stored_matches(place.options).at("bad").set_aside; });
  CHECK(node.held() == 1);
  CHECK(stored_matches(place.options).at("bad").state == "evidence");
}

TEST_CASE("tokens outlive the process, until their player's are revoked") {
  const Place place(EITHER_JOURNAL);
  {
    Node node(place.options);
    node.add_token("a1", {"ann", " details"});
    node.add_token("a2", {"ann"});
    node.add_token("b.*", {"bob .>"});
  }
  Node node(place.options);
  CHECK(node.player_of("a1") == "ann details");
  CHECK(node.player_of("unknown").empty());
  node.revoke_tokens("ann");
  node.add_token("a3", {"ann"});
  CHECK(node.player_of("a1").empty());
  CHECK(node.player_of("a2").empty());
  CHECK(node.player_of("a3") == "ann");
  CHECK(node.player_of("b.*") == "bob .>");
}

TEST_CASE("random writes and restarts leave what a plain model holds") {
  const Place place(EITHER_JOURNAL);
  struct Expected {
    std::string state;
    Strings notes;
    Strings history;
    bool open = true;
  };
  std::map<std::string, Expected> model;
  std::mt19937_64 random(7);

  for (int life = 0; life < 5; ++life) {
    Node node(place.options);
    std::vector<Lease> leases;
    for (const auto& [id, expected] : model) {
      if (!expected.open) continue;
      const AdoptedMatch match = node.adopted(id);
      REQUIRE((match.state == expected.state));
      REQUIRE(match.notes == expected.notes);
      leases.push_back(match.lease);
    }
    REQUIRE(node.held() == leases.size());
    while (leases.size() < 6) {
      const std::string id = "m" + std::to_string(model.size());
      leases.push_back(node.open(id, {model[id].state = id}));
    }
    // The first match stays idle, while enough is written to turn the log over.
    for (int step = 0; step < 1500; ++step) {
      const auto lease = leases.begin() + 1 + random() % (leases.size() - 1);
      Expected& expected = model[lease->match];
      const auto choice = random() % 1000;
      if (choice < 500) {
        node.journal->note(*lease, expected.notes.emplace_back(std::to_string(random())), {});
      } else if (choice < 997 || leases.size() < 4) {
        expected.notes.clear();
        node.journal->checkpoint(
            *lease,
            {expected.state = noise(5000, random()),
             expected.history.emplace_back(noise(1 + random() % 2000, random()))},
            {});
      } else {
        expected.open = false;
        node.journal->close(*lease, {});
        leases.erase(lease);
      }
      if (random() % 10 == 0) node.add_token("flush", {"ann"});
    }
  }
  const auto stored = stored_matches(place.options);
  for (const auto& [id, expected] : model) {
    CHECK(stored.at(id).open == expected.open);
    CHECK((stored.at(id).state == expected.state));
    CHECK((history_of(place.options, id) == expected.history));
  }
}

TEST_CASE("with no journal, matches and tokens work and old tokens make way") {
  Node node(Options{});
  const Lease lease = node.open("m");
  CHECK_FALSE(node.create("m", {}));
  node.checkpoint(lease, {"state"});
  node.close(lease);
  CHECK(node.locate("m").kind == Whereabouts::Kind::unknown);

  node.add_token("idle", {"ann"});
  node.add_token("busy", {"bob"});
  for (int count = 0; count < 6000; ++count) {
    node.journal->add_token(std::to_string(count), {"guest"}, {});
    if (count % 1000 == 0) node.player_of("busy");
  }
  CHECK(node.player_of("idle").empty());
  CHECK(node.player_of("busy") == "bob");
  node.revoke_tokens("bob");
  CHECK(node.player_of("busy").empty());
}

}  // namespace wreckon::store::test
