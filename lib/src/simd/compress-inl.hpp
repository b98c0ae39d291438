// Packs chosen lanes together. Highway includes this once for each target.
#if defined(CAROM_SIMD_COMPRESS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAROM_SIMD_COMPRESS_INL
#undef CAROM_SIMD_COMPRESS_INL
#else
#define CAROM_SIMD_COMPRESS_INL
#endif

#include <hwy/highway.h>

#include <array>
#include <bit>
#include <cstdint>

HWY_BEFORE_NAMESPACE();
namespace carom::simd::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using IndexTag = hn::ScalableTag<std::int32_t>;

/// Stores the lanes of `values` that `chosen` marks, in order, and returns their number. Writes a whole
/// vector.
HWY_INLINE std::size_t store_chosen(hn::Vec<IndexTag> values, hn::Mask<IndexTag> chosen, std::uint32_t* to) {
  const IndexTag d;
  auto* out = reinterpret_cast<std::int32_t*>(to);
#if HWY_TARGET <= HWY_AVX3 || HWY_TARGET == HWY_SCALAR
  hn::StoreU(hn::Compress(values, chosen), d, out);
  return hn::CountTrue(d, chosen);
#else
  // Highway 1.0's Compress copies its table to the stack at every call on these targets.
  constexpr std::size_t kIndices = hn::MaxLanes(d);
  alignas(64) static constexpr auto kLanesOfMask = [] {
    std::array<std::array<std::int32_t, kIndices>, 1U << kIndices> table{};
    for (unsigned mask = 0; mask < table.size(); ++mask) {
      std::size_t count = 0;
      for (unsigned rest = mask; rest != 0; rest &= rest - 1) table[mask][count++] = std::countr_zero(rest);
    }
    return table;
  }();
  std::array<std::uint8_t, 8> mask;
  hn::StoreMaskBits(d, chosen, mask.data());
  hn::StoreU(hn::TableLookupLanes(values, hn::SetTableIndices(d, kLanesOfMask[mask[0]].data())), d, out);
  return hwy::PopCount(mask[0]);
#endif
}

}  // namespace carom::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
