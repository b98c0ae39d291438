#include "parallel/slabs.hpp"

namespace carom::parallel {

std::byte* Slabs::take() {
  const std::size_t number = taken_.fetch_add(1, std::memory_order_relaxed);
  return number < warm_.size() ? warm_[number] : take_new();
}

std::byte* Slabs::take_new() {
  const std::scoped_lock lock(mutex_);
  if (new_taken_ == new_.size()) {
    // Small jobs stay small, and large ones soon reach blocks that are whole huge pages.
    constexpr std::size_t kSlabsInHugePage = 32;
    const std::size_t had = warm_.size() + new_.size();
    const std::size_t count = had < 8 ? had + 1 : kSlabsInHugePage * (1 + had / (16 * kSlabsInHugePage));
    std::byte* block = blocks_.emplace_back(allocate_bytes(count * kBytes, kPageBytes)).get();
    for (std::size_t k = 0; k < count; ++k) new_.push_back(block + k * kBytes);
  }
  return new_[new_taken_++];
}

void Slabs::take_back_all() {
  warm_.insert(warm_.end(), new_.begin(), new_.end());
  new_.clear();
  taken_ = new_taken_ = 0;
}

}  // namespace carom::parallel
