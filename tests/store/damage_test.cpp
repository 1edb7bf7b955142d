// One match's damaged bytes must not harm another match.
#include "compression.hpp"
#include "node.hpp"
#include "support/catch.hpp"
#include "tables/tables.hpp"
#include "wreckon/core/codec.hpp"

namespace wreckon::store::test {
namespace damage {
namespace {

MatchRecord in_state(const std::string& state) { return {.state = compress(state, Effort::brief)}; }

Advanced advanced_to(const std::string& state) { return {in_state(state).state}; }

/// Leaves a node that holds these matches, and has died with this log.
void leave_dead_node(const Place& place, const std::vector<std::string>& matches,
                     const std::vector<std::string>& log) {
  Node(place.options).held();  // makes the tables
  const auto database = place.database();
  database->transaction(Database::Mode::write, [&] {
    register_node(*database, {"dead", "gone"});
    for (const std::string& id : matches) insert_match(*database, id, in_state("first"), "dead");
    take_waiting_matches(*database, "dead", matches.size());
    std::int64_t number = 0;
    for (const std::string& entry : log) append_to_log(*database, "dead", {++number, entry});
  });
}

std::string entry_of(const std::vector<LogRecord>& records) { return encode(records); }

/// Overwrites the lengths that follow the match's name.
std::string with_damage_to(const std::string& match, std::string entry) {
  constexpr std::size_t size = 12;
  return entry.replace(entry.find(match) + match.size() + sizeof(codec::Tag), size, size, '\xff');
}

TEST_CASE("a damaged entry in a dead node's log sets aside only the match whose record is lost") {
  const Place place(EITHER_JOURNAL);
  leave_dead_node(
      place, {"before", "victim", "after", "healed", "fresh", "idle"},
      {entry_of(
           {{"before", in_state("one")}, {"victim", in_state("one")}, {"after", in_state("one")}}),
       with_damage_to("victim", entry_of({{"before", advanced_to("two")},
                                          {"victim", advanced_to("two")},
                                          {"after", advanced_to("two")}})),
       with_damage_to("healed", entry_of({{"healed", in_state("one")}})),
       with_damage_to("fresh", entry_of({{"fresh", in_state("one")}})),
       entry_of({{"victim", advanced_to("three")},
                 {"fresh", advanced_to("two")},
                 {"after", Noted{"order"}},
                 {"healed", in_state("two")}})});

  Node node(place.options);
  for (const char* match : {"before", "after", "healed"}) CHECK(node.adopted(match).state == "two");
  CHECK(node.adopted("after").notes == std::vector<std::string>{"order"});
  CHECK(node.adopted("idle").state == "first");
  wait_until([&] {
    const auto stored = stored_matches(place.options);
    return !stored.at("victim").open && !stored.at("fresh").open;
  });
  CHECK(node.held() == 4);
  const StoredMatch victim = stored_matches(place.options).at("victim");
  CHECK(victim.set_aside);
  CHECK(victim.state == "one");
}

TEST_CASE("a damaged listing leaves the other matches listed") {
  const Place place("postgres");
  Node node(place.options);
  for (const char* match : {"a", "b"}) node.open(match, {.listing = Listing{"waiting"}});
  place.database()->query("UPDATE matches SET listing = $1 WHERE id = 'a'", Blob{"damaged"});
  CHECK(node.list({}) == std::vector<std::string>{"b waiting"});
}

}  // namespace
}  // namespace damage
}  // namespace wreckon::store::test
