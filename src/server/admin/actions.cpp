#include "admin/actions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "admin/action.hpp"
#include "admin/json.hpp"
#include "wreckon/content/json_reader.hpp"
#include "wreckon/protocol/player_id.hpp"

namespace wreckon::server {
namespace admin {
namespace {

using Kind = content::Json::Kind;

struct ActionKind {
  void (*run)(const Action&);
  std::optional<std::vector<std::string>> arguments;  ///< absent if it checks them itself
  bool needs_journal = true;
};

const std::map<std::string, ActionKind>& kinds() {
  using Names = std::vector<std::string>;
  static const std::map<std::string, ActionKind> all{
      {"/create", {create, std::nullopt}},
      {"/start", {start, Names{"match"}}},
      {"/end", {end, Names{"match", "owner", "winners"}}},
      {"/match", {match, Names{"match"}}},
      {"/watch", {watch, Names{"match"}}},
      {"/results", {results, Names{"after", "limit"}}},
      {"/list", {list, Names{}, false}},
      {"/kick", {kick, Names{"player"}}},
      {"/token", {token, Names{"account", "name"}}},
      {"/revoke", {revoke, Names{"account"}}},
      {"/backup", {backup, Names{"file"}, false}},
      {"/rebalance", {rebalance, Names{}}}};
  return all;
}

content::Json read_arguments(const std::string& body, const ActionKind& kind) try {
  content::Json arguments =
      content::parse_json(body.empty() ? "{}" : body, "", {.depth = protocol::most_depth});
  if (arguments.kind != Kind::object) throw std::invalid_argument("the body must be a JSON object");
  for (const content::Json& argument : arguments.children) {
    if (!kind.arguments || std::ranges::count(*kind.arguments, argument.key) > 0) continue;
    throw std::invalid_argument(content::unknown_name("argument", argument.key, *kind.arguments));
  }
  return arguments;
} catch (const content::BadContent& bad) {
  throw std::invalid_argument("the body must be a JSON object: " + bad.problems().front().message);
}

[[noreturn]] void refuse_argument(std::string_view name, std::string_view why) {
  throw std::invalid_argument(fmt::format("\"{}\" {}", name, why));
}

const content::Json& argument(const Action& action, std::string_view name) {
  if (!action.has(name)) refuse_argument(name, "is missing");
  return *action.arguments->find(name);
}

int status_for(std::string_view code) {
  static const std::map<std::string_view, int> unusual{{"unknown_match", 404},
                                                       {"already_finished", 409},
                                                       {"paused", 503},
                                                       {"server_full", 503},
                                                       {"unavailable", 503}};
  return unusual.contains(code) ? unusual.at(code) : 400;
}

net::HttpResponse json_response(int status, const std::string& body) {
  return {status, body + '\n', "application/json"};
}

}  // namespace

bool Action::has(std::string_view name) const {
  const content::Json* const given = arguments->find(name);
  return given != nullptr && given->kind != Kind::null;
}

const std::string& Action::text(std::string_view name) const {
  const content::Json& given = argument(*this, name);
  if (given.kind != Kind::string) refuse_argument(name, "must be a string");
  return given.text;
}

const std::string& Action::player(std::string_view name) const {
  if (!protocol::is_player_id(text(name))) refuse_argument(name, protocol::player_id_rule);
  return text(name);
}

std::vector<std::string> Action::texts(std::string_view name) const {
  const content::Json& given = argument(*this, name);
  std::vector<std::string> items;
  for (const content::Json& item : given.children) {
    if (item.kind == Kind::string) items.push_back(item.text);
  }
  if (given.kind != Kind::array || items.size() < given.children.size()) {
    refuse_argument(name, "must be a list of strings");
  }
  return items;
}

int Action::number(std::string_view name, int least, int most) const {
  const content::Json& given = argument(*this, name);
  const double value = given.number;
  if (given.kind != Kind::number || value < least || value > most || value != std::floor(value)) {
    refuse_argument(name, fmt::format("must be a whole number from {} to {}", least, most));
  }
  return static_cast<int>(value);
}

// A server that is stopping may have given up the action's write.
void Action::succeed(const std::string& body) const {
  answer(services.health.is_stopping() ? admin_failure(503, services.health.trouble())
                                       : json_response(200, body));
}

void Action::refuse(const Refusal& refusal) const {
  answer(json_response(status_for(refusal.code()),
                       text_of({{"error", refusal.what()}, {"code", refusal.code()}})));
}

void Action::attempt(const std::function<void()>& step) const {
  try {
    step();
  } catch (const Refusal& refusal) {
    refuse(refusal);
  } catch (const std::invalid_argument& error) {
    fail(400, error.what());
  } catch (const std::exception& error) {
    fail(500, error.what());
  }
}

}  // namespace admin

net::HttpResponse admin_failure(int status, const std::string& why) {
  return admin::json_response(status, admin::text_of({{"error", why}}));
}

bool is_admin_action(const std::string& path) { return admin::kinds().contains(path); }

void do_admin_action(Services& services, const std::string& path, const std::string& body,
                     const AdminAnswer& answer) {
  const admin::ActionKind& kind = admin::kinds().at(path);
  if (services.health.is_stopping() || (kind.needs_journal && !services.health.is_ready())) {
    return answer(admin_failure(503, services.health.trouble()));
  }
  admin::Action action{services, nullptr, answer};
  action.attempt([&] {
    action.arguments = std::make_shared<content::Json>(admin::read_arguments(body, kind));
    kind.run(action);
  });
}

}  // namespace wreckon::server
