#include "dynamics/neighbors/verlet_list.hpp"

#include <algorithm>

#include <bit>
#include <utility>

#include "carom/error.hpp"

#include "dynamics/neighbors/skin.hpp"
#include "geometry/limits.hpp"
#include "parallel/merge_blocks.hpp"
#include "search/morton.hpp"

namespace carom::dynamics {
namespace {

/// The width of a cell of the order in memory, in diameters with their skin: some tens of balls.
constexpr double kCellReaches = 3;

/// With a skin of the host's that is far too wide, none at all is faster. A power of two, so that it seldom
/// changes.
std::uint64_t most_candidates(std::size_t balls) {
  constexpr std::uint64_t kMostForEachBall = 512;
  return std::min(std::bit_ceil(kMostForEachBall * std::max<std::uint64_t>(balls, 1024)),
                  SearchOptions().max_pairs);
}

}  // namespace

VerletList::VerletList(const WorldOptions& options, const PeriodicCell& cell)
    : cell_(cell),
      given_skin_(options.skin),
      has_equipment_(!options.walls.empty() || !options.outlets.empty()),
      detector_({.method = options.method, .domain = options.domain, .threads = options.threads}) {
  if (given_skin_) check_length("skin", *given_skin_);
}

void VerletList::note_step(const Travel& travel, double of_walls) {
  travel_ = std::max(travel.approach(), has_equipment_ ? travel.farthest() + of_walls : 0);
  ++age_;
}

// All processes have one skin and one allowed travel, and so find their lists stale in the same step.
void VerletList::rebuild(BallStore& balls, ContactArchive& archive, Decomposition& ranks,
                         const parallel::Team& team) {
  if (ranks.migrate(balls, archive, patches_)) invalidate();
  std::vector<double> diameters = ranks.gathered(std::vector{small_diameter(balls)});
  std::erase(diameters, 0);
  const double diameter = diameters.empty() ? 0 : std::ranges::min(diameters);
  const double wanted_skin = choose_skin(diameter, ranks);
  sort_in_space(balls, diameter + wanted_skin, team);
  const Extremes extremes = ranks.merged(anchor(balls, team));
  const double fitting_skin = extremes.fit(wanted_skin, 0, cell_);
  ranks.add_ghosts(balls, archive, fitting_skin);
  const std::span<const Pair> pairs = search(balls, fitting_skin);
  dealer_.deal(pairs, balls, patches_, team);
  candidate_count_ = pairs.size();
  set_skin(std::ranges::min(ranks.gathered(std::vector{skin()})), detector_.options().max_pairs);
  allowed_travel_ = extremes.allowed_travel(skin(), 0);
  travel_ = 0;
  age_ = 0;
  valid_ = true;
}

double VerletList::choose_skin(double diameter, Decomposition& ranks) const {
  if (given_skin_) return *given_skin_;
  if (age_ == 0) return first_skin(diameter);
  return next_skin(diameter, {.skin = skin(),
                              .balls = ranks.total(anchors_.size()),
                              .candidates = ranks.total(candidate_count_),
                              .travel_per_step = travel_ / static_cast<double>(age_)});
}

// The order stays good until the fastest balls have crossed some cells, which takes several lists.
void VerletList::sort_in_space(BallStore& balls, double reach, const parallel::Team& team) {
  const double cell_width = kCellReaches * reach;
  const bool same_balls = std::exchange(valid_, false);
  travel_since_sort_ += travel_;
  if (same_balls && travel_since_sort_ < 2 * cell_width) return;
  const MortonCurve curve(cell_width, cell_);
  const auto place_on_curve = [&](std::size_t slot) { return curve.key(balls.sphere[slot].center); };
  spare_.gather(balls, sorter_.order(balls.size(), place_on_curve, team), team);
  std::swap(balls, spare_);
  travel_since_sort_ = 0;
}

std::span<const Pair> VerletList::search(const BallStore& balls, double skin) {
  const auto pairs_within = [&](double margin) {
    set_skin(margin, given_skin_ && margin > 0 ? most_candidates(balls.size()) : SearchOptions().max_pairs);
    const SearchOptions& options = detector_.options();
    const bool keeps_tree = options.method == Method::octree && cell_.is_open();
    return keeps_tree ? tree_.pairs(balls, options) : detector_.pairs(balls.view());
  };
  try {
    return pairs_within(skin);
  } catch (const Error&) {
    // The balls are valid, so the list was too long. A skin must not decide whether a run succeeds.
    if (skin == 0) throw;
    return pairs_within(0);
  }
}

void VerletList::set_skin(double skin, std::uint64_t max_pairs) {
  SearchOptions options = detector_.options();
  if (options.margin == skin && options.max_pairs == max_pairs) return;
  std::tie(options.margin, options.max_pairs) = std::pair(skin, max_pairs);
  detector_ = Detector(options);
}

Extremes VerletList::anchor(const BallStore& balls, const parallel::Team& team) {
  anchors_.reset(balls.size());
  return parallel::merge_blocks(balls.size(), kBallGrain, team, [&](std::size_t begin, std::size_t end) {
    Extremes extremes;
    for (std::size_t slot = begin; slot < end; ++slot) {
      anchors_[slot] = balls.sphere[slot].center;
      extremes.add(balls.sphere[slot].center, balls.sphere[slot].radius, cell_);
    }
    return extremes;
  });
}

}  // namespace carom::dynamics
