#pragma once

#include <mpi.h>

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "carom/detector.hpp"
#include "carom/export.h"
#include "carom/mpi/rank_stats.hpp"
#include "carom/pair.hpp"

namespace carom::mpi {

/// Finds the balls that touch, among those of all ranks. All ranks make each call together, but for the const
/// ones. If it fails on any, it throws the same Error on all.
class CAROM_API Detector {
 public:
  /// Talks on a duplicate of `communicator`. MPI must be initialized, and must outlive the detector.
  explicit Detector(MPI_Comm communicator, const SearchOptions& options = {});
  Detector(Detector&&) noexcept;
  Detector& operator=(Detector&&) noexcept;
  ~Detector();

  /// Each rank passes any share of the balls, with an id for each. A pair comes back once, on the rank that
  /// passed the ball with the lower id. Ascending, and valid until the next call.
  std::span<const IdPair> pairs(const BallView& balls, std::span<const Id> ids) &;
  /// How many pairs there are on all ranks.
  std::uint64_t count(const BallView& balls);

  /// This rank's, for the latest search.
  const SearchStats& stats() const;
  RankStats rank_stats() const;

 private:
  class CAROM_PRIVATE Impl;
  std::unique_ptr<Impl> impl_;
};

/// This rank's run of the rows of carom::generate(), with the rows as ids. Sends no messages.
CAROM_API Balls generate(MPI_Comm communicator, std::string_view name, std::size_t count,
                         std::uint64_t seed = 1);

}  // namespace carom::mpi
