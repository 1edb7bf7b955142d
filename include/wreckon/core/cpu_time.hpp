#pragma once

#include <ctime>

namespace wreckon {

/// The CPU time that this thread has used, in microseconds. No turn's result may depend on it.
inline double thread_cpu_us() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) * 1e6 + static_cast<double>(time.tv_nsec) / 1e3;
}

}  // namespace wreckon
