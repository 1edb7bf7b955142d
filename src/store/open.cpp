#include "sqlite/open.hpp"

#include "no_journal.hpp"

namespace wreckon::store {

std::unique_ptr<Journal> open_journal(const Options& options) {
  if (!options.folder.empty()) return sqlite::open_journal(options.folder, options.retention);
  return open_no_journal(options.retention);
}

std::unique_ptr<Archive> open_archive(const Options& options) {
  if (options.folder.empty()) throw std::runtime_error("nothing is stored under --state none");
  return sqlite::open_archive(options.folder);
}

}  // namespace wreckon::store
