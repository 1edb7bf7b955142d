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

// A digest, so that whatever the name holds, it stays one part of a subject.
std::string revocation_key(const std::string& player) { return "revoked." + digest(player); }

StoredToken token_in(const Message& message) {
  auto token = decode<StoredToken>(message.body);
  if (token.issued_at == 0) token.issued_at = message.sequence;
  return token;
}

}  // namespace

void write_tokens(const Stream& tokens, const std::vector<TokenChange>& changes) {
  std::vector<Message> messages;
  for (const auto& [kind, hash, player, used_s] : changes) {
    if (kind == TokenChange::Kind::revoke_all) {
      messages.push_back({revocation_key(player.id), encode(unix_seconds())});
    } else {
      messages.push_back(
          {fleet_token_key(hash), encode(StoredToken{player.id, player.details, used_s})});
    }
  }
  tokens.put(std::move(messages));
}

std::vector<std::optional<Player>> use_tokens(const Stream& tokens,
                                              const std::vector<std::string>& hashes,
                                              const Retention& retention) {
  std::vector<std::string> keys;
  keys.reserve(hashes.size());
  for (const std::string& hash : hashes) keys.push_back(fleet_token_key(hash));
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
    StoredToken token = token_in(*message);
    const auto& revocation = *next_revocation++;
    if (revocation && revocation->sequence > token.issued_at) continue;
    // A restored token is older than its message.
    if (unix_seconds() - token.used_s > retention.unused_token_age.count()) continue;
    player = {token.player, token.details};
    if (is_worth_recording_use(token.used_s, retention)) {
      token.used_s = unix_seconds();
      renewals.push_back({message->key, encode(token)});
    }
  }
  tokens.put(std::move(renewals));
  return players;
}

std::vector<TokenChange> read_tokens(const Stream& tokens) {
  std::unordered_map<std::string, StoredToken> issued;
  std::unordered_map<std::string, std::uint64_t> revoked_at;
  tokens.read_from(1, [&](const Message& message) {
    if (key_part(message.key, 0) == "revoked") {
      revoked_at[message.key] = message.sequence;
    } else {
      issued[message.key] = token_in(message);
    }
  });
  std::vector<TokenChange> good;
  for (const auto& [key, token] : issued) {
    const auto revocation = revoked_at.find(revocation_key(token.player));
    if (revocation != revoked_at.end() && revocation->second > token.issued_at) continue;
    good.push_back({.hash = key, .player = {token.player, token.details}, .used_s = token.used_s});
  }
  return good;
}

}  // namespace wreckon::store::nats
