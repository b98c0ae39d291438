#pragma once

#include <filesystem>

#include "carom/io/checkpoint.hpp"
#include "carom/mpi/rank_stats.hpp"
#include "mpi/ranks.hpp"

// A carom::World that is spread over ranks. Its sums are then over all ranks, and its lists are this rank's.
// All ranks call these together, and within Ranks::together().
namespace carom::mpi {

/// `ranks` must outlive it.
carom::World make_shared_world(Ranks& ranks, const WorldOptions& options);

/// As mpi::World::add.
std::vector<Id> add_shares(Ranks& ranks, carom::World& world, const Balls& balls);

void write_shared_checkpoint(Ranks& ranks, const carom::World& world, const std::filesystem::path& path,
                             std::optional<std::uint64_t> last_step);

RankStats rank_stats_of(const Ranks& ranks, const carom::World& world);

}  // namespace carom::mpi
