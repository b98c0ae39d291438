#pragma once

#include <span>
#include <vector>

#include "carom/mpi/detector.hpp"
#include "carom/shapes.hpp"
#include "mpi/partition.hpp"
#include "parallel/key_sort.hpp"
#include "parallel/team.hpp"

namespace carom::mpi {

/// An mpi::Detector's workings: the balls go to the ranks whose space they are in, and their pairs come home.
class SharedSearch {
 public:
  SharedSearch(Ranks& ranks, const SearchOptions& options);

  std::span<const IdPair> pairs(const BallView& balls, std::span<const Id> ids);
  std::uint64_t count(const BallView& balls);

  const SearchStats& stats() const { return detector_.stats(); }
  RankStats rank_stats() const { return ranks_.stats_with(own_, balls_.size() - own_, neighbors_); }

 private:
  /// A ball on its way.
  struct SentBall {
    Sphere ball;
    Id id;
    int home;
    std::uint32_t group, mask;
  };

  void spread(const BallView& balls, std::span<const Id> ids);
  void add_ghosts();
  BallView view_from(std::size_t first) const;

  Ranks& ranks_;
  carom::Detector detector_;
  parallel::Team team_;
  PeriodicCell cell_;
  /// Those in this rank's space, and then the ghosts.
  std::vector<SentBall> balls_;
  std::size_t own_ = 0;
  std::size_t neighbors_ = 0;
  std::vector<std::uint32_t> groups_, masks_;
  std::vector<IdPair> pairs_;
  parallel::KeySort sorter_;
};

}  // namespace carom::mpi
