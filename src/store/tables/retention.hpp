#pragma once

#include "sql/database.hpp"
#include "wreckon/store/options.hpp"

namespace wreckon::store {

/// When room runs out, an owner that holds more than this part of it is the first to lose some.
constexpr std::uint64_t fair_share_of(std::uint64_t bytes) { return bytes / 16; }

/// The journal's own clock. It runs only while a server does, so a wrong date deletes nothing.
std::int64_t read_journal_time(Database& database);

/// Moves the journal's clock on to `now_s`, counts newly closed matches, and deletes a bounded
/// amount of what is past the limits. Returns whether there may be more to do. Call it in a
/// transaction.
bool sweep(Database& database, const Retention& retention, std::int64_t now_s);

}  // namespace wreckon::store
