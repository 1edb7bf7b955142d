#pragma once

#include "wreckon/core/cpu_time.hpp"

namespace wreckon::test {

/// The CPU time that this thread spends in `work`, in microseconds. For benchmarks.
template <class Work>
double cpu_us(Work&& work) {
  const double start = thread_cpu_us();
  work();
  return thread_cpu_us() - start;
}

}  // namespace wreckon::test
