#pragma once

#include <atomic>
#include <cstddef>
#include <mutex>
#include <vector>

#include "parallel/buffer.hpp"

namespace carom::parallel {

/// Memory that threads take in equal pieces and that is all taken back at once. Because it is shared, the
/// amount needed does not depend on which thread did how much, and a warm object allocates nothing.
class Slabs {
 public:
  static constexpr std::size_t kBytes = std::size_t{64} << 10;

  /// Aligned to a page. Safe from many threads.
  std::byte* take();

  void take_back_all();

 private:
  std::byte* take_new();

  /// Those of earlier uses, which are taken without a lock.
  std::vector<std::byte*> warm_;
  std::atomic<std::size_t> taken_ = 0;
  std::mutex mutex_;
  std::vector<Bytes> blocks_;
  std::vector<std::byte*> new_;
  std::size_t new_taken_ = 0;
};

}  // namespace carom::parallel
