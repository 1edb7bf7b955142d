#include "tables/tokens.hpp"

#include <algorithm>

#include "wreckon/core/digest.hpp"
#include "wreckon/core/name_hash.hpp"

namespace wreckon::store {
namespace {

constexpr int most_tokens_per_owner = 10'000;
constexpr int tokens_per_limit_check = 64;  // on average, since a check reads all of an owner's
constexpr int most_tokens_deleted = 1024;

void enforce_token_limit(Database& database, const std::string& owner) {
  database.run(
      "DELETE FROM tokens WHERE hash IN (SELECT hash FROM tokens WHERE owner = $1 "
      "ORDER BY used_s DESC LIMIT $2 OFFSET $3) "
      "AND NOT EXISTS (SELECT 1 FROM players WHERE player = tokens.player)",
      owner, most_tokens_deleted, most_tokens_per_owner);
}

}  // namespace

void insert_token(Database& database, const StoredToken& token, const std::string& node) {
  const Player& player = token.player;
  if (!player.owner.empty() && name_hash(token.hash) % tokens_per_limit_check == 0) {
    enforce_token_limit(database, player.owner);
  }
  database.run("INSERT INTO tokens VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING",
               token.hash, player.id, Blob{player.details}, token.used_s, player.owner, node);
}

std::optional<StoredToken> read_token(Database& database, const std::string& hash) {
  // The second form is that of a token from a 0.1.0 fleet, which hashed it twice.
  const Rows rows = database.query(
      "SELECT hash, player, details, owner, used_s FROM tokens WHERE hash IN ($1, $2)", hash,
      "token." + digest(hash));
  if (rows.empty()) return std::nullopt;
  const Row& row = rows.front();
  return StoredToken{row.bytes(0), {row.bytes(1), row.bytes(2), row.bytes(3)}, row.number(4)};
}

void record_token_use(Database& database, const std::string& hash, std::int64_t now_s) {
  database.run("UPDATE tokens SET used_s = $2 WHERE hash = $1", hash, now_s);
}

void delete_tokens_of(Database& database, const std::string& player) {
  database.run("DELETE FROM tokens WHERE player = $1", player);
}

bool delete_tokens_unused_since(Database& database, std::int64_t time_s) {
  return database
             .query(
                 "DELETE FROM tokens WHERE hash IN (SELECT hash FROM tokens AS old "
                 "WHERE used_s < $1 AND NOT EXISTS (SELECT 1 FROM players "
                 "WHERE player = old.player) LIMIT $2) RETURNING 1",
                 time_s, most_tokens_deleted)
             .size() == most_tokens_deleted;
}

std::optional<std::vector<std::string>> move_player(Database& database, const std::string& player,
                                                    const std::string& node) {
  // An update, so that of two nodes that do this at once, the second sees the first.
  const Rows tokens =
      database.query("UPDATE tokens SET node = node WHERE player = $1 RETURNING node", player);
  if (tokens.empty()) return std::nullopt;
  std::vector<std::string> others;
  for (const Row& token : tokens) {
    if (token.bytes(0) != node && std::ranges::count(others, token.bytes(0)) == 0) {
      others.push_back(token.bytes(0));
    }
  }
  database.run("UPDATE tokens SET node = $2 WHERE player = $1 AND node <> $2", player, node);
  return others;
}

bool has_signed_in_on(Database& database, const std::string& player, const std::string& node) {
  return database.number(
             "SELECT min(CASE WHEN node = $2 THEN 1 ELSE 0 END) FROM tokens "
             "WHERE player = $1 GROUP BY player",
             player, node) == 1;
}

}  // namespace wreckon::store
