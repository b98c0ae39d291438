#include "hash/spatial_hash.hpp"

#include <algorithm>

#include "hash/crowd.hpp"
#include "parallel/stage.hpp"

namespace carom::hash {
namespace {

/// A tile of one to two times this many, with its grid, fits in half a megabyte of cache.
constexpr std::size_t kBestPopulation = 4000;
constexpr std::size_t kOverfull = 10 * kBestPopulation;
/// About a millisecond. A tile that needs more is shared among threads.
constexpr double kMostTestsPerTask = 1e6;

/// Smaller inputs get smaller tiles, so that every thread has some.
std::size_t population_for(std::size_t members) {
  return std::clamp(members / 16, kBestPopulation / 8, kBestPopulation);
}

bool may_hold_pairs(const Members& members) {
  Flags shared = kExclusive;
  for (std::size_t k = 0; k < members.size() && shared != 0; ++k) shared &= members[k].flags;
  return members.size() > 1 && shared == 0;
}

/// 0 if tiles have been split so often that all are taken.
Flags unused_visitor_flag(std::span<const Member> members) {
  Flags unused = kAnyVisitor;
  for (const Member& member : members) unused &= ~member.flags;
  return unused & -unused;
}

}  // namespace

template <Shape S>
void SpatialHash<S>::search(const Job& job, const Members& members, const parallel::Team& team,
                            SearchStats& stats) {
  if (members.size() == 0) return;
  tiles_.make_room(team);
  split_workspaces_.make_room(team);
  run_rounds(job, members, plan(job, members, workspace_, team, stats), workspace_, team, stats);
}

template <Shape S>
Tiling SpatialHash<S>::plan(const Job& job, const Members& members, Workspace& workspace,
                            const parallel::Team& team, SearchStats& stats) {
  const parallel::Stage stage("plan", &stats.bin_seconds);
  return workspace.planner.choose(job.source, members, population_for(members.size()), team);
}

/// Some of a round's sample resides in its tiles, so each round has fewer members than the one before.
template <Shape S>
void SpatialHash<S>::run_rounds(const Job& job, Members members, Tiling tiling, Workspace& workspace,
                                const parallel::Team& team, SearchStats& stats) {
  while (true) {
    {
      const parallel::Stage stage("bin", &stats.bin_seconds);
      workspace.bins.fill(job.source, members, tiling, workspace.planner, team);
    }
    test_tiles(job, workspace.bins, tiling, team, stats);
    workspace.bins.gather_visitors(workspace.members, team);
    members = std::span<const Member>(workspace.members);
    if (!may_hold_pairs(members)) return;
    const Flags visitor = tiling.visitor;
    tiling = plan(job, members, workspace, team, stats);
    tiling.visitor = visitor;
  }
}

template <Shape S>
void SpatialHash<S>::test_tiles(const Job& job, const Bins<S>& bins, const Tiling& tiling,
                                const parallel::Team& team, SearchStats& stats) {
  const parallel::Stage stage("test", &stats.test_seconds);
  const parallel::Team inner_team = team.nested();
  const std::span<const Occupied> occupied = bins.occupied();
  parallel::note_traffic([&] { return bins.bytes_of_copies(); });
  team.for_each(occupied.size(),
                [&](std::size_t k, std::size_t) { test_tile(job, bins, occupied[k], tiling, inner_team); });
}

template <Shape S>
void SpatialHash<S>::test_tile(const Job& job, const Bins<S>& bins, const Occupied& occupied,
                               const Tiling& tiling, const parallel::Team& team) {
  if (occupied.residents > kOverfull && split_tile(job, bins, occupied, tiling, kBestPopulation, team))
    return;
  const auto tile = tiles_.borrow();
  bins.gather_copies(occupied, tile->copies());
  tile->arrange(occupied.residents, job.two_sets || job.source.has_points());
  if (const std::size_t clump = tile->clump_size();
      clump > 0 && split_tile(job, bins, occupied, tiling, std::min(clump, kBestPopulation), team)) {
    return;
  }

  const double pieces = std::max(1.0, tile->tests() / kMostTestsPerTask);
  const auto scans =
      tile->plan_scans(1 + static_cast<std::size_t>(static_cast<double>(tile->copies().size()) / pieces));
  const auto run_scan = [&](std::size_t k, std::size_t) {
    Settler<S> settler(job.source, job.collector);
    Tile<S>::run(scans[k], settler);
  };
  team.for_each(scans.size(), run_scan, static_cast<std::size_t>(std::ceil(pieces)));
  for (const auto& crowds : tile->crowds()) {
    const auto scan_share = [&](std::size_t begin, std::size_t end, std::size_t) {
      Settler<S> settler(job.source, job.collector);
      scan_crowds(crowds.seekers.subspan(begin, end - begin), crowds.sought, settler);
    };
    team.for_each_block(crowds.seekers.size(),
                        std::max(kBestPopulation, 1 + crowds.seekers.size() / team.size()), scan_share);
  }
}

/// Searches a tile's members again with smaller tiles, if there are any that suit them. They keep their
/// flags, so only the pairs that this tile owns are reported.
template <Shape S>
bool SpatialHash<S>::split_tile(const Job& job, const Bins<S>& bins, const Occupied& occupied,
                                const Tiling& tiling, std::size_t population, const parallel::Team& team) {
  const auto workspace = split_workspaces_.borrow();
  bins.gather_members(occupied, workspace->members);
  const Members members(workspace->members);
  Tiling finer = workspace->planner.choose(job.source, members, population, team);
  finer.visitor = unused_visitor_flag(workspace->members);
  if (!finer.is_finer_than(tiling) || finer.visitor == 0) return false;
  SearchStats part_of_testing;
  run_rounds(job, members, finer, *workspace, team, part_of_testing);
  return true;
}

template class SpatialHash<Shape::ball>;
template class SpatialHash<Shape::box>;

}  // namespace carom::hash
