#pragma once

// Include this before any Highway header. It names the targets that every kernel is compiled for, whatever
// -march a parent project sets, and gives the dispatch that obeys CAROM_SIMD.

#define HWY_COMPILE_ALL_ATTAINABLE
#define HWY_WANT_AVX3_DL  // Highway 1.0 does not compile under -march=native on recent processors without it.
#define HWY_DISABLED_TARGETS \
  (HWY_SSSE3 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | (HWY_AVX3_DL & ~HWY_BASELINE_TARGETS))
#ifdef __aarch64__
// NEON is always there, so this turns off Highway's dispatch. That would also ask for the crypto extension,
// and g++ then cannot inline its vectors into std::array.
#define TOOLCHAIN_MISS_SYS_AUXV_H
#endif

#include <hwy/targets.h>

#include <cstdint>

namespace carom::simd {

/// The one Highway target in use. Highway's own dispatch cannot be capped without slowing the host too.
std::int64_t chosen_target();

/// The version of a kernel for the chosen target, or else the next best that was compiled.
template <class Kernel>
Kernel choose_kernel(Kernel avx512, Kernel avx2, Kernel sse4, Kernel neon, Kernel scalar, Kernel baseline) {
  const std::int64_t target = chosen_target();
  const Kernel chosen = target == HWY_AVX3   ? avx512
                        : target == HWY_AVX2 ? avx2
                        : target == HWY_SSE4 ? sse4
                        : target == HWY_NEON ? neon
                                             : scalar;
  return chosen != nullptr ? chosen : baseline;
}

}  // namespace carom::simd

/// The address of function `name`, which is defined in HWY_NAMESPACE, for the chosen target.
#define CAROM_KERNEL(name)                                                                        \
  ::carom::simd::choose_kernel<decltype(&HWY_STATIC_DISPATCH(name))>(                             \
      HWY_CHOOSE_AVX3(name), HWY_CHOOSE_AVX2(name), HWY_CHOOSE_SSE4(name), HWY_CHOOSE_NEON(name), \
      HWY_CHOOSE_FALLBACK(name), &HWY_STATIC_DISPATCH(name))
