#pragma once

#include "sql/database.hpp"
#include "wreckon/store/journal.hpp"

// Times are on the journal's own clock. A token of a player in an open match is never deleted for
// its age, or to make room.
namespace wreckon::store {

struct StoredToken {
  std::string hash;
  Player player;
  std::int64_t used_s = 0;
};

void insert_token(Database& database, const StoredToken& token, const std::string& node);
std::optional<StoredToken> read_token(Database& database, const std::string& hash);
void record_token_use(Database& database, const std::string& hash, std::int64_t now_s);
void delete_tokens_of(Database& database, const std::string& player);
/// Returns whether there may be more.
bool delete_tokens_unused_since(Database& database, std::int64_t time_s);

/// Makes `node` the player's, and returns those that were, or nothing if the player has no token.
std::optional<std::vector<std::string>> move_player(Database& database, const std::string& player,
                                                    const std::string& node);
bool has_signed_in_on(Database& database, const std::string& player, const std::string& node);

}  // namespace wreckon::store
