#include "nats/tokens.hpp"

#include "token_use.hpp"
#include "wreckon/core/codec.hpp"
#include "wreckon/core/digest.hpp"

namespace wreckon::store::nats {
namespace {

struct StoredToken {
  std::string player;
  std::string details;
  std::int64_t used_s = 0;
  std::uint64_t issued_at = 0;  ///< the sequence of its first message; 0 in that message
};
BOOST_DESCRIBE_STRUCT(StoredToken, (), (player, details, used_s, issued_at))

// Digests, so that whatever the names hold, they stay one part of a subject.
std::string token_key(const std::string& hash) { return "token." + digest(hash); }
std::string revocation_key(const std::string& player) { return "revoked." + digest(player); }

}  // namespace

void write_tokens(const Stream& tokens, const std::vector<TokenChange>& changes) {
  std::vector<Message> messages;
  for (const auto& [kind, hash, player] : changes) {
    if (kind == TokenChange::Kind::revoke_all) {
      messages.push_back({revocation_key(player.id), encode(unix_seconds())});
    } else {
      messages.push_back(
          {token_key(hash), encode(StoredToken{player.id, player.details, unix_seconds()})});
    }
  }
  tokens.put(std::move(messages));
}

std::vector<std::optional<Player>> use_tokens(const Stream& tokens,
                                              const std::vector<std::string>& hashes,
                                              const Retention& retention) {
  std::vector<std::string> keys;
  keys.reserve(hashes.size());
  for (const std::string& hash : hashes) keys.push_back(token_key(hash));
  const auto messages = tokens.last(keys);

  keys.clear();
  for (const auto& message : messages) {
    if (message) keys.push_back(revocation_key(decode<StoredToken>(message->body).player));
  }
  const auto revocations = tokens.last(keys);

  std::vector<std::optional<Player>> players;
  std::vector<Message> renewals;
  auto next_revocation = revocations.begin();
  for (const auto& message : messages) {
    auto& player = players.emplace_back();
    if (!message) continue;
    auto token = decode<StoredToken>(message->body);
    if (token.issued_at == 0) token.issued_at = message->sequence;
    const auto& revocation = *next_revocation++;
    if (revocation && revocation->sequence > token.issued_at) continue;
    player = {token.player, token.details};
    if (is_worth_recording_use(token.used_s, retention)) {
      token.used_s = unix_seconds();
      renewals.push_back({message->key, encode(token)});
    }
  }
  tokens.put(std::move(renewals));
  return players;
}

}  // namespace wreckon::store::nats
