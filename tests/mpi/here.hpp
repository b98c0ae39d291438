#pragma once

#include <mpi.h>

#include "carom/balls.hpp"
#include "geometry/columns.hpp"
#include "numeric/mix.hpp"

namespace carom::test {

inline int this_rank() {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank;
}

inline int rank_count() {
  int size = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  return size;
}

/// Deals ids at random, and none to the last of several ranks.
inline bool is_here(Id id) {
  return static_cast<int>(mix(id) % std::max(rank_count() - 1, 1)) == this_rank();
}

inline Balls those_here(const Balls& all) {
  Balls some;
  for_each_member([&](const char*, auto member) {
    for (std::size_t row = 0; row < (all.*member).size(); ++row) {
      if (is_here(all.id[row])) (some.*member).push_back((all.*member)[row]);
    }
  });
  return some;
}

}  // namespace carom::test
