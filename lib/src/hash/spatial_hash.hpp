#pragma once

#include "carom/search_stats.hpp"
#include "hash/bins.hpp"
#include "hash/tile.hpp"
#include "parallel/pool.hpp"
#include "reduce/pair_collector.hpp"

namespace carom::hash {

/// The parallel spatial hash: bins members into tiles of some thousands, and tests each tile in cache.
///
/// One tiling suits only so wide a range of sizes and densities. A round takes the members that its tiling
/// suits; those too large or too lonely wait for the next round, and a crowded tile gets rounds of its own.
template <Shape S>
class SpatialHash {
 public:
  struct Job {
    const Source<S>& source;
    reduce::PairCollector& collector;
    bool two_sets;
  };

  /// Gives the job's collector every pair among `members`, and adds the time that it took to `stats`.
  void search(const Job& job, const Members& members, const parallel::Team& team, SearchStats& stats);

 private:
  struct Workspace {
    TilePlanner<S> planner;
    Bins<S> bins;
    parallel::Buffer<Member> members;
  };
  using Occupied = typename Bins<S>::Occupied;

  void run_rounds(const Job& job, Members members, Tiling tiling, Workspace& workspace,
                  const parallel::Team& team, SearchStats& stats);
  static Tiling plan(const Job& job, const Members& members, Workspace& workspace, const parallel::Team& team,
                     SearchStats& stats);
  /// Never inlined, so that this stage has a name in a profile.
  [[gnu::noinline]] void test_tiles(const Job& job, const Bins<S>& bins, const Tiling& tiling,
                                    const parallel::Team& team, SearchStats& stats);
  void test_tile(const Job& job, const Bins<S>& bins, const Occupied& occupied, const Tiling& tiling,
                 const parallel::Team& team);
  bool split_tile(const Job& job, const Bins<S>& bins, const Occupied& occupied, const Tiling& tiling,
                  std::size_t population, const parallel::Team& team);

  Workspace workspace_;
  parallel::Pool<Workspace> split_workspaces_;
  parallel::Pool<Tile<S>> tiles_;
};

}  // namespace carom::hash
