#include "admin/port.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "admin/command.hpp"
#include "sessions/accounts.hpp"
#include "sessions/secrets.hpp"
#include "sessions/website.hpp"
#include "status/log.hpp"
#include "wreckon/core/codec.hpp"

namespace wreckon::server {
namespace admin {

using Json = nlohmann::ordered_json;
using Arguments = std::map<std::string, std::string>;

constexpr std::size_t most_body_bytes = 8 << 10;
constexpr auto longest_action = std::chrono::hours(1);  // a backup of a large journal

std::string text_of(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

net::HttpResponse json_response(int status, const Json& body) {
  return {status, text_of(body) + '\n', "application/json"};
}

net::HttpResponse failure(int status, const std::string& why) {
  return json_response(status, {{"error", why}});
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
          {"players", row.seated}};
}

/// One operator's action. `answer` may be called from any thread.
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

  void list() const {
    constexpr auto all = std::numeric_limits<std::size_t>::max();
    Json matches = Json::array();
    for (const Row& row : services.directory.page("", all, true)) matches.push_back(describe(row));
    const auto add_others =
        [matches, reply = answer](const std::vector<store::ListedMatch>& elsewhere) mutable {
          for (const store::ListedMatch& listed : elsewhere) {
            const auto is_same = [&](const Json& row) { return row["match"] == listed.match; };
            if (std::any_of(matches.begin(), matches.end(), is_same)) continue;
            matches.push_back(describe(decode<Row>(listed.listing.summary)));
            matches.back()["node"] = listed.address.tcp;
          }
          reply(json_response(200, {{"matches", matches}}));
        };
    if (!services.is_fleet() || !services.health.is_ready()) return Answers(add_others)({});
    services.journal.list_fleet({.limit = all, .with_hidden = true}, add_others);
  }

  void decree(const AdminCommand& decided, const Json& result) const {
    services.journal.send({}, encode(decided), nullptr);
    enact(services, decided, [reply = answer, result] { reply(json_response(200, result)); });
  }

  void end() const {
    const std::string id = services.directory.resolve(argument("match"));
    log::info("the operator ends match {}", id);
    const auto do_it = [*this, id] { decree({AdminCommandKind::end_match, id}, {{"ended", id}}); };
    if (services.directory.worker_of(id) != nullptr) return do_it();
    services.journal.locate(id, [*this, id, do_it](const store::Whereabouts& found) {
      if (found.kind == store::Whereabouts::Kind::elsewhere) return services.loader.post(do_it);
      answer(failure(404, "there is no match \"" + id + '"'));
    });
  }

  void kick() const {
    const std::string& id = player("player");
    if (!services.is_fleet() && !services.roster.session_of(id) &&
        services.directory.of_player(id).empty()) {
      return answer(failure(404, "player \"" + id + "\" is not connected, and is in no match"));
    }
    log::info("the operator kicks player {}", id);
    decree({AdminCommandKind::kick_player, id}, {{"kicked", id}});
  }

  void token() const {
    const std::string& id = player("account");
    const std::string name = arguments.contains("name") ? argument("name") : id;
    protocol::RequestId unused;
    protocol::parse_request(text_of({{"type", "hello"}, {"protocol", 1}, {"name", name}}), unused);
    log::info("the operator issues a token to {}", id);
    issue_token(services, {id, name, true}, [reply = answer, id](const std::string& issued) {
      reply(json_response(200, {{"player", id}, {"token", issued}}));
    });
  }

  void revoke() const {
    const std::string& id = player("account");
    log::info("the operator revokes the tokens of {}", id);
    services.journal.revoke_tokens(id, [*this, id] {
      services.loader.post(
          [*this, id] { decree({AdminCommandKind::kick_player, id}, {{"revoked", id}}); });
    });
  }

  void backup() const {
    const std::string& file = argument("file");
    log::info("the operator backs up to {}", file);
    services.journal.back_up(file, [reply = answer, file](const std::optional<std::string>& why) {
      reply(why ? failure(409, *why) : json_response(200, {{"backup", file}}));
    });
  }

  void rebalance() const {
    if (!services.is_fleet()) return answer(failure(409, "this server is not in a fleet"));
    log::info("the operator rebalances the fleet");
    services.journal.rebalance();
    Json nodes = Json::array();
    for (const store::Address& node : services.journal.nodes()) nodes.push_back(node.tcp);
    answer(json_response(200, {{"rebalancing", nodes}}));
  }

  using Answers = store::Journal::Answer<std::vector<store::ListedMatch>>;

  Services& services;
  Arguments arguments;
  std::function<void(net::HttpResponse)> answer;
};

Arguments read_arguments(const std::string& body) {
  if (body.empty()) return {};
  const auto json = nlohmann::json::parse(body, nullptr, false);
  if (!json.is_object() ||
      !std::all_of(json.begin(), json.end(), [](const auto& value) { return value.is_string(); })) {
    throw std::invalid_argument("the body must be a JSON object of strings");
  }
  return json.get<Arguments>();
}

class Call final : public net::Connection {
 public:
  Call(Services& services, net::Loop& loop, net::Descriptor descriptor,
       const net::Certificate* certificate)
      : Connection(loop, descriptor, {true, certificate, most_body_bytes, most_body_bytes}),
        services_(services),
        loop_(loop) {
    time_out_.emplace(loop, [this] { close(); });
    time_out_->set_after(std::chrono::milliseconds(services.settings.time_outs.hello_ms));
  }

 private:
  void on_message(std::string_view /*text*/) override {}
  void on_oversized_message() override {}
  void on_closed() override { time_out_.reset(); }

  void on_http_request(const net::HttpRequest& request) override {
    if (const auto health = answer_health_check(request.path, services_.health)) {
      return respond(*health, request.method != "HEAD");
    }
    if (request.path == "/metrics") {
      const Census census{services_.roster.connections(), services_.directory.counts(),
                          services_.health.is_ready()};
      return respond({200, services_.metrics.report(census), "text/plain; version=0.0.4"});
    }
    try {
      act(request);
    } catch (const std::exception& error) {
      respond(failure(400, error.what()));
    }
  }

  void act(const net::HttpRequest& request) {
    const std::map<std::string, void (Action::*)() const> actions{
        {"/list", &Action::list},          {"/end", &Action::end},
        {"/kick", &Action::kick},          {"/token", &Action::token},
        {"/revoke", &Action::revoke},      {"/backup", &Action::backup},
        {"/rebalance", &Action::rebalance}};
    const auto action = actions.find(request.path);
    const std::string& key = services_.settings.access.admin_key;
    if (action == actions.end()) return respond(failure(404, "there is no such action"));
    if (key.empty()) return respond(failure(403, "the server was started without --admin-key"));
    if (!same_secret(request.field("authorization"), "Bearer " + key)) {
      log::warn("refused an operator's action that had the wrong key");
      return respond(failure(401, "that is not the server's admin key"));
    }
    if (request.method != "POST") return respond(failure(405, "use POST"));
    const bool only_reads = request.path == "/list" || request.path == "/backup";
    if (services_.health.is_stopping() || (!only_reads && !services_.health.is_ready())) {
      return respond(failure(503, services_.health.trouble()));
    }
    pause();
    time_out_->set_after(longest_action);
    const auto answer = [this, self = shared_from_this()](const net::HttpResponse& response) {
      if (response.status != 200) {
        log::warn("the operator's action failed: {}",
                  response.body.substr(0, response.body.find('\n')));
      }
      loop_.post([this, self, response] { respond(response); });
    };
    (Action{services_, read_arguments(request.body), answer}.*action->second)();
  }

  Services& services_;
  net::Loop& loop_;
  std::optional<net::Timer> time_out_;
};

}  // namespace admin

std::shared_ptr<net::Connection> accept_admin(Services& services, net::Loop& loop,
                                              net::Descriptor descriptor,
                                              const net::Certificate* certificate) {
  auto call = std::make_shared<admin::Call>(services, loop, descriptor, certificate);
  call->start();
  return call;
}

}  // namespace wreckon::server
