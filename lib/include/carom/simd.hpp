#pragma once

#include <string_view>

#include "carom/export.h"

namespace carom {

/// The instruction set in use: "avx512", "avx2", "sse4", "neon" or "scalar". It is the best that the
/// processor has, unless the environment variable CAROM_SIMD names a lower one when the library is first
/// used. It never changes a result. Throws Error if CAROM_SIMD holds an unknown name.
CAROM_API std::string_view simd_target();

}  // namespace carom
