#include "parallel/key_sort.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace carom::parallel {

void KeySort::sort(std::uint64_t varying_bits, const Team& team) {
  // A digit's counters fit the L1 cache, and are fewer than the keys.
  const unsigned widest = std::clamp(static_cast<unsigned>(std::bit_width(keys_.size())), 4U, 10U);
  while (varying_bits != 0) {
    const auto shift = static_cast<unsigned>(std::countr_zero(varying_bits));
    const unsigned left = static_cast<unsigned>(std::bit_width(varying_bits)) - shift;
    const unsigned passes = (left + widest - 1) / widest;
    const unsigned bits = (left + passes - 1) / passes;
    sort_by_digit(shift, bits, team);
    varying_bits &= ~(((std::uint64_t{1} << bits) - 1) << shift);
  }
}

/// Each share of the keys counts its digits, and then scatters.
void KeySort::sort_by_digit(unsigned shift, unsigned bits, const Team& team) {
  constexpr std::size_t kSharesPerThread = 4;
  const std::size_t count = keys_.size();
  const std::size_t radix = std::size_t{1} << bits;
  const std::size_t share = std::max(count / (kSharesPerThread * team.size()) + 1, kLeastShare);
  const auto for_each_key = [&](const auto& visit) {
    team.for_each_block(count, share, [&](std::size_t begin, std::size_t end, std::size_t) {
      std::uint32_t* const places = &places_[begin / share * radix];
      const std::uint64_t* const keys = keys_.data();
      for (std::size_t k = begin, down = shift, mask = radix - 1; k < end; ++k)
        visit(k, places[keys[k] >> down & mask]);
    });
  };
  places_.assign((count / share + 1) * radix, 0);
  for_each_key([](std::size_t, std::uint32_t& tally) { ++tally; });

  std::uint32_t next = 0;
  for (std::size_t digit = 0; digit < radix; ++digit) {
    for (std::size_t k = digit; k < places_.size(); k += radix) next += std::exchange(places_[k], next);
  }

  spare_keys_.reset(count);
  spare_order_.reset(count);
  for_each_key([&](std::size_t k, std::uint32_t& place) {
    const std::uint32_t to = place++;
    spare_keys_[to] = keys_[k];
    spare_order_[to] = order_[k];
  });
  std::swap(keys_, spare_keys_);
  std::swap(order_, spare_order_);
}

}  // namespace carom::parallel
