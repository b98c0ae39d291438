#pragma once

#include <cstddef>

namespace carom::parallel {

inline constexpr std::size_t kCacheLine = 64;

/// Asks for some items, and does not wait. Always inlined, since g++ drops a call that only prefetches.
template <class T>
[[gnu::always_inline]] inline void prefetch(const T* first, std::size_t count) {
  for (std::size_t at = 0; at < count * sizeof(T); at += kCacheLine)
    __builtin_prefetch(reinterpret_cast<const char*>(first) + at);
}

/// The same with real loads, for more lines than can be under way at once. The processor drops such
/// prefetches.
template <class T>
void fetch(const T* first, std::size_t count) {
  for (std::size_t at = 0; at < count * sizeof(T); at += kCacheLine) {
    [[maybe_unused]] const char byte = reinterpret_cast<const volatile char*>(first)[at];
  }
}

}  // namespace carom::parallel
