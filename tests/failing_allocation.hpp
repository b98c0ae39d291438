// Replaces operator new, so one file of a program includes it.
#pragma once

#include <atomic>
#include <cstdlib>
#include <new>

/// The allocation that finds this at 1 fails.
inline std::atomic<long> allocations_until_failure = 0;

inline void* allocate_or_fail(std::size_t size, std::size_t alignment) {
  void* memory = nullptr;
  if (allocations_until_failure-- == 1 || posix_memalign(&memory, alignment, size) != 0)
    throw std::bad_alloc();
  return memory;
}

// NOLINTBEGIN(misc-definitions-in-headers): these may not be inline.
[[gnu::noinline]] void* operator new(std::size_t size) {
  return allocate_or_fail(size, alignof(std::max_align_t));
}
[[gnu::noinline]] void* operator new(std::size_t size, std::align_val_t alignment) {
  return allocate_or_fail(size, static_cast<std::size_t>(alignment));
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept {
  std::free(memory);
}
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*size*/,
                                       std::align_val_t /*alignment*/) noexcept {
  std::free(memory);
}
// NOLINTEND(misc-definitions-in-headers)
