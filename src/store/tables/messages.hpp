#pragma once

#include "sql/database.hpp"
#include "wreckon/store/journal.hpp"

// Messages to matches and to nodes: a row for each recipient, which stays until that recipient has
// acted on it or is gone. They are delivered in order of id.
namespace wreckon::store {

/// Stored as numbers.
enum class MessageKind {
  for_match,
  for_node,
  displaced,  ///< the body is a player who has signed in elsewhere
  give_away,  ///< the body is a GiveAway
};

/// Asks a node to give some of its matches to another.
struct GiveAway {
  std::string node;
  int matches = 0;
};
BOOST_DESCRIBE_STRUCT(GiveAway, (), (node, matches))

struct Delivery {
  MessageKind kind = MessageKind::for_match;
  std::string recipient;
  Message message;
};

/// Returns the number of recipients.
std::size_t post_message(Database& database, const std::string& sender, const Recipients& to,
                         const Message& message);
void post_to_node(Database& database, const std::string& node, MessageKind kind,
                  const Message& message);

/// These two are about what has not yet been delivered to a node, or to the matches that it holds.
bool has_messages(Database& database, const std::string& node);
std::vector<Delivery> take_messages(Database& database, const std::string& node);

void delete_message(Database& database, const std::string& id, const std::string& recipient);
bool is_message_pending(Database& database, const std::string& id);
void delete_undeliverable_messages(Database& database);

}  // namespace wreckon::store
