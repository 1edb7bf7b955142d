#include "nats/open.hpp"

#include "no_journal.hpp"
#include "sqlite/open.hpp"

namespace wreckon::store {

std::unique_ptr<Journal> open_journal(const Options& options) {
  if (!options.nats.url.empty()) return nats::open_journal(options);
  if (!options.folder.empty()) return sqlite::open_journal(options);
  return open_no_journal(options.retention);
}

std::unique_ptr<Archive> open_archive(const Options& options) {
  if (!options.nats.url.empty()) return nats::open_archive(options);
  if (!options.folder.empty()) return sqlite::open_archive(options.folder);
  throw std::runtime_error("nothing is stored under --state none");
}

}  // namespace wreckon::store
