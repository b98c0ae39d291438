#include "mpi/world_decomposition.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "mpi/halo.hpp"
#include "parallel/collect.hpp"

namespace carom::mpi {
namespace {

using dynamics::BallStore;
using dynamics::ContactArchive;
using dynamics::kBallGrain;
using dynamics::Patch;
using dynamics::Slot;

/// In units of moving one ball, from the profile of a granular flow.
constexpr double kWorkPerCandidate = 0.25;
constexpr double kWorkPerContact = 3;
/// Space is divided anew when the busiest rank has this many times the mean work.
constexpr double kMostImbalance = 1.08;

struct Traveler {
  Sphere sphere;
  dynamics::Motion motion;
  Id id;
  Vec3 external_force;
  std::uint32_t type;
};

Traveler traveler_in(const BallStore& balls, std::size_t slot) {
  return {balls.sphere[slot], balls.motion[slot], balls.id[slot],
          balls.external_force.empty() ? Vec3{} : balls.external_force[slot], balls.type[slot]};
}

void put(const Traveler& ball, BallStore& balls, std::size_t slot) {
  balls.sphere[slot] = ball.sphere;
  balls.motion[slot] = ball.motion;
  balls.id[slot] = ball.id;
  balls.type[slot] = ball.type;
  if (ball.external_force != Vec3{} && balls.external_force.empty())
    balls.external_force.assign(balls.id.size(), {});
  if (!balls.external_force.empty()) balls.external_force[slot] = ball.external_force;
}

/// Closes up the others, which keeps neighbors close in memory.
void erase(std::vector<Slot> leaving, BallStore& balls) {
  std::ranges::sort(leaving);
  std::size_t kept = leaving.empty() ? balls.size() : leaving.front();
  for (std::size_t slot = kept, next = 0; slot < balls.size(); ++slot) {
    if (next < leaving.size() && leaving[next] == slot) {
      ++next;
    } else {
      put(traveler_in(balls, slot), balls, kept++);
    }
  }
  balls.resize(kept);
}

}  // namespace

bool WorldDecomposition::migrate(BallStore& balls, ContactArchive& archive, std::span<const Patch> patches) {
  if (is_alone()) return false;
  const bool is_new = balance(balls, patches);
  using Move = std::pair<int, Slot>;
  const auto moves = parallel::collect<Move>(
      balls.size(), kBallGrain, team_, [&](std::size_t slot, std::vector<Move>& found) {
        const int owner = partition_.owner_of(balls.sphere[slot].center);
        if (owner != ranks_.rank()) found.emplace_back(owner, slot);
      });
  Slots leaving(ranks_.size());
  for (const auto& [owner, slot] : moves) leaving[owner].push_back(slot);
  const std::size_t arrivals = send(leaving, balls, archive, false).back();
  return is_new || arrivals > balls.size() / 16;
}

bool WorldDecomposition::balance(const BallStore& balls, std::span<const Patch> patches) {
  std::vector<double> work_per_ball;
  for (const Patch& patch : patches) {
    const double work = kWorkPerCandidate * static_cast<double>(patch.candidates.size()) +
                        kWorkPerContact * static_cast<double>(patch.contact_count());
    work_per_ball.push_back(1 + work / (patch.end - patch.begin));
  }
  // The slots may have shifted since, which is near enough.
  work_per_ball.resize(balls.size() / kBallGrain + 1, work_per_ball.empty() ? 1 : work_per_ball.back());
  const auto work_of = [&](std::size_t slot) { return work_per_ball[slot / kBallGrain]; };
  double own_work = 0;
  for (std::size_t slot = 0; slot < balls.size(); ++slot) own_work += work_of(slot);
  const std::vector<double> works = ranks_.gather<double>({&own_work, 1});
  const double mean = std::reduce(works.begin(), works.end()) / ranks_.size();
  if (partition_.is_divided() && mean > 0 && std::ranges::max(works) <= kMostImbalance * mean) return false;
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
  std::vector<std::vector<Traveler>> travelers(ranks_.size());
  std::unordered_multimap<Id, int> destinations;
  std::vector<Slot> all;
  for (int other = 0; other < ranks_.size(); ++other) {
    travelers[other].reserve(slots[other].size());
    for (const Slot slot : slots[other]) {
      travelers[other].push_back(traveler_in(balls, slot));
      if (!archive.empty()) destinations.emplace(balls.id[slot], other);
    }
    all.insert(all.end(), slots[other].begin(), slots[other].end());
  }
  std::vector<std::vector<ContactState>> histories(ranks_.size());
  archive.erase_if([&](const ContactState& state) {
    const auto [first, last] = destinations.equal_range(state.key.a);
    for (auto to = first; to != last; ++to) histories[to->second].push_back(state);
    return !keep && first != last;
  });
  if (!keep) erase(std::move(all), balls);

  archive.append(ranks_.deliver(std::exchange(histories, {})).items);
  if (keep) archive.index(team_);
  const ByRank<Traveler> arrivals = ranks_.deliver(std::exchange(travelers, {}));
  std::size_t slot = balls.size();
  balls.resize(slot + arrivals.items.size());
  for (const Traveler& ball : arrivals.items) put(ball, balls, slot++);
  return arrivals.starts;
}

void WorldDecomposition::refresh_ghosts(BallStore& balls) {
  if (is_alone()) return;
  std::vector<Ranks::Parcel> parcels;
  for (Neighbor& neighbor : neighbors_) {
    parcels.push_back(neighbor.parcel(balls.sphere.data(), neighbor.spheres));
    parcels.push_back(neighbor.parcel(balls.motion.data(), neighbor.motions));
  }
  ranks_.trade(parcels);
}

void WorldDecomposition::refresh_ghost_numbers(std::span<std::uint64_t> by_slot) {
  std::vector<Ranks::Parcel> parcels;
  parcels.reserve(neighbors_.size());
  for (Neighbor& neighbor : neighbors_) parcels.push_back(neighbor.parcel(by_slot.data(), neighbor.numbers));
  ranks_.trade(parcels);
}

}  // namespace carom::mpi
