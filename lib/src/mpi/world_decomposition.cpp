#include "mpi/world_decomposition.hpp"

#include <algorithm>

#include "mpi/ball_message.hpp"
#include "mpi/halo.hpp"
#include "numeric/mix.hpp"
#include "parallel/collect.hpp"

namespace carom::mpi {
namespace {

using dynamics::BallStore;
using dynamics::ContactArchive;
using dynamics::kBallGrain;
using dynamics::Slot;

/// Space is divided anew when the busiest rank has this many times the mean work.
constexpr double kMostImbalance = 1.08;

/// Closes up the others, which keeps neighbors close in memory.
void erase(const std::vector<std::vector<Slot>>& leaving, BallStore& balls, const parallel::Team& team) {
  if (std::ranges::all_of(leaving, &std::vector<Slot>::empty)) return;
  parallel::Buffer<bool> stays;
  parallel::assign(stays, balls.size(), true, team);
  for (const std::vector<Slot>& slots : leaving)
    parallel::for_each_row(slots.size(), team, [&](std::size_t k) { stays[slots[k]] = false; });
  parallel::Buffer<std::byte> spare;
  balls.keep(parallel::select(
                 balls.size(), team, [&](std::size_t slot) { return stays[slot]; },
                 [](std::size_t slot) { return static_cast<Slot>(slot); }),
             spare, team);
}

}  // namespace

void WorldDecomposition::unite_clumps(BallStore& balls) {
  if (is_alone()) return;
  Slots leaving(ranks_.size());
  for (Slot slot = 0; slot < balls.size(); ++slot) {
    if (balls.clump_of(slot) != 0) leaving[mix(balls.clump_of(slot)) % leaving.size()].push_back(slot);
  }
  ContactArchive none(0);
  send(leaving, balls, none, false);
}

bool WorldDecomposition::migrate(BallStore& balls, ContactArchive& archive, std::span<const double> work) {
  if (is_alone()) return false;
  const bool is_new = balance(balls, work);
  using Move = std::pair<int, Slot>;
  const auto moves = parallel::collect<Move>(
      balls.size(), kBallGrain, team_, [&](std::size_t slot, std::vector<Move>& found) {
        const int owner = partition_.owner_of(balls.sphere[balls.lead_of(slot)].center);
        if (owner != ranks_.rank()) found.emplace_back(owner, slot);
      });
  Slots leaving(ranks_.size());
  for (const auto& [owner, slot] : moves) leaving[owner].push_back(slot);
  const std::size_t arrivals = send(leaving, balls, archive, false).back();
  return is_new || arrivals > balls.size() / 16;
}

bool WorldDecomposition::balance(const BallStore& balls, std::span<const double> work) {
  // The slots may have shifted since, which is near enough.
  const auto work_of = [&](std::size_t slot) {
    return work.empty() ? 1 : work[std::min(slot / kBallGrain, work.size() - 1)];
  };
  const Work all = ranks_.merged(Work::of(balls.size(), work_of));
  if (partition_.is_divided() && all.total > 0 && all.most <= kMostImbalance * all.total / ranks_.size())
    return false;
  partition_.divide(balls.view(), work_of, ranks_);
  return true;
}

void WorldDecomposition::add_ghosts(BallStore& balls, ContactArchive& archive, double skin) {
  if (is_alone()) return;
  const std::size_t own = balls.size();
  Slots shown = find_halo(balls.view(), ContactRule({.margin = skin, .domain = domain_}), ranks_, team_);
  const std::vector<std::size_t> starts = send(shown, balls, archive, true);
  balls.ghosts = starts.back();
  neighbors_.clear();
  for (int other = 0; other < ranks_.size(); ++other) {
    const std::size_t ghosts = starts[other + 1] - starts[other];
    if (ghosts > 0 || !shown[other].empty())
      neighbors_.push_back({other, std::move(shown[other]), {}, {}, {}, own + starts[other], ghosts});
  }
}

/// Sends balls with the contacts that they own, and appends those that come. Returns where each rank's start.
std::vector<std::size_t> WorldDecomposition::send(const Slots& slots, BallStore& balls,
                                                  ContactArchive& archive, bool keep) {
  std::vector<std::vector<std::byte>> messages(slots.size());
  std::ranges::transform(slots, messages.begin(),
                         [&](const auto& of_rank) { return pack(of_rank, balls, archive, team_); });
  if (!keep) erase(slots, balls, team_);
  const ByRank<std::byte> arrivals = ranks_.deliver(std::exchange(messages, {}));
  const std::size_t first = balls.id.size();
  std::vector<std::size_t> starts{0};
  for (int other = 0; other < ranks_.size(); ++other) {
    unpack(arrivals.of(other), balls, archive, team_);
    starts.push_back(balls.id.size() - first);
  }
  return starts;
}

std::span<const Ranks::Parcel> WorldDecomposition::pack_ghosts(BallStore& balls) {
  parcels_.clear();
  ranks_.while_exchanging([&] {
    for (Neighbor& neighbor : neighbors_) {
      parcels_.push_back(neighbor.parcel(balls.sphere.data(), neighbor.spheres, team_));
      parcels_.push_back(neighbor.parcel(balls.motion.data(), neighbor.motions, team_));
    }
  });
  return parcels_;
}

void WorldDecomposition::refresh_ghosts(BallStore& balls) {
  if (!is_alone()) ranks_.trade(pack_ghosts(balls));
}

void WorldDecomposition::refresh_ghosts_unasked(BallStore& balls) {
  ranks_.trade_unasked(pack_ghosts(balls));
}

void WorldDecomposition::refresh_ghost_numbers(std::span<std::uint64_t> by_slot) {
  std::vector<Ranks::Parcel> parcels;
  parcels.reserve(neighbors_.size());
  for (Neighbor& neighbor : neighbors_)
    parcels.push_back(neighbor.parcel(by_slot.data(), neighbor.numbers, team_));
  ranks_.trade(parcels);
}

}  // namespace carom::mpi
