#pragma once

#include "wreckon/store/journal.hpp"

namespace wreckon::store {

/// Stores nothing. Tokens last as long as the process.
std::unique_ptr<Journal> open_no_journal(const Retention& retention);

}  // namespace wreckon::store
