// Moves ContactVectors in and out of a kernel. Compiled once for each instruction set.
#if defined(CAROM_LAWS_CONTACT_VECTORS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAROM_LAWS_CONTACT_VECTORS_INL
#undef CAROM_LAWS_CONTACT_VECTORS_INL
#else
#define CAROM_LAWS_CONTACT_VECTORS_INL
#endif

#include "laws/contact_vectors.hpp"
#include "simd/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace carom::laws::HWY_NAMESPACE {

using namespace simd::HWY_NAMESPACE;

HWY_INLINE Vectors load(const ContactVectors& column, std::size_t contact) {
  const double* x = column.at(contact);
  return {hn::Load(dd, x), hn::Load(dd, x + ContactVectors::kGroup),
          hn::Load(dd, x + 2 * ContactVectors::kGroup)};
}

HWY_INLINE void store(const Vectors& values, ContactVectors& column, std::size_t contact) {
  double* x = column.at(contact);
  hn::Store(values.x, dd, x);
  hn::Store(values.y, dd, x + ContactVectors::kGroup);
  hn::Store(values.z, dd, x + 2 * ContactVectors::kGroup);
}

}  // namespace carom::laws::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
