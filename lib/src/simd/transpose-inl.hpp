// Loads short rows from anywhere into vectors, a column to a vector, several times quicker than gathers do.
// Highway includes this once for each target.
#if defined(CAROM_SIMD_TRANSPOSE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAROM_SIMD_TRANSPOSE_INL
#undef CAROM_SIMD_TRANSPOSE_INL
#else
#define CAROM_SIMD_TRANSPOSE_INL
#endif

#include <hwy/highway.h>

#include <array>
#include <cstring>

HWY_BEFORE_NAMESPACE();
namespace carom::simd::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

#if HWY_TARGET == HWY_SCALAR

template <class Tag, class Address>
HWY_INLINE std::array<hn::Vec<Tag>, 4> load_transposed(Tag d, const Address& address) {
  std::array<hn::TFromD<Tag>, 4> row;
  std::memcpy(row.data(), address(0), sizeof row);
  return {hn::Set(d, row[0]), hn::Set(d, row[1]), hn::Set(d, row[2]), hn::Set(d, row[3])};
}

#else

/// Fills each 128-bit block with numbers from `column` on, of the row whose lane is `lane` in that block.
template <class Tag, class Address>
HWY_INLINE hn::Vec<Tag> load_blocks(Tag d, const Address& address, std::size_t lane, std::size_t column = 0) {
  if constexpr (hn::MaxLanes(Tag()) * sizeof(hn::TFromD<Tag>) == 16) {
    return hn::LoadU(d, address(lane) + column);
  } else {
    const hn::Half<Tag> half;
    return hn::Combine(d, load_blocks(half, address, lane + hn::Lanes(half), column),
                       load_blocks(half, address, lane, column));
  }
}

/// Four floats or doubles from `address(lane)` for each lane.
template <class Tag, class Address>
HWY_INLINE std::array<hn::Vec<Tag>, 4> load_transposed(Tag d, const Address& address) {
  const auto row0 = load_blocks(d, address, 0);
  const auto row1 = load_blocks(d, address, 1);
  if constexpr (sizeof(hn::TFromD<Tag>) == 8) {
    const auto rest0 = load_blocks(d, address, 0, 2);
    const auto rest1 = load_blocks(d, address, 1, 2);
    return {hn::InterleaveLower(d, row0, row1), hn::InterleaveUpper(d, row0, row1),
            hn::InterleaveLower(d, rest0, rest1), hn::InterleaveUpper(d, rest0, rest1)};
  } else {
    const auto row2 = load_blocks(d, address, 2);
    const auto row3 = load_blocks(d, address, 3);
    const auto low02 = hn::InterleaveLower(d, row0, row2);
    const auto low13 = hn::InterleaveLower(d, row1, row3);
    const auto high02 = hn::InterleaveUpper(d, row0, row2);
    const auto high13 = hn::InterleaveUpper(d, row1, row3);
    return {hn::InterleaveLower(d, low02, low13), hn::InterleaveUpper(d, low02, low13),
            hn::InterleaveLower(d, high02, high13), hn::InterleaveUpper(d, high02, high13)};
  }
}

#endif

}  // namespace carom::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
