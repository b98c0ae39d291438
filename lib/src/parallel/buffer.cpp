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
#ifdef __linux__
  // The C library would keep these pages, and lend them to a worker on another NUMA node. What a worker has
  // freed, it would not even give up when asked.
  if (size >= kHugePage) madvise(bytes, size / kPageBytes * kPageBytes, MADV_DONTNEED);
#endif
  ::operator delete(bytes, std::align_val_t{alignment});
}

void return_free_memory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

Bytes allocate_bytes(std::size_t size, std::size_t least_alignment) {
  const std::size_t alignment = size >= kHugePage ? kHugePage : least_alignment;
  Bytes bytes(static_cast<std::byte*>(::operator new(size, std::align_val_t{alignment})), {size, alignment});
#ifdef __linux__
  if (size >= kHugePage) madvise(bytes.get(), size, MADV_HUGEPAGE);
#endif
  return bytes;
}

}  // namespace carom::parallel
