#include "parallel/slabs.hpp"

namespace carom::parallel {

std::byte* Slabs::take() {
  const std::scoped_lock lock(mutex_);
  if (taken_ == slabs_.size()) {
    // Small jobs stay small, and large ones soon reach blocks that are whole huge pages.
    constexpr std::size_t kSlabsInHugePage = 32;
    const std::size_t had = slabs_.size();
    const std::size_t count = had < 8 ? had + 1 : kSlabsInHugePage * (1 + had / (16 * kSlabsInHugePage));
    std::byte* block = blocks_.emplace_back(allocate_bytes(count * kBytes, kPageBytes)).get();
    for (std::size_t k = 0; k < count; ++k) slabs_.push_back(block + k * kBytes);
  }
  return slabs_[taken_++];
}

}  // namespace carom::parallel
