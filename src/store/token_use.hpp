#pragma once

#include "records.hpp"

namespace wreckon::store {

/// A token's use is written down only now and then, which costs it at most 1% of its life.
inline bool is_worth_recording_use(std::int64_t last_recorded_s, const Retention& retention) {
  return unix_seconds() - last_recorded_s > retention.unused_token_age.count() / 100;
}

}  // namespace wreckon::store
