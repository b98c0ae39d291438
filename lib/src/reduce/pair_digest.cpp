#include "carom/pair.hpp"

#include "numeric/mix.hpp"

namespace carom {

std::uint64_t digest(std::span<const Pair> pairs) {
  std::uint64_t sum = 0;
  for (const auto [i, j] : pairs) sum += mix(std::uint64_t{i} << 32 | j);
  return sum;
}

}  // namespace carom
