#pragma once

#include <malloc.h>
#include <unistd.h>

#include <fstream>

namespace carom::benchmarks {

/// The process's resident memory, once what has been freed is given back.
inline double resident_bytes() {
  malloc_trim(0);
  double mapped_pages = 0;
  double resident_pages = 0;
  std::ifstream("/proc/self/statm") >> mapped_pages >> resident_pages;
  return resident_pages * static_cast<double>(sysconf(_SC_PAGESIZE));
}

}  // namespace carom::benchmarks
