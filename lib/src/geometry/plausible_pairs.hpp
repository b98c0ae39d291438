#pragma once

#include <cstdint>

#include "carom/pair.hpp"
#include "numeric/random.hpp"

// A list that will be refused for its length must never be allocated, and one that fits should take one
// search.
namespace carom {

/// A search keeps this many pairs without asking how many more will come.
constexpr std::uint64_t plausible_pairs(std::uint64_t rows) { return 32 * rows + (1U << 22); }

/// Whether a random sample shows that `counts(pair)` holds for well under `limit` of all `first_rows` times
/// `second_rows` pairs. For a limit above plausible_pairs(), it tests a few pairs for each row at most.
template <class Counts>
bool surely_under(std::uint64_t limit, std::uint64_t first_rows, std::uint64_t second_rows,
                  const Counts& counts) {
  // At the limit, the sample would have 128 hits, and 96 is three deviations below that.
  constexpr double kHitsAtLimit = 128;
  constexpr int kMostHits = 96;
  const double all = static_cast<double>(first_rows) * static_cast<double>(second_rows);
  const auto samples = static_cast<std::uint64_t>(kHitsAtLimit * all / static_cast<double>(limit));
  Random random(0, 0);
  int hits = 0;
  for (std::uint64_t k = 0; k < samples && hits <= kMostHits; ++k) {
    const Pair pair{static_cast<Row>(random.bits() % first_rows),
                    static_cast<Row>(random.bits() % second_rows)};
    hits += counts(pair) ? 1 : 0;
  }
  return hits <= kMostHits;
}

}  // namespace carom
