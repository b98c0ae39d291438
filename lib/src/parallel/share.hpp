#pragma once

#include <algorithm>
#include <cstdint>

namespace carom::parallel {

/// One of several near-equal runs of some rows.
struct Share {
  std::uint64_t number = 0;
  std::uint64_t of = 1;

  std::uint64_t first(std::uint64_t rows) const { return rows / of * number + std::min(number, rows % of); }
  std::uint64_t size(std::uint64_t rows) const { return rows / of + (number < rows % of ? 1 : 0); }
};

}  // namespace carom::parallel
