#include <algorithm>
#include <array>

#include "tables/tables.hpp"

namespace wreckon::store {

#define WRECKON_DUE_TO_NODE                                                                     \
  "delivered = 0 AND $1 = CASE kind WHEN 0 THEN (SELECT CASE status WHEN 'held' THEN node END " \
  "FROM matches WHERE matches.id = recipient) ELSE recipient END"

std::size_t post_message(Database& database, const std::string& sender, const Recipients& to,
                         const Message& message) {
  static constexpr std::array by_kind_of_recipient{
      "INSERT INTO messages SELECT $1, id, 0, 0, $2 FROM matches "
      "WHERE id = $3 AND status <> 'closed' ON CONFLICT DO NOTHING RETURNING 1",
      "INSERT INTO messages SELECT $1, match, 0, 0, $2 FROM players "
      "WHERE player = $3 ON CONFLICT DO NOTHING RETURNING 1",
      "INSERT INTO messages SELECT $1, node, 1, 0, $2 FROM epochs "
      "WHERE node <> $3 ON CONFLICT DO NOTHING RETURNING 1"};
  const char* sql = by_kind_of_recipient.at(static_cast<int>(to.kind));
  const std::string& key = to.kind == Recipients::Kind::other_nodes ? sender : to.id;
  return database.query(sql, message.id, Blob{message.body}, key).size();
}

void post_to_node(Database& database, const Delivery& delivery) {
  const auto& [kind, node, message] = delivery;
  database.run(
      "INSERT INTO messages SELECT $1, node, $2, 0, $3 FROM epochs "
      "WHERE node = $4 ON CONFLICT DO NOTHING",
      message.id, static_cast<int>(kind), Blob{message.body}, node);
}

bool has_work_waiting(Database& database, const std::string& node) {
  constexpr auto sql =
      "SELECT 1 FROM matches WHERE status = 'waiting' AND node = $1 "
      "UNION ALL SELECT 1 FROM messages WHERE " WRECKON_DUE_TO_NODE " LIMIT 1";
  return database.number(sql, node) == 1;
}

std::vector<Delivery> take_messages(Database& database, const std::string& node) {
  Rows rows = database.query("UPDATE messages SET delivered = 1 WHERE " WRECKON_DUE_TO_NODE
                             " RETURNING id, recipient, kind, body",
                             node);
  std::ranges::sort(rows, {}, &Row::cells);
  std::vector<Delivery> taken;
  for (const Row& row : rows) {
    taken.push_back({MessageKind(row.number(2)), row.bytes(1), {row.bytes(0), row.bytes(3)}});
  }
  return taken;
}

void delete_message(Database& database, const std::string& id, const std::string& recipient) {
  database.run("DELETE FROM messages WHERE id = $1 AND recipient = $2", id, recipient);
}

bool is_message_pending(Database& database, const std::string& id) {
  return database.number("SELECT 1 FROM messages WHERE id = $1 LIMIT 1", id) == 1;
}

}  // namespace wreckon::store
