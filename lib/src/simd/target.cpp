#include "simd/target.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <string>
#include <string_view>

#include "carom/error.hpp"
#include "carom/simd.hpp"

namespace carom {
namespace {

struct Target {
  std::string_view name;
  std::int64_t bit;
};

constexpr std::array<Target, 5> kBestFirst{{{"avx512", HWY_AVX3},
                                            {"avx2", HWY_AVX2},
                                            {"sse4", HWY_SSE4},
                                            {"neon", HWY_NEON},
                                            {"scalar", HWY_SCALAR}}};

Target best_allowed_target() {
  const char* cap = std::getenv("CAROM_SIMD");
  const auto* first = kBestFirst.begin();
  if (cap != nullptr && *cap != '\0') first = std::ranges::find(kBestFirst, cap, &Target::name);
  if (first == kBestFirst.end()) {
    throw Error("CAROM_SIMD is \"" + std::string(cap) + "\"; it must be scalar, sse4, avx2, avx512 or neon");
  }
  const std::int64_t supported = hwy::SupportedTargets();
  return *std::find_if(first, kBestFirst.end() - 1,
                       [=](const Target& t) { return (t.bit & supported) != 0; });
}

const Target& target() {
  static const Target chosen = best_allowed_target();
  return chosen;
}

}  // namespace

std::int64_t simd::chosen_target() { return target().bit; }

std::string_view simd_target() { return target().name; }

}  // namespace carom
