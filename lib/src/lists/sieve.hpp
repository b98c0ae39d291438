#pragma once

#include <deque>
#include <span>

#include "lists/list_problem.hpp"
#include "lists/rows.hpp"
#include "parallel/function_ref.hpp"

namespace carom::lists {

/// The finished rows of some seekers.
struct FoundRows {
  std::span<const Site> seekers;
  /// Row k is from sites[starts[k]] up to sites[starts[k + 1]], ascending.
  const std::size_t* starts;
  /// Null if they were only counted.
  Site* sites;
};

/// One thread's memory for sift().
struct SieveMemory {
  std::deque<parallel::Buffer<float>> levels;
  parallel::Buffer<Site> found;
};

struct SieveJob {
  const ListProblem& problem;
  bool only_counts;
  /// What `receive` will write to, so that it can be fetched meanwhile. It has neighbors in the second pass.
  const Rows& destination;
  /// Is not told of every empty row.
  parallel::FunctionRef<void(const FoundRows&)> receive;
};

/// Finds the rows of `seekers` among `candidates`, which ascend. Returns how many pairs it has tested.
///
/// It halves the seekers again and again, and keeps for each half the candidates that reach its box. That
/// leaves their order as it was, so rows come out ascending with no sort, and it follows any density.
std::uint64_t sift(const SieveJob& job, std::span<const Site> seekers, std::span<const Site> candidates,
                   SieveMemory& memory);

}  // namespace carom::lists
