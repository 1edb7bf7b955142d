#include "tables/tables.hpp"
#include "wreckon/core/digest.hpp"
#include "wreckon/core/name_hash.hpp"

namespace wreckon::store {

void insert_token(Database& database, const StoredToken& token, const std::string& node) {
  constexpr int most_per_owner = 10'000;
  constexpr int tokens_per_check = 64;  // on average, since a check reads all of an owner's
  const Player& player = token.player;
  if (!player.owner.empty() && name_hash(token.hash) % tokens_per_check == 0) {
    database.run(
        "DELETE FROM tokens WHERE hash IN (SELECT hash FROM tokens WHERE owner = $1 "
        "ORDER BY used_s DESC LIMIT $2 OFFSET $2) "
        "AND NOT EXISTS (SELECT 1 FROM players WHERE player = tokens.player)",
        player.owner, most_per_owner);
  }
  database.run("INSERT INTO tokens VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING",
               token.hash, player.id, Blob{player.details}, token.used_s, player.owner, node);
}

std::optional<StoredToken> read_token(Database& database, const std::string& hash) {
  // The second form is that of a token from a 0.1.0 fleet, which hashed it twice.
  const Rows rows =
      database.query("SELECT * FROM tokens WHERE hash IN ($1, $2)", hash, "token." + digest(hash));
  if (rows.empty()) return std::nullopt;
  const Row& row = rows.front();
  return StoredToken{row.bytes(0), {row.bytes(1), row.bytes(2), row.bytes(4)}, row.number(3)};
}

void record_token_use(Database& database, const std::string& hash, std::int64_t now_s) {
  database.run("UPDATE tokens SET used_s = $2 WHERE hash = $1", hash, now_s);
}

void delete_tokens_of(Database& database, const std::string& player) {
  database.run("DELETE FROM tokens WHERE player = $1", player);
}

bool move_player(Database& database, const std::string& player, const std::string& node,
                 const std::string& message_id) {
  // An update, so that of two nodes that do this at once, the second sees the first.
  const Rows tokens =
      database.query("UPDATE tokens SET node = node WHERE player = $1 RETURNING node", player);
  for (const Row& token : tokens) {
    if (token.bytes(0) == node) continue;
    post_to_node(database, {MessageKind::displaced, token.bytes(0), {message_id, player}});
  }
  database.run("UPDATE tokens SET node = $2 WHERE player = $1 AND node <> $2", player, node);
  // If the player has been elsewhere meanwhile, news of that must not close the new connection.
  database.run("DELETE FROM messages WHERE recipient = $1 AND kind = $2 AND body = $3", node,
               static_cast<int>(MessageKind::displaced), Blob{player});
  return !tokens.empty();
}

}  // namespace wreckon::store
