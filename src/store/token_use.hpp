#pragma once

#include "records.hpp"
#include "wreckon/core/digest.hpp"

namespace wreckon::store {

/// A fleet knows a token only by this key, and so does a backup that was taken of a fleet.
inline std::string fleet_token_key(const std::string& hash) {
  constexpr const char* prefix = "token.";
  return hash.starts_with(prefix) ? hash : prefix + digest(hash);
}

/// A token's use is written down only now and then, which costs it at most 1% of its life.
inline bool is_worth_recording_use(std::int64_t last_recorded_s, const Retention& retention) {
  return unix_seconds() - last_recorded_s > retention.unused_token_age.count() / 100;
}

}  // namespace wreckon::store
