#include "wreckon/store/backup.hpp"

#include "nats/backup.hpp"
#include "sqlite/backup.hpp"

namespace wreckon::store {

Inventory back_up(const Options& journal, const std::filesystem::path& file) {
  if (!journal.nats.url.empty()) {
    sqlite::write_backup(file, [&](JournalCopy& copy) { nats::read_fleet(journal, copy); });
  } else if (!journal.folder.empty()) {
    sqlite::copy_journal(journal.folder, file);
  } else {
    throw std::runtime_error("there is nothing to back up under --state none");
  }
  return sqlite::inventory_of(file);
}

Inventory restore(const std::filesystem::path& file, const Options& journal) {
  if (!is_regular_file(file)) throw std::runtime_error("there is no file " + file.string());
  sqlite::require_sound(file);
  if (!journal.nats.url.empty()) {
    nats::write_fleet(journal, [&](JournalCopy& copy) { sqlite::read_backup(file, copy); });
  } else if (!journal.folder.empty()) {
    sqlite::install_backup(file, journal.folder);
  } else {
    throw std::runtime_error("there is nowhere to restore to under --state none");
  }
  return sqlite::inventory_of(file);
}

}  // namespace wreckon::store
