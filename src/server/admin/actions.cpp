#include "admin/actions.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "matches/commands.hpp"
#include "sessions/accounts.hpp"
#include "status/log.hpp"
#include "wreckon/content/json_reader.hpp"
#include "wreckon/core/codec.hpp"

namespace wreckon::server {
namespace admin {

using Json = nlohmann::ordered_json;
using Arguments = std::map<std::string, std::string>;
using Recipients = store::Recipients::Kind;

std::string text_of(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

net::HttpResponse json_response(int status, const Json& body) {
  return {status, text_of(body) + '\n', "application/json"};
}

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

Json describe(const std::vector<Row>& own, const std::vector<store::ListedMatch>& fleet) {
  std::map<std::string, std::string> other_nodes;
  for (const store::ListedMatch& listed : fleet) other_nodes[listed.match] = listed.address.tcp;
  for (const Row& row : own) other_nodes.erase(row.id());
  Json matches = Json::array();
  for (const Row& row : merge_rows(own, fleet)) {
    matches.push_back(describe(row));
    if (other_nodes.contains(row.id())) matches.back()["node"] = other_nodes[row.id()];
  }
  return {{"matches", matches}};
}

/// One call of an action. Each throws std::invalid_argument, before it changes anything.
struct Action {
  const std::string& argument(const std::string& name) const {
    const auto found = arguments.find(name);
    if (found == arguments.end()) throw std::invalid_argument('"' + name + "\" is missing");
    return found->second;
  }

  const std::string& player(const std::string& name) const {
    const std::string& id = argument(name);
    const auto is_plain = [](unsigned char letter) {
      return std::isalnum(letter) != 0 ||
             std::string_view("-_.@:+").find(letter) != std::string::npos;
    };
    if (id.empty() || id.size() > protocol::most_name_bytes || !std::ranges::all_of(id, is_plain)) {
      throw std::invalid_argument(fmt::format("\"{}\" must be 1 to {} letters, digits or -_.@:+",
                                              name, protocol::most_name_bytes));
    }
    return id;
  }

  // A server that is stopping may have given up the action's write.
  void succeed(const Json& body) const {
    answer(services.health.is_stopping() ? admin_failure(503, services.health.trouble())
                                         : json_response(200, body));
  }

  void list() const {
    constexpr auto all = std::numeric_limits<std::size_t>::max();
    std::vector<Row> own = services.directory.page("", all, true);
    if (!services.is_fleet() || !services.health.is_ready()) return succeed(describe(own, {}));
    services.journal.list_fleet(
        {.limit = all, .with_hidden = true},
        [*this, own = std::move(own)](const auto& fleet) { succeed(describe(own, fleet)); });
  }

  void end() const {
    if (arguments.size() > 1) throw std::invalid_argument(R"(give "match" or "owner", not both)");
    if (arguments.contains("owner")) return end_all_of(argument("owner"));
    const std::string id = services.directory.resolve(argument("match"));
    log::info("the operator ends match {}", id);
    command_matches(services, {Recipients::match, id}, EndMatch{}, [*this, id](std::size_t count) {
      count > 0 ? succeed({{"ended", id}})
                : answer(admin_failure(404, "there is no match \"" + id + '"'));
    });
  }

  void end_all_of(const Owner& owner) const {
    if (!is_owner(owner)) {
      throw std::invalid_argument(
          R"("owner" must be as "list" gives it, such as address:192.0.2.7 or account:ann)");
    }
    log::info("the operator ends the matches of {}", owner);
    command_matches(
        services, {Recipients::matches_of_player, owner}, EndMatch{},
        [*this, owner](std::size_t count) { succeed({{"ended", owner}, {"matches", count}}); });
  }

  /// `done` is told whether the player was found anywhere.
  void remove(const std::string& id, const std::function<void(bool)>& done) const {
    const auto take_seats = [&all = services, id, done](bool was_connected) {
      command_matches(
          all, {Recipients::matches_of_player, id}, KickPlayer{id},
          [done, was_connected](std::size_t count) { done(was_connected || count > 0); });
    };
    // The connection goes first, so that it can take no new seat meanwhile.
    const bool was_connected = services.players.kick(id);
    if (!services.is_fleet()) return take_seats(was_connected);
    services.journal.send({Recipients::other_nodes}, encode(NodeMessage(KickPlayer{id})),
                          [take_seats](std::size_t /*nodes*/) { take_seats(true); });
  }

  void kick() const {
    const std::string& id = player("player");
    log::info("the operator kicks player {}", id);
    remove(id, [*this, id](bool was_found) {
      if (was_found) return succeed({{"kicked", id}});
      answer(admin_failure(404, "player \"" + id + "\" is not connected, and is in no match"));
    });
  }

  void token() const {
    const std::string& id = player("account");
    const std::string name = arguments.contains("name") ? argument("name") : id;
    protocol::RequestId unused;
    protocol::parse_request(text_of({{"type", "hello"}, {"protocol", 1}, {"name", name}}), unused);
    log::info("the operator issues a token to {}", id);
    issue_token(services, {id, name, true}, no_owner, [*this, id](const std::string& issued) {
      succeed({{"player", id}, {"token", issued}});
    });
  }

  void revoke() const {
    const std::string& id = player("account");
    log::info("the operator revokes the tokens of {}", id);
    services.journal.revoke_tokens(id, [*this, id] {
      remove(id, [*this, id](bool /*was_found*/) { succeed({{"revoked", id}}); });
    });
  }

  void backup() const {
    const std::string& file = argument("file");
    log::info("the operator backs up to {}", file);
    services.journal.back_up(file, [*this, file](const std::optional<std::string>& why) {
      why ? answer(admin_failure(409, *why)) : succeed({{"backup", file}});
    });
  }

  void rebalance() const {
    if (!services.is_fleet()) return answer(admin_failure(409, "this server is not in a fleet"));
    log::info("the operator rebalances the fleet");
    services.journal.rebalance();
    Json nodes = Json::array();
    for (const store::Address& node : services.journal.nodes()) nodes.push_back(node.tcp);
    succeed({{"rebalancing", nodes}});
  }

  Services& services;
  Arguments arguments;
  AdminAnswer answer;
};

struct ActionKind {
  void (Action::*run)() const;
  std::vector<std::string> arguments;
  bool writes = true;
};

const std::map<std::string, ActionKind>& kinds() {
  static const std::map<std::string, ActionKind> all{
      {"/list", {&Action::list, {}, false}},
      {"/end", {&Action::end, {"match", "owner"}}},
      {"/kick", {&Action::kick, {"player"}}},
      {"/token", {&Action::token, {"account", "name"}}},
      {"/revoke", {&Action::revoke, {"account"}}},
      {"/backup", {&Action::backup, {"file"}, false}},
      {"/rebalance", {&Action::rebalance}}};
  return all;
}

Arguments read_arguments(const std::string& body, const std::vector<std::string>& known) {
  if (body.empty()) return {};
  const auto json = nlohmann::json::parse(body, nullptr, false);
  if (!json.is_object()) throw std::invalid_argument("the body must be a JSON object");
  for (const auto& [name, value] : json.items()) {
    if (std::ranges::find(known, name) == known.end()) {
      throw std::invalid_argument(content::unknown_name("argument", name, known));
    }
    if (!value.is_string()) throw std::invalid_argument('"' + name + "\" must be a string");
  }
  return json.get<Arguments>();
}

}  // namespace admin

net::HttpResponse admin_failure(int status, const std::string& why) {
  return admin::json_response(status, {{"error", why}});
}

bool is_admin_action(const std::string& path) { return admin::kinds().contains(path); }

void do_admin_action(Services& services, const std::string& path, const std::string& body,
                     const AdminAnswer& answer) {
  const admin::ActionKind& kind = admin::kinds().at(path);
  if (services.health.is_stopping() || (kind.writes && !services.health.is_ready())) {
    return answer(admin_failure(503, services.health.trouble()));
  }
  try {
    (admin::Action{services, admin::read_arguments(body, kind.arguments), answer}.*kind.run)();
  } catch (const std::exception& error) {
    answer(admin_failure(400, error.what()));
  }
}

}  // namespace wreckon::server
