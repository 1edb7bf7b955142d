#include "tables/content.hpp"

#include "compression.hpp"

namespace wreckon::store {

// If one node deletes content just as another begins to use it, the foreign key fails one of them.
void add_content(Database& database, const std::string& match,
                 const std::vector<Content>& content) {
  for (const Content& item : content) {
    if (database.number("SELECT 1 FROM content WHERE hash = $1", item.hash) == 0) {
      database.run("INSERT INTO content VALUES ($1, $2) ON CONFLICT DO NOTHING", item.hash,
                   Blob{compress(*item.bytes, Effort::lasting)});
    }
    database.run("INSERT INTO uses VALUES ($1, $2) ON CONFLICT DO NOTHING", match, item.hash);
  }
}

std::string read_packed_content(Database& database, const std::string& hash) {
  const Rows rows = database.query("SELECT packed FROM content WHERE hash = $1", hash);
  return rows.empty() ? "" : rows.front().bytes(0);
}

void remove_content_of(Database& database, const std::string& match) {
  for (const Row& row : database.query("DELETE FROM uses WHERE match = $1 RETURNING hash", match)) {
    database.run(
        "DELETE FROM content WHERE hash = $1 AND NOT EXISTS (SELECT 1 FROM uses WHERE hash = $1)",
        row.bytes(0));
  }
}

}  // namespace wreckon::store
