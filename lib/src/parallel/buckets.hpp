#pragma once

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
    tails_.assign(buckets, {});
    slabs_ = &slabs;
    spare_chunks_ = 0;
  }

  /// Room for one more item.
  T& append(std::size_t bucket) {
    Tail& tail = tails_[bucket];
    if (tail.room == 0) [[unlikely]]
      add_chunk(tail);
    --tail.room;
    // With hundreds of streams the hardware prefetcher is lost, and each new line would stall the stores.
    __builtin_prefetch(reinterpret_cast<const char*>(tail.next) + 96, 1);
    return *tail.next++;
  }

  std::size_t size(std::size_t bucket) const {
    return bucket < tails_.size() ? tails_[bucket].chunks * kItems - tails_[bucket].room : 0;
  }

  /// Calls `visit` with each span of the bucket's items, in no particular order.
  template <class Visit>
  void for_each_span(std::size_t bucket, const Visit& visit) const {
    if (size(bucket) == 0) return;
    std::size_t count = kItems - tails_[bucket].room;
    for (const Chunk* chunk = last_chunk(tails_[bucket]); chunk != nullptr; chunk = chunk->previous) {
      if (chunk->previous != nullptr) prefetch(chunk->previous);
      visit(std::span(chunk->items.data(), count));
      count = kItems;
    }
  }

 private:
  static constexpr std::size_t kItems = (kChunkBytes - sizeof(void*)) / sizeof(T);

  struct alignas(64) Chunk {
    std::array<T, kItems> items;
    const Chunk* previous;
  };

  struct Tail {
    T* next = nullptr;
    std::uint32_t room = 0;
    std::uint32_t chunks = 0;
  };

  static const Chunk* last_chunk(const Tail& tail) {
    return reinterpret_cast<const Chunk*>(tail.next + tail.room - kItems);
  }

  static void prefetch(const Chunk* chunk) {
    for (std::size_t at = sizeof(Chunk); at > 0; at -= 64) {
      __builtin_prefetch(reinterpret_cast<const char*>(chunk) + at - 64);
    }
  }

  [[gnu::noinline]] void add_chunk(Tail& tail) {
    if (spare_chunks_ == 0) {
      spare_ = slabs_->take();
      spare_chunks_ = Slabs::kBytes / sizeof(Chunk);
    }
    auto* chunk = new (spare_) Chunk;
    chunk->previous = tail.chunks == 0 ? nullptr : last_chunk(tail);
    tail = {chunk->items.data(), kItems, tail.chunks + 1};
    spare_ += sizeof(Chunk);
    --spare_chunks_;
    __builtin_prefetch(spare_, 1);
    __builtin_prefetch(spare_ + 64, 1);
    __builtin_prefetch(spare_ + sizeof(Chunk) - 64, 1);
  }

  std::vector<Tail> tails_;
  Slabs* slabs_ = nullptr;
  std::byte* spare_ = nullptr;
  std::size_t spare_chunks_ = 0;
};

}  // namespace carom::parallel
