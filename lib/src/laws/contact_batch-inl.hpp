// Moves the columns of a LawBatch in and out of a kernel. Highway includes this once for each target.
#if defined(CAROM_LAWS_CONTACT_BATCH_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAROM_LAWS_CONTACT_BATCH_INL
#undef CAROM_LAWS_CONTACT_BATCH_INL
#else
#define CAROM_LAWS_CONTACT_BATCH_INL
#endif

#include "laws/contact_batch.hpp"
#include "simd/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace carom::laws::HWY_NAMESPACE {

using namespace simd::HWY_NAMESPACE;

HWY_INLINE Doubles load(const Numbers& column, std::size_t first) { return hn::Load(dd, &column[first]); }
HWY_INLINE void store(Doubles values, Numbers& column, std::size_t first) {
  hn::Store(values, dd, &column[first]);
}

HWY_INLINE Vectors load(const VectorColumns& columns, std::size_t first) {
  return {load(columns.x, first), load(columns.y, first), load(columns.z, first)};
}

HWY_INLINE void store(const Vectors& values, VectorColumns& columns, std::size_t first) {
  store(values.x, columns.x, first);
  store(values.y, columns.y, first);
  store(values.z, columns.z, first);
}

/// One term's columns of the history, at a vector of contacts.
struct HistoryLanes {
  double* first;

  HWY_INLINE HistoryLanes from(std::size_t column) const { return {first + column * kBatchSize}; }
  HWY_INLINE Doubles number() const { return hn::Load(dd, first); }
  HWY_INLINE void set_number(Doubles values) const { hn::Store(values, dd, first); }
  HWY_INLINE Vectors vector() const {
    return {hn::Load(dd, first), hn::Load(dd, first + kBatchSize), hn::Load(dd, first + 2 * kBatchSize)};
  }
  HWY_INLINE void set_vector(const Vectors& values) const {
    hn::Store(values.x, dd, first);
    hn::Store(values.y, dd, first + kBatchSize);
    hn::Store(values.z, dd, first + 2 * kBatchSize);
  }
};

}  // namespace carom::laws::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
