#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <new>
#include <span>
#include <vector>

#include "parallel/slabs.hpp"

namespace carom::parallel {

/// One thread's items, appended to many buckets at once. Each bucket is a chain of small chunks, so items
/// are scattered in one pass, without counting them first.
template <class T>
class Buckets {
 public:
  /// Half a chunk is wasted for each thread and bucket; smaller chunks read back too slowly.
  static constexpr std::size_t kChunkBytes = 1024;

  void reset(std::size_t buckets, Slabs& slabs) {
    ends_.assign(buckets, nullptr);
    chunk_counts_.assign(buckets, 0);
    slabs_ = &slabs;
    spare_chunks_ = 0;
  }

  /// Room for one more item.
  T& append(std::size_t bucket) {
    T* item = ends_[bucket];
    if (room_after(item) == 0) [[unlikely]]
      item = add_chunk(bucket);
    ends_[bucket] = item + 1;
    // With hundreds of streams the hardware prefetcher is lost, and each new line would stall the stores.
    __builtin_prefetch(reinterpret_cast<const char*>(item) + 80, 1);
    return *item;
  }

  std::size_t size(std::size_t bucket) const {
    return chunk_counts_[bucket] * kItems - room_after(ends_[bucket]) / sizeof(T);
  }

  /// Calls `visit` with each span of the bucket's items, in no particular order.
  template <class Visit>
  void for_each_span(std::size_t bucket, const Visit& visit) const {
    std::size_t count = kItems - room_after(ends_[bucket]) / sizeof(T);
    const Chunk* chunk = last_chunk(bucket);
    if (chunk != nullptr && chunk->previous != nullptr) prefetch(chunk->previous);
    for (; chunk != nullptr; chunk = chunk->previous) {
      if (chunk->before_previous != nullptr) prefetch(chunk->before_previous);
      visit(std::span(chunk->items.data(), count));
      count = kItems;
    }
  }

  /// Returns the end of the copies.
  T* copy_to(std::size_t bucket, T* out) const {
    // Not std::ranges::copy, which in g++ 12 goes item by item from a constant source.
    for_each_span(bucket,
                  [&](std::span<const T> items) { out = std::copy_n(items.data(), items.size(), out); });
    return out;
  }

 private:
  static constexpr std::size_t kItems = (kChunkBytes - 2 * sizeof(void*)) / sizeof(T);
  static constexpr std::size_t kHeadBytes = kChunkBytes - kItems * sizeof(T);

  /// The items end where the chunk does, so that an address alone tells how full its chunk is.
  struct alignas(kChunkBytes) Chunk {
    const Chunk* previous;
    /// So that a reader can have two chunks on their way from memory.
    const Chunk* before_previous;
    alignas(kHeadBytes) std::array<T, kItems> items;
  };
  static_assert(sizeof(Chunk) == kChunkBytes && kPageBytes % kChunkBytes == 0);

  static std::size_t room_after(const T* end) { return -reinterpret_cast<std::uintptr_t>(end) % kChunkBytes; }

  const Chunk* last_chunk(std::size_t bucket) const {
    const T* end = ends_[bucket];
    return end == nullptr ? nullptr : reinterpret_cast<const Chunk*>(end + room_after(end) / sizeof(T)) - 1;
  }

  static void prefetch(const Chunk* chunk) {
    for (std::size_t at = 0; at < kChunkBytes; at += 64)
      __builtin_prefetch(reinterpret_cast<const char*>(chunk) + at);
  }

  [[gnu::noinline]] T* add_chunk(std::size_t bucket) {
    if (spare_chunks_ == 0) {
      spare_ = slabs_->take();
      spare_chunks_ = Slabs::kBytes / kChunkBytes;
    }
    auto* chunk = new (spare_) Chunk;
    chunk->previous = last_chunk(bucket);
    chunk->before_previous = chunk->previous == nullptr ? nullptr : chunk->previous->previous;
    ++chunk_counts_[bucket];
    spare_ += kChunkBytes;
    --spare_chunks_;
    __builtin_prefetch(spare_, 1);
    __builtin_prefetch(spare_ + 64, 1);
    return chunk->items.data();
  }

  std::vector<T*> ends_;
  std::vector<std::uint32_t> chunk_counts_;
  Slabs* slabs_ = nullptr;
  std::byte* spare_ = nullptr;
  std::size_t spare_chunks_ = 0;
};

}  // namespace carom::parallel
