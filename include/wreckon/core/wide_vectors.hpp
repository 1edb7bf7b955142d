#pragma once

namespace wreckon {

#ifdef __x86_64__
template <class Work>
[[gnu::target("avx2")]] auto with_avx2(const Work& work) {
  return work();
}
#endif

/// Runs `work`, compiled for the widest vectors that this machine has. That reaches only the code
/// that is inlined here, so mark the lambda, and all that it calls, `always_inline`.
template <class Work>
auto with_wide_vectors(const Work& work) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2")) return with_avx2(work);
#endif
  return work();
}

}  // namespace wreckon
