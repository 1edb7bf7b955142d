#include "admin/action.hpp"
#include "admin/json.hpp"
#include "matches/commands.hpp"
#include "sessions/accounts.hpp"
#include "status/log.hpp"
#include "wreckon/core/codec.hpp"

// The actions on players, and on the server as a whole.
namespace wreckon::server::admin {
namespace {

Json describe(const Row& row) {
  const protocol::MatchSummary& summary = row.summary;
  return {{"match", summary.match},
          {"map", summary.map},
          {"mode", name_of(summary.mode)},
          {"phase", name_of(summary.phase)},
          {"turn", summary.turn},
          {"cars", summary.cars},
          {"private", !row.invitation.empty()},
          {"creator", row.creator},
          {"owner", row.owner},
          {"players", row.seated}};
}

std::string describe(const std::vector<Row>& own, const std::vector<store::ListedMatch>& fleet) {
  std::map<std::string, std::string> other_nodes;
  for (const store::ListedMatch& listed : fleet) other_nodes[listed.match] = listed.address.tcp;
  for (const Row& row : own) other_nodes.erase(row.id());
  Json matches = Json::array();
  for (const Row& row : merge_rows(own, fleet)) {
    matches.push_back(describe(row));
    if (other_nodes.contains(row.id())) matches.back()["node"] = other_nodes[row.id()];
  }
  return text_of({{"matches", matches}});
}

/// `done` is told whether the player was found anywhere.
void remove_player(Services& services, const std::string& id,
                   const std::function<void(bool)>& done) {
  using enum store::Recipients::Kind;
  const auto take_seats = [&services, id, done](bool was_connected) {
    command_matches(services, {matches_of_player, id}, KickPlayer{id},
                    [done, was_connected](std::size_t count) { done(was_connected || count > 0); });
  };
  // The connection goes first, so that it can take no new seat meanwhile.
  const bool was_connected = services.players.kick(id);
  if (!services.is_fleet()) return take_seats(was_connected);
  services.journal.send({other_nodes}, encode(NodeMessage(KickPlayer{id})),
                        [take_seats](std::size_t /*nodes*/) { take_seats(true); });
}

}  // namespace

void list(const Action& action) {
  constexpr auto all = std::numeric_limits<std::size_t>::max();
  Services& services = action.services;
  std::vector<Row> own = services.directory.page("", all, true);
  if (!services.is_fleet() || !services.health.is_ready()) return action.succeed(describe(own, {}));
  services.journal.list_fleet(
      {.limit = all, .with_hidden = true},
      [action, own = std::move(own)](const auto& fleet) { action.succeed(describe(own, fleet)); });
}

void kick(const Action& action) {
  const std::string& id = action.player("player");
  log::info("the operator kicks player {}", id);
  remove_player(action.services, id, [action, id](bool was_found) {
    if (was_found) return action.succeed(text_of({{"kicked", id}}));
    action.fail(404, "player \"" + id + "\" is not connected, and is in no match");
  });
}

void token(const Action& action) {
  const std::string& id = action.player("account");
  const std::string name = action.has("name") ? action.text("name") : id;
  protocol::RequestId unused;
  protocol::parse_request(text_of({{"type", "hello"}, {"protocol", 1}, {"name", name}}), unused);
  log::info("the operator issues a token to {}", id);
  issue_token(action.services, {id, name, true}, no_owner, [action, id](const std::string& issued) {
    action.succeed(text_of({{"player", id}, {"token", issued}}));
  });
}

void revoke(const Action& action) {
  const std::string& id = action.player("account");
  log::info("the operator revokes the tokens of {}", id);
  action.services.journal.revoke_tokens(id, [action, id] {
    remove_player(action.services, id,
                  [action, id](bool /*was_found*/) { action.succeed(text_of({{"revoked", id}})); });
  });
}

void backup(const Action& action) {
  const std::string& file = action.text("file");
  log::info("the operator backs up to {}", file);
  action.services.journal.back_up(file, [action, file](const std::optional<std::string>& why) {
    why ? action.fail(409, *why) : action.succeed(text_of({{"backup", file}}));
  });
}

void rebalance(const Action& action) {
  if (!action.services.is_fleet()) return action.fail(409, "this server is not in a fleet");
  log::info("the operator rebalances the fleet");
  action.services.journal.rebalance();
  Json nodes = Json::array();
  for (const store::Address& node : action.services.journal.nodes()) nodes.push_back(node.tcp);
  action.succeed(text_of({{"rebalancing", nodes}}));
}

}  // namespace wreckon::server::admin
