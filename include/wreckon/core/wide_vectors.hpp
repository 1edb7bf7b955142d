#pragma once

#include <cstddef>
#include <type_traits>

namespace wreckon {

/// The bytes in one vector register. Every machine has the first.
enum class VectorSize : std::size_t { plain = 16, avx2 = 32, avx512 = 64 };

inline VectorSize widest_vectors() {
#ifdef __x86_64__
  // The early processors with AVX-512 lack this instruction, and slow down when they use the rest.
  if (__builtin_cpu_supports("avx512vpopcntdq") && __builtin_cpu_supports("avx512vl") &&
      __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw"))
    return VectorSize::avx512;
  if (__builtin_cpu_supports("avx2")) return VectorSize::avx2;
#endif
  return VectorSize::plain;
}

template <VectorSize Size>
using FloatsIn =
    std::integral_constant<std::size_t, static_cast<std::size_t>(Size) / sizeof(float)>;

// g++ drops the attribute from an alias template, but keeps it on a member.
template <class Number, std::size_t Lanes>
struct VectorOf {
  using Type [[gnu::vector_size(Lanes * sizeof(Number))]] = Number;
};
template <class Number, std::size_t Lanes>
using Vector = typename VectorOf<Number, Lanes>::Type;

#ifdef __x86_64__
template <class Work>
[[gnu::target("avx2")]] auto with_avx2(const Work& work) {
  return work(FloatsIn<VectorSize::avx2>{});
}

template <class Work>
[[gnu::target("avx512vpopcntdq,avx512vl,avx512dq,avx512bw")]] auto with_avx512(const Work& work) {
  return work(FloatsIn<VectorSize::avx512>{});
}
#endif

/// Runs `work(floats_in_a_vector)`, compiled for vectors of that size. That reaches only the code
/// that is inlined here, so mark the lambda, and all that it calls, `always_inline`.
template <class Work>
auto with_wide_vectors(const Work& work, [[maybe_unused]] VectorSize size = widest_vectors()) {
#ifdef __x86_64__
  if (size == VectorSize::avx512) return with_avx512(work);
  if (size == VectorSize::avx2) return with_avx2(work);
#endif
  return work(FloatsIn<VectorSize::plain>{});
}

}  // namespace wreckon
