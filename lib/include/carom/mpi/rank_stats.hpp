#pragma once

#include <cstdint>

namespace carom::mpi {

/// One rank's part of the work. Unlike results, this depends on the number of ranks.
struct RankStats {
  std::uint64_t balls = 0;           ///< In this rank's part of space.
  std::uint64_t ghosts = 0;          ///< Copies of other ranks' balls that it holds.
  std::uint64_t neighbor_ranks = 0;  ///< The ranks that they come from.
  std::uint64_t bytes_sent = 0;      ///< To other ranks, since the object was made.
};

}  // namespace carom::mpi
