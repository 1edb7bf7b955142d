#include "sessions/accounts.hpp"

#include "matches/secrets.hpp"
#include "sessions/lobby.hpp"
#include "wreckon/core/codec.hpp"
#include "wreckon/core/digest.hpp"

namespace wreckon::server {
namespace {

using protocol::request::Hello;

// Slows guessing to a few tries a second.
constexpr double wrong_secret_cost = 100;

bool has_access_key(const Services& services, const Hello& hello) {
  const std::string& key = services.settings.access.key;
  return key.empty() || same_secret(hello.key.value_or(""), key);
}

[[noreturn]] void refuse_key(Session& session, const Hello& hello) {
  session.allowance().charge(wrong_secret_cost);
  throw Refusal("bad_key", hello.key ? "that is not this server's access key"
                                     : "this server asks for a \"key\"");
}

[[noreturn]] void refuse_token(Session& session) {
  session.allowance().charge(wrong_secret_cost);
  throw Refusal("bad_token", "that token is unknown, expired or revoked");
}

void welcome(Session& session, const Identity& identity, const std::string& token,
             const std::vector<Row>& rows) {
  protocol::message::Welcome reply{identity.player, identity.name, token};
  for (const Row& row : rows) {
    if (row.seats(identity.player)) reply.matches.push_back(row.id());
  }
  if (session.services().is_fleet()) {
    reply.nodes.emplace();
    for (const store::Address& node : session.services().journal.nodes()) {
      reply.nodes->push_back({node.tcp, node.url});
    }
  }
  session.identify(identity);
  session.reply(reply);
}

void greet_guest(Session& session, const Hello& hello) {
  Services& services = session.services();
  if (!has_access_key(services, hello)) refuse_key(session, hello);
  services.health.require_ready();
  services.quotas.admit_guest(session.peer(), session.worker().loop().now());
  const Identity identity{"guest-" + new_id(services.system), hello.name.value_or("guest")};
  issue_token(services, identity, session.peer().is_local() ? no_owner : session.owner(),
              [&session, identity, resume = session.suspend()](const std::string& token) {
                resume([&session, identity, token] {
                  session.services().players.sign_in(identity.player, session.shared());
                  welcome(session, identity, token, {});
                });
              });
}

/// On the journal's thread, so that a revocation or another node's `hello` that comes after this
/// one finds the connection.
void sign_in(Session& session, const Hello& hello, const std::optional<store::Player>& known,
             const Session::Resume& resume) {
  Services& services = session.services();
  if (!known) return resume([&session] { refuse_token(session); });
  auto identity = decode<Identity>(known->details);
  if (!identity.has_account) {
    if (!has_access_key(services, hello))
      return resume([&session, hello] { refuse_key(session, hello); });
    identity.name = hello.name.value_or(identity.name);
  }
  services.journal.sign_in(identity.player, [&session, identity, hello, resume](bool is_signed_in) {
    if (is_signed_in) session.services().players.sign_in(identity.player, session.shared());
    resume([&session, identity, token = *hello.token, is_signed_in] {
      if (!is_signed_in) throw Refusal("unavailable", "the fleet could not sign you in; try again");
      find_matches_of(session, identity.player, [&session, identity, token](const auto& rows) {
        welcome(session, identity, token, rows);
      });
    });
  });
}

}  // namespace

void greet(Session& session, const Hello& hello) {
  if (!session.identity().player.empty()) {
    throw Refusal("already_greeted", "this connection has already said hello");
  }
  session.wants_chat = hello.wants_chat;
  session.wants_awaited = hello.wants_awaited;
  if (!hello.token) return greet_guest(session, hello);
  if (session.services().is_fleet()) session.services().health.require_ready();
  session.services().journal.find_token(
      digest(*hello.token),
      [&session, hello, resume = session.suspend()](const std::optional<store::Player>& known) {
        sign_in(session, hello, known, resume);
      });
}

void issue_token(Services& services, const Identity& identity, const Owner& owner,
                 const std::function<void(const std::string&)>& issued) {
  const std::string token = new_secret(services.system);
  services.journal.add_token(digest(token), {identity.player, encode(identity), owner},
                             [issued, token] { issued(token); });
}

}  // namespace wreckon::server
