#pragma once

#include "sql/database.hpp"
#include "wreckon/store/journal.hpp"

// Maps and catalogues, each stored once and kept while a stored match has used it.
namespace wreckon::store {

void add_content(Database& database, const std::string& match, const std::vector<Content>& content);
/// Compressed, or empty if there is none.
std::string read_packed_content(Database& database, const std::string& hash);
/// Also deletes what no other match has used.
void remove_content_of(Database& database, const std::string& match);

}  // namespace wreckon::store
