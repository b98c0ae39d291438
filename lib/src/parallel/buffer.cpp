#include "parallel/buffer.hpp"

#include <new>

#ifdef __linux__
#include <sys/mman.h>
#endif
#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace carom::parallel {
namespace {

constexpr std::size_t kHugePage = std::size_t{2} << 20;

}  // namespace

void ReleaseBytes::operator()(std::byte* bytes) const {
  ::operator delete(bytes, std::align_val_t{alignment});
}

void return_free_memory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

Bytes allocate_bytes(std::size_t size, std::size_t least_alignment) {
  const std::size_t alignment = size >= kHugePage ? kHugePage : least_alignment;
  Bytes bytes(static_cast<std::byte*>(::operator new(size, std::align_val_t{alignment})), {alignment});
#ifdef __linux__
  if (size >= kHugePage) madvise(bytes.get(), size, MADV_HUGEPAGE);
#endif
  return bytes;
}

}  // namespace carom::parallel
