#include "no_journal.hpp"

namespace wreckon::store {

// PLACEHOLDER
std::unique_ptr<Journal> open_journal(const Options& options) {
  return open_no_journal(options.retention);
}

}  // namespace wreckon::store
