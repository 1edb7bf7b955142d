#include "wreckon/store/backup.hpp"

#include "node.hpp"
#include "support/catch.hpp"

namespace wreckon::store::test {
namespace {

using Items = std::vector<std::string>;

/// Enough to fill several chapters.
Items play_turns(Node& node, const Lease& lease, int turns) {
  Items history;
  for (int turn = 1; turn <= turns; ++turn) {
    node.checkpoint(lease, {std::to_string(turn), history.emplace_back(noise(3000, turn))});
  }
  return history;
}

}  // namespace

TEST_CASE("a backup of either journal restores to either") {
  const Place first(EITHER_JOURNAL);
  const Place second(EITHER_JOURNAL);
  const auto file = first.folder.path / "backup.db";
  const std::string big_map = noise(700'000, 1);

  Node node(first.options);
  node.add_token("kept", {"ann", " details"});
  node.add_token("revoked", {"bob"});
  node.revoke_tokens("bob");
  const Lease closed = node.open("closed", {.content = {content_of("old map")}});
  const Items closed_history = play_turns(node, closed, 5);
  node.close(closed);
  const Lease open = node.open("open", {.content = {content_of(big_map)}});
  Items open_history = play_turns(node, open, 10);
  node.note(open, "order");
  const Inventory copied = back_up(first.options, file);
  CHECK(std::tuple(copied.open_matches, copied.closed_matches, copied.tokens) ==
        std::tuple(1, 1, 1));

  restore(file, second.options);
  CHECK_THROWS_WITH(restore(file, second.options), Catch::Contains("already"));
  Node restored(second.options);
  const AdoptedMatch match = restored.adopted("open");
  CHECK(match.state == "10");
  CHECK(match.notes == Items{"order"});
  CHECK((*match.content.at(0).bytes == big_map));
  CHECK(restored.player_of("kept") == "ann details");
  CHECK(restored.player_of("revoked").empty());
  CHECK_FALSE(restored.create("closed", {}));

  for (std::string& item : play_turns(restored, match.lease, 5)) open_history.push_back(item);
  CHECK((history_of(second.options, "open") == open_history));
  CHECK((history_of(second.options, "closed") == closed_history));
  CHECK(open_archive(second.options)->content(content_of("old map").hash) == "old map");
  restored.revoke_tokens("ann");
  CHECK(restored.player_of("kept").empty());
}

TEST_CASE("a backup that was cut short is refused") {
  const Place place("sqlite");
  const Place second("sqlite");
  const auto file = place.folder.path / "backup.db";
  Node node(place.options);
  play_turns(node, node.open("m"), 20);
  back_up(place.options, file);
  resize_file(file, file_size(file) - 20'000);
  CHECK_THROWS(restore(file, second.options));
  CHECK_FALSE(exists(second.options.folder));
}

}  // namespace wreckon::store::test
