#pragma once

#include <cstdint>

namespace wreckon::server {

/// The date, and chance. The seeded simulation replaces both. Safe from any thread.
class System {
 public:
  virtual ~System() = default;

  /// It may jump, so nothing that can use a loop's time uses this.
  virtual std::int64_t unix_time_us() const;
  /// From the system's secure generator.
  virtual std::uint64_t random();
};

}  // namespace wreckon::server
