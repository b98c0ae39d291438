#pragma once

#include <cstdint>

namespace carom::mpi {

/// One rank's part of the work. Unlike results, this depends on the number of ranks.
struct RankStats {
  std::uint64_t balls = 0;           ///< In this rank's part of space.
  std::uint64_t ghosts = 0;          ///< Copies of other ranks' balls that it holds.
  std::uint64_t neighbor_ranks = 0;  ///< The ranks that they come from.

  // These are of all calls since the object was made.

  std::uint64_t bytes_sent = 0;   ///< To other ranks.
  std::uint64_t exchanges = 0;    ///< With the ranks that it has something for.
  std::uint64_t collectives = 0;  ///< Among all ranks.
  double compute_seconds = 0;
  double exchange_seconds = 0;  ///< Packing, sending and receiving.
  double wait_seconds = 0;      ///< For other ranks to get as far.
};

}  // namespace carom::mpi
