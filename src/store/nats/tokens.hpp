#pragma once

#include "commit.hpp"
#include "nats/stream.hpp"

// Tokens expire with their messages. Revoking writes a mark for the player, which voids every token
// that was issued before it in the stream.
namespace wreckon::store::nats {

/// Takes additions and revocations.
void write_tokens(const Stream& tokens, const std::vector<TokenChange>& changes);
/// Finds each token's player, and renews those that are due.
std::vector<std::optional<Player>> use_tokens(const Stream& tokens,
                                              const std::vector<std::string>& hashes,
                                              const Retention& retention);

/// All that have not been revoked, each under its `fleet_token_key`.
std::vector<TokenChange> read_tokens(const Stream& tokens);

}  // namespace wreckon::store::nats
