#pragma once

#include <ctime>

namespace wreckon::test {

/// The CPU time that this thread spends in `work`, in microseconds. For benchmarks.
template <class Work>
double cpu_us(Work&& work) {
  const auto now_us = [] {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return static_cast<double>(time.tv_sec) * 1e6 + static_cast<double>(time.tv_nsec) / 1e3;
  };
  const double start = now_us();
  work();
  return now_us() - start;
}

}  // namespace wreckon::test
