#include "tables/messages.hpp"

#include <algorithm>

namespace wreckon::store {

#define WRECKON_DUE_TO_NODE                                          \
  "delivered = 0 AND (kind <> 0 AND recipient = $1 OR kind = 0 AND " \
  "(SELECT CASE status WHEN 'held' THEN node END FROM matches WHERE matches.id = recipient) = $1)"

std::size_t post_message(Database& database, const std::string& sender, const Recipients& to,
                         const Message& message) {
  const auto post = [&](const char* sql, const std::string& key) {
    return database.query(sql, message.id, Blob{message.body}, key).size();
  };
  switch (to.kind) {
    case Recipients::Kind::match:
      return post(
          "INSERT INTO messages SELECT $1, id, 0, 0, $2 FROM matches "
          "WHERE id = $3 AND status <> 'closed' ON CONFLICT DO NOTHING RETURNING 1",
          to.id);
    case Recipients::Kind::matches_of_player:
      return post(
          "INSERT INTO messages SELECT $1, match, 0, 0, $2 FROM players WHERE player = $3 "
          "ON CONFLICT DO NOTHING RETURNING 1",
          to.id);
    case Recipients::Kind::other_nodes:
      break;
  }
  return post(
      "INSERT INTO messages SELECT $1, node, 1, 0, $2 FROM epochs WHERE node <> $3 "
      "ON CONFLICT DO NOTHING RETURNING 1",
      sender);
}

void post_to_node(Database& database, const std::string& node, MessageKind kind,
                  const Message& message) {
  database.run(
      "INSERT INTO messages SELECT $1, node, $2, 0, $3 FROM epochs WHERE node = $4 "
      "ON CONFLICT DO NOTHING",
      message.id, static_cast<int>(kind), Blob{message.body}, node);
}

bool has_messages(Database& database, const std::string& node) {
  return database.number("SELECT 1 FROM messages WHERE " WRECKON_DUE_TO_NODE " LIMIT 1", node) == 1;
}

std::vector<Delivery> take_messages(Database& database, const std::string& node) {
  std::vector<Delivery> taken;
  for (const Row& row :
       database.query("UPDATE messages SET delivered = 1 WHERE " WRECKON_DUE_TO_NODE
                      " RETURNING kind, recipient, id, body",
                      node)) {
    taken.push_back(
        {static_cast<MessageKind>(row.number(0)), row.bytes(1), {row.bytes(2), row.bytes(3)}});
  }
  std::ranges::sort(taken, {}, [](const Delivery& delivery) {
    return std::tie(delivery.message.id, delivery.recipient);
  });
  return taken;
}

#undef WRECKON_DUE_TO_NODE

void delete_message(Database& database, const std::string& id, const std::string& recipient) {
  database.run("DELETE FROM messages WHERE id = $1 AND recipient = $2", id, recipient);
}

bool is_message_pending(Database& database, const std::string& id) {
  return database.number("SELECT 1 FROM messages WHERE id = $1 LIMIT 1", id) == 1;
}

void delete_undeliverable_messages(Database& database) {
  database.run(
      "DELETE FROM messages WHERE kind <> 0 AND recipient NOT IN (SELECT node FROM epochs) OR "
      "kind = 0 AND NOT EXISTS "
      "(SELECT 1 FROM matches WHERE matches.id = recipient AND status <> 'closed')");
}

}  // namespace wreckon::store
