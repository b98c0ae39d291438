#pragma once

#include <malloc.h>

namespace carom::benchmarks {

/// Bytes that the process has allocated and not freed, whether or not it has touched them.
inline double heap_bytes() {
  const struct mallinfo2 heap = mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd);
}

}  // namespace carom::benchmarks
