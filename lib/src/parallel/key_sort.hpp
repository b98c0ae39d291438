#pragma once

#include <atomic>
#include <cstdint>
#include <span>

#include "parallel/buffer.hpp"
#include "parallel/team.hpp"

namespace carom::parallel {

/// A stable radix sort, in parallel and in linear time. Bits on which all keys agree cost nothing.
class KeySort {
 public:
  /// The numbers below `count`, by ascending `key_of(number)`. Valid until the next call.
  template <class KeyOf>
  std::span<const std::uint32_t> order(std::size_t count, const KeyOf& key_of, const Team& team) {
    keys_.reset(count);
    order_.reset(count);
    const std::uint64_t first_key = count > 0 ? key_of(0) : 0;
    std::atomic<std::uint64_t> varying_bits = 0;
    team.for_each_block(count, kLeastShare, [&](std::size_t begin, std::size_t end, std::size_t) {
      std::uint64_t varying = 0;
      for (std::size_t k = begin; k < end; ++k) {
        const std::uint64_t key = keys_[k] = key_of(k);
        order_[k] = static_cast<std::uint32_t>(k);
        varying |= key ^ first_key;
      }
      varying_bits |= varying;
    });
    sort(varying_bits, team);
    return order_;
  }

  /// Those of the latest order(), ascending.
  std::span<const std::uint64_t> keys() const { return keys_; }

 private:
  /// Enough keys to outweigh clearing and summing a digit's counters.
  static constexpr std::size_t kLeastShare = 8192;

  void sort(std::uint64_t varying_bits, const Team& team);
  void sort_by_digit(unsigned shift, unsigned bits, const Team& team);

  Buffer<std::uint64_t> keys_, spare_keys_;
  Buffer<std::uint32_t> order_, spare_order_;
  Buffer<std::uint32_t> places_;
};

}  // namespace carom::parallel
