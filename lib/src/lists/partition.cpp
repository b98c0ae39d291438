#include "lists/partition.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace carom::lists {
namespace {

/// Whether a site goes to the lower side of a node, and whether to the upper.
using Sides = std::pair<bool, bool>;

/// Some sites on their way down the tree.
class Parcel {
 public:
  Parcel(std::span<const Sphere> all, std::span<const Site> sites) : all_(all.data()) {
    Sphere low = all[sites[0]];
    Sphere high = low;
    for (const Site site : sites) {
      const auto [center, radius] = all[site];
      low = {{std::min(low.center.x, center.x), std::min(low.center.y, center.y),
              std::min(low.center.z, center.z)},
             std::min(low.radius, radius)};
      high = {{std::max(high.center.x, center.x), std::max(high.center.y, center.y),
               std::max(high.center.z, center.z)},
              std::max(high.radius, radius)};
    }
    corners_ = {low, high, Sphere{low.center, high.radius}, Sphere{high.center, low.radius}};
  }

  /// Sends each of `sites` to its sides: to the lower in place, and to `upper`. Returns the two counts.
  template <class SidesOf>
  std::array<std::size_t, 2> send(std::span<Site> sites, Site* upper, const SidesOf sides_of) const {
    // Rows that are sorted in space mostly go one way together.
    const Sides first = sides_of(corners_[0]);
    if (std::ranges::all_of(corners_, [&](const Sphere& corner) { return sides_of(corner) == first; })) {
      if (first.second) std::copy_n(sites.data(), sites.size(), upper);
      return {first.first ? sites.size() : 0, first.second ? sites.size() : 0};
    }
    const Sphere* const all = all_;
    std::size_t lower_count = 0;
    std::size_t upper_count = 0;
#pragma GCC unroll 4
    for (const Site site : sites) {
      const auto [is_lower, is_upper] = sides_of(all[site]);
      sites[lower_count] = upper[upper_count] = site;
      lower_count += static_cast<std::size_t>(is_lower);
      upper_count += static_cast<std::size_t>(is_upper);
    }
    return {lower_count, upper_count};
  }

 private:
  const Sphere* all_;
  std::array<Sphere, 4> corners_;
};

}  // namespace

void Deal::gather(std::size_t tile, parallel::Buffer<Site>& sites) const {
  sites.reset(sizes_[tile]);
  Site* next = sites.data();
  for (const Block& block : blocks_)
    next =
        std::copy(block.sites.data() + block.starts[tile], block.sites.data() + block.starts[tile + 1], next);
}

std::size_t Partition::bin(const ListProblem& problem, bool seekers_changed, bool candidates_changed,
                           const parallel::Team& team) {
  bool is_new = seekers_changed && candidates_changed;
  if (!is_new && seekers_changed) {
    deal_seekers(problem.seekers, team);
    is_new = is_lopsided();
  }
  if (is_new) {
    plan(problem);
    deal_seekers(problem.seekers, team);
    most_seekers_in_tile_ = 4 * std::max(std::ranges::max(seekers_.sizes_), kPopulation);
  }
  const std::size_t seekers = seekers_changed ? problem.seekers.row_count() : 0;
  if (!widen_tiles(problem, is_new) && !candidates_changed) return seekers;
  deal_candidates(problem, team);
  return problem.wanted == Wanted::all ? seekers + problem.candidates.row_count()
                                       : problem.seekers.row_count();
}

template <class Split>
void Partition::descend(std::size_t node, std::span<Site> sites, Site* spare, const Split& split,
                        Deal::Block& block) const {
  if (sites.empty()) return;
  if (nodes_[node].upper == 0) {
    const std::size_t start = block.sites.size();
    block.starts.resize(nodes_[node].first_tile + 1, start);
    block.sites.resize(start + sites.size());
    std::copy_n(sites.data(), sites.size(), &block.sites[start]);
    return;
  }
  const auto [lower, upper] = split(node, sites, spare);
  descend(node + 1, sites.first(lower), spare + upper, split, block);
  descend(nodes_[node].upper, {spare, upper}, spare + upper, split, block);
}

template <class SiteAt, class Split>
void Partition::deal(std::span<const Sphere> all, std::size_t count, const SiteAt& site_at,
                     const Split& split, Deal& dealt, const parallel::Team& team) {
  // Enough to outweigh the walk through the tree, also where rows are in no order.
  const std::size_t grain = std::max<std::size_t>(4096, 24 * tile_count_);
  dealt.blocks_.resize((count + grain - 1) / grain);
  scratch_.make_room(team);
  team.for_each_block(count, grain, [&](std::size_t begin, std::size_t end, std::size_t worker) {
    const std::size_t size = end - begin;
    scratch_[worker].reset((depth_ + 1) * size);
    Site* const sites = scratch_[worker].data();
    for (std::size_t k = 0; k < size; ++k) sites[k] = site_at(begin + k);
    Deal::Block& block = dealt.blocks_[begin / grain];
    block.sites.clear();
    block.sites.reserve(size);
    block.starts.clear();
    const Parcel parcel(all, {sites, size});
    const auto split_parcel = [&](std::size_t node, std::span<Site> some, Site* upper) {
      return split(node, [&](const auto& sides_of) { return parcel.send(some, upper, sides_of); });
    };
    descend(0, {sites, size}, sites + size, split_parcel, block);
    block.starts.resize(tile_count_ + 1, block.sites.size());
  });
  dealt.sizes_.assign(tile_count_, 0);
  team.for_each_block(tile_count_, 8 + 4096 / (1 + dealt.blocks_.size()),
                      [&](std::size_t begin, std::size_t end, std::size_t) {
                        for (const Deal::Block& block : dealt.blocks_) {
                          for (std::size_t tile = begin; tile < end; ++tile)
                            dealt.sizes_[tile] += block.starts[tile + 1] - block.starts[tile];
                        }
                      });
}

void Partition::deal_seekers(const Sites& seekers, const parallel::Team& team) {
  const auto split = [&](std::size_t node, const auto& send) {
    return send([field = Field(nodes_[node].field), pivot = nodes_[node].pivot](const Sphere& ball) {
      return Sides(field.of(ball) < pivot, !(field.of(ball) < pivot));
    });
  };
  deal(
      seekers.all(), seekers.row_count(), [&](std::size_t row) { return seekers.home_of(row); }, split,
      seekers_, team);

  const bool has_one_radius = seekers.least_radius() == seekers.largest_radius();
  largest_radii_.resize(tile_count_);
  team.for_each_block(
      tile_count_, 1,
      [&](std::size_t tile, std::size_t, std::size_t worker) {
        double largest = seekers_.size(tile) > 0 ? seekers.least_radius() : -1;
        if (!has_one_radius) {
          seekers_.gather(tile, scratch_[worker]);
          for (const Site site : scratch_[worker]) largest = std::max(largest, seekers.all()[site].radius);
        }
        largest_radii_[tile] = largest;
      },
      has_one_radius ? 1 : team.size());
}

bool Partition::is_lopsided() const { return std::ranges::max(seekers_.sizes_) > most_seekers_in_tile_; }

/// Sets the radii that candidates are to be dealt for, and returns whether the present deal falls short.
bool Partition::widen_tiles(const ListProblem& problem, bool anew) {
  const auto serves = [&](const Node& node) {
    return node.upper != 0 || largest_radii_[node.first_tile] <= node.radius;
  };
  if (!anew && problem.outer_reach(0, 0) <= dealt_gap_ && std::ranges::all_of(nodes_, serves)) return false;
  // A second set is dealt with room for seekers to come and to grow.
  const bool leaves_room = problem.wanted == Wanted::all;
  dealt_gap_ = problem.outer_reach(0, 0) * (leaves_room ? 1 + 0x1p-10 : 1);
  for (std::size_t k = nodes_.size(); k-- > 0;) {
    Node& node = nodes_[k];
    node.radius = node.upper != 0 ? std::max(nodes_[k + 1].radius, nodes_[node.upper].radius)
                                  : largest_radii_[node.first_tile];
    if (leaves_room && node.upper == 0 && k + 1 < nodes_.size())
      node.radius = 1.25 * std::max(node.radius, typical_radius_);
  }
  return true;
}

void Partition::deal_candidates(const ListProblem& problem, const parallel::Team& team) {
  const std::span<const Sphere> all = problem.candidates.all();
  const double least_radius = problem.candidates.least_radius();
  const auto reach_of = [&, gap = dealt_gap_](double seeker_radius, double radius) {
    return seeker_radius < 0 ? -HUGE_VAL
                             : problem.rule.joined(seeker_radius, radius) * ContactRule::kRounding + gap;
  };
  const auto split = [&](std::size_t node, const auto& send) {
    const std::array radii{nodes_[node + 1].radius, nodes_[nodes_[node].upper].radius};
    if (nodes_[node].field == kRadius)
      return send([=](const Sphere&) { return Sides(radii[0] >= 0, radii[1] >= 0); });
    const auto beyond_pivot = [field = Field(nodes_[node].field), pivot = nodes_[node].pivot](
                                  const Sphere& ball) { return field.of(ball) - pivot; };
    if (least_radius == problem.candidates.largest_radius()) {
      return send([=, most = reach_of(radii[0], least_radius),
                   least = -reach_of(radii[1], least_radius)](const Sphere& ball) {
        return Sides(beyond_pivot(ball) <= most, beyond_pivot(ball) >= least);
      });
    }
    return send([=](const Sphere& ball) {
      return Sides(beyond_pivot(ball) <= reach_of(radii[0], ball.radius),
                   -beyond_pivot(ball) <= reach_of(radii[1], ball.radius));
    });
  };
  deal(all, all.size(), [](std::size_t site) { return static_cast<Site>(site); }, split, candidates_, team);
}

}  // namespace carom::lists
