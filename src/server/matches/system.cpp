#include "matches/system.hpp"

#include <sys/random.h>

#include <cerrno>
#include <chrono>
#include <system_error>

namespace wreckon::server {

std::int64_t System::unix_time_us() const {
  return std::chrono::system_clock::now().time_since_epoch() / std::chrono::microseconds(1);
}

std::uint64_t System::random() {
  std::uint64_t number = 0;
  if (getentropy(&number, sizeof number) != 0) {
    throw std::system_error(errno, std::generic_category(), "no secure random numbers");
  }
  return number;
}

}  // namespace wreckon::server
