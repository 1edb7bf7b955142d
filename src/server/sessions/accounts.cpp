#include "sessions/accounts.hpp"

#include "process/services.hpp"
#include "sessions/lobby.hpp"
#include "sessions/secrets.hpp"
#include "wreckon/core/codec.hpp"
#include "wreckon/core/digest.hpp"

namespace wreckon::server {
namespace {

using protocol::request::Hello;

// Slows guessing to a few tries a second.
constexpr double wrong_secret_cost = 100;

void require_access_key(Session& session, const Hello& hello) {
  const std::string& key = session.services().settings.access.key;
  if (key.empty() || same_secret(hello.key.value_or(""), key)) return;
  session.allowance().charge(wrong_secret_cost);
  throw Refusal("bad_key", hello.key ? "that is not this server's access key"
                                     : "this server asks for a \"key\"");
}

void welcome(Session& session, const Identity& identity, const std::string& token,
             const std::vector<Row>& rows) {
  protocol::message::Welcome reply{identity.player, identity.name, token};
  for (const Row& row : rows) {
    if (row.seats(identity.player)) reply.matches.push_back(row.summary.match);
  }
  if (session.services().is_fleet()) {
    reply.nodes.emplace();
    for (const store::Address& node : session.services().journal.nodes()) {
      reply.nodes->push_back({node.tcp, node.url});
    }
  }
  session.sign_in(identity);
  session.reply(reply);
}

void greet_guest(Session& session, const Hello& hello) {
  require_access_key(session, hello);
  session.services().health.require_ready();
  const Identity identity{"guest-" + new_id(), hello.name.value_or("guest")};
  issue_token(session.services(), identity,
              [&session, identity, resume = session.suspend()](const std::string& token) {
                resume([&session, identity, token] { welcome(session, identity, token, {}); });
              });
}

void greet_returning(Session& session, const Hello& hello,
                     const std::optional<store::Player>& known) {
  if (!known) {
    session.allowance().charge(wrong_secret_cost);
    throw Refusal("bad_token", "that token is unknown, expired or revoked");
  }
  auto identity = decode<Identity>(known->details);
  if (!identity.has_account) {
    require_access_key(session, hello);
    identity.name = hello.name.value_or(identity.name);
  }
  find_matches_of(session, identity.player,
                  [&session, identity, token = *hello.token](const std::vector<Row>& rows) {
                    welcome(session, identity, token, rows);
                  });
}

}  // namespace

void greet(Session& session, const Hello& hello) {
  if (!session.identity().player.empty()) {
    throw Refusal("already_greeted", "this connection has already said hello");
  }
  if (!hello.token) return greet_guest(session, hello);
  if (session.services().is_fleet()) session.services().health.require_ready();
  session.services().journal.find_token(
      digest(*hello.token),
      [&session, hello, resume = session.suspend()](const std::optional<store::Player>& known) {
        resume([&session, hello, known] { greet_returning(session, hello, known); });
      });
}

void issue_token(Services& services, const Identity& identity,
                 const std::function<void(const std::string&)>& issued) {
  const std::string token = new_secret();
  services.journal.add_token(digest(token), {identity.player, encode(identity)},
                             [issued, token] { issued(token); });
}

}  // namespace wreckon::server
