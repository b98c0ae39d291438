#include "dynamics/neighbors/verlet_list.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "carom/error.hpp"
#include "dynamics/neighbors/history_carry.hpp"
#include "geometry/limits.hpp"
#include "geometry/morton.hpp"
#include "parallel/arrays.hpp"
#include "parallel/merge_blocks.hpp"
#include "parallel/stage.hpp"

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

constexpr std::size_t kLeastThriftyBalls = 1 << 18;

/// Whether each stage of a rebuild gives its memory back for the next. A rebuild would otherwise set the peak
/// of a large, dense world, where it is rare. In a gas the page faults would cost too much.
bool is_thrifty(std::size_t balls, std::size_t candidates) {
  return balls >= kLeastThriftyBalls && candidates >= 2 * balls;
}

/// The work of a ball in each block of slots, in units of moving one, from the profile of a granular flow.
std::vector<double> work_by_block(const PatchSet& patches) {
  constexpr double kWorkPerCandidate = 0.25;
  constexpr double kWorkPerContact = 2;
  std::vector<double> work;
  for (std::size_t slot = 0; slot < patches.end(); slot += kBallGrain) {
    const Patch& patch = patches.all()[patches.index_of(static_cast<Slot>(slot))];
    work.push_back(1 +
                   (kWorkPerCandidate * static_cast<double>(patch.candidates.size()) +
                    kWorkPerContact * static_cast<double>(patch.live_count + patch.wall_contacts.size())) /
                       static_cast<double>(patch.size()));
  }
  return work;
}

}  // namespace

VerletList::VerletList(const WorldOptions& options, const PeriodicCell& cell, const double& reach,
                       std::size_t history_width)
    : cell_(cell),
      reach_(reach),
      given_skin_(options.skin),
      search_options_{.method = options.method, .domain = options.domain, .threads = options.threads},
      patches_(history_width) {
  if (given_skin_) check_length("skin", *given_skin_);
}

void VerletList::take_options(const WorldOptions& options, std::size_t history_width) {
  dt_ = options.dt;
  has_walls_or_outlets_ = !options.walls.empty() || !options.outlets.empty();
  patches_.set_history_width(history_width);
}

void VerletList::note_strain(const Gradient& more) {
  strain_ = strain_ + more + more(strain_);
  closed_by_strain_ = strain_.most_shortening() * (2 * extremes_.largest_radius() + reach_ + skin_);
}

void VerletList::set_domain(const Domain& domain, Decomposition& ranks) {
  search_options_.domain = domain;
  if (tools_) tools_->search.set_domain(domain);
  ranks.set_domain(domain);
}

void VerletList::note_step(const Moves& own, const Moves& of_all) {
  own_moves_ = own;
  moves_ = of_all.of_balls;
  wall_travel_ = of_all.of_walls;
  is_untouched_ = false;
  ++age_;
}

VerletList::Moves VerletList::moves_after(const Travel& drift, double wall_travel) const {
  // A center is rounded after its move, but by no more than the move itself.
  const double rounding =
      std::min(drift.farthest(), 0x1p-50 * (extremes_.largest_coordinate() + moves_.farthest()));
  return {moves_.followed_by(drift.widened(rounding)), wall_travel};
}

VerletList::Use VerletList::own_use() const {
  Use use{own_moves_, {.balls = patches_.end()}};
  for (const Patch& patch : patches_.all()) use.counts.add({0, patch.candidates.size(), patch.live_count});
  return use;
}

void VerletList::agree_on(const Use& of_all) {
  moves_ = of_all.moves.of_balls;
  wall_travel_ = of_all.moves.of_walls;
  agreed_counts_ = of_all.counts;
}

double VerletList::travel() const {
  return std::max(moves_.approach() + closed_by_strain_,
                  has_walls_or_outlets_ ? moves_.farthest() + wall_travel_ : 0);
}

ListRecord VerletList::record() const {
  return {agreed_counts_ ? *agreed_counts_ : own_use().counts, skin_, travel() / static_cast<double>(age_)};
}

bool VerletList::has_wrong_skin() const {
  constexpr std::uint64_t kFirstReview = 128;
  if (given_skin_ || age_ < kFirstReview || !std::has_single_bit(age_)) return false;
  return is_worth_a_rebuild(diameter_, record(), age_);
}

void VerletList::dissolve(bool keeps_pairs, BallStore& balls, ContactArchive& archive, Decomposition& ranks,
                          const parallel::Team& team) {
  if (is_dissolved_) return;
  const parallel::Stage stage("archive");
  if (age_ > 0 && !given_skin_) latest_record_ = record();
  if (!ranks.is_alone()) work_ = work_by_block(patches_);
  const bool thrifty = is_thrifty(balls.size(), candidate_count_);
  if (thrifty) {
    if (balls.load.empty()) balls.load.release();
    if (balls.half_step.empty()) balls.half_step.release();
    parallel::return_free_memory();
  }
  archive_contacts(patches_.all(), keeps_pairs, balls, archive, team);
  balls.drop_ghosts();
  travel_since_sort_ += travel();
  thrifty ? patches_.release() : patches_.clear();
  is_dissolved_ = true;
  if (thrifty) parallel::return_free_memory();
}

void VerletList::discard() {
  patches_.clear();
  is_dissolved_ = true;
  travel_since_sort_ = HUGE_VAL;
  latest_record_.reset();
}

// All processes have one skin and one allowed travel, and so find their lists stale in the same step.
void VerletList::rebuild(BallStore& balls, ContactArchive& archive, Decomposition& ranks,
                         const parallel::Team& team) try {
  assert(is_dissolved_);
  patches_.clear();
  if (!tools_) tools_ = std::make_unique<Tools>(search_options_);
  balls.drop_ghosts();
  sorted_slots_ -= std::min(sorted_slots_, balls.vacancies);
  if (balls.vacancies > 0) balls.keep(balls.present_slots(team), tools_->spare, team);
  if (ranks.migrate(balls, archive, work_)) travel_since_sort_ = HUGE_VAL;
  choose_skin(balls, ranks, team);
  sort_in_space(balls, team);
  extremes_ = {};
  anchor(balls, 0, team);
  extremes_ = ranks.merged(extremes_);
  skin_ = extremes_.fit(skin_, reach_, cell_);
  ranks.add_ghosts(balls, archive, reach_ + skin_);

  std::span<const Pair> pairs = search(balls);
  // A process may have come to a skin of its own. Hard balls take turns by candidates, and would wait for
  // ever for one that only one side has.
  if (const double least = ranks.least(skin_); std::exchange(skin_, least) != least) pairs = search(balls);
  candidate_count_ = pairs.size();
  std::optional<parallel::Stage> stage(std::in_place, "deal");
  patches_.extend(balls.size(), team.size());
  tools_->dealer.deal(pairs, balls, patches_, team);
  const bool thrifty = is_thrifty(balls.size(), candidate_count_);
  if (thrifty) {
    tools_.reset();
    parallel::return_free_memory();
  }
  stage.emplace("recall");
  patches_.make_history();
  parallel::note_traffic(
      [&] { return patches_.bytes_of_pairs() + balls.size() * (sizeof(Id) + sizeof(RowRun)); });
  const std::span<Patch> patches = patches_.all();
  team.for_each_block(patches.size(), 1, [&](std::size_t index, std::size_t, std::size_t) {
    recall_contacts(archive, balls, patches[index]);
  });
  stage.reset();

  allowed_travel_ = extremes_.allowed_travel(skin_, reach_);
  thrifty ? archive.release(balls) : archive.clear(balls);
  if (thrifty) parallel::return_free_memory();
  newcomers_.forget();
  moves_ = {0, {}, {}};
  wall_travel_ = closed_by_strain_ = 0;
  strain_ = {};
  own_moves_ = {moves_};
  age_ = newcomer_patches_ = 0;
  is_dissolved_ = false;
  is_untouched_ = true;
} catch (...) {
  // They may be half made. The archive is still whole.
  patches_.clear();
  throw;
}

bool VerletList::take_newcomers(const BallStore& balls, const parallel::Team& team) {
  // Each newcomer is tested against every run of slots, and each of their patches is a task in every step.
  constexpr std::size_t kMostNewcomers = 512;
  constexpr std::size_t kMostNewcomerPatches = 64;
  const std::size_t first = patches_.end();
  if (is_stale() || strain_ != Gradient{} || balls.size() - first > std::min(kMostNewcomers, first / 16) ||
      newcomer_patches_ >= kMostNewcomerPatches + first / (4 * kBallGrain))
    return false;
  // The list counts as stale until it is whole again, in case memory runs out.
  make_stale();
  anchor(balls, first, team);
  moves_.add(Vec3{});
  if (extremes_.fit(skin_, reach_, cell_) < skin_ || travel() > extremes_.allowed_travel(skin_, reach_))
    return false;
  const ContactRule rule({.margin = reach_ + skin_, .domain = search_options_.domain});
  const std::vector<Pair> pairs = newcomers_.pairs(balls, anchors_, first, rule, team);
  if (candidate_count_ + pairs.size() > most_candidates(balls.size())) return false;
  patches_.extend(balls.size(), 1);
  patches_.insert(pairs, balls, team);
  candidate_count_ += pairs.size();
  ++newcomer_patches_;
  allowed_travel_ = extremes_.allowed_travel(skin_, reach_);
  return true;
}

void VerletList::choose_skin(const BallStore& balls, Decomposition& ranks, const parallel::Team& team) {
  const double own = small_diameter(balls);
  const double least = ranks.least(own > 0 ? own : HUGE_VAL);
  diameter_ = least < HUGE_VAL ? least : 0;
  if (given_skin_ || latest_record_) {
    skin_ = given_skin_ ? *given_skin_ : next_skin(diameter_, *latest_record_);
    return;
  }
  const Travel first_step =
      parallel::merge_blocks(balls.size(), kBallGrain, team, [&](std::size_t begin, std::size_t end) {
        Travel travel;
        for (std::size_t slot = begin; slot < end; ++slot)
          travel.add(dt_ * cell_.velocity_in_flow(balls.motion[slot].velocity, balls.sphere[slot].center));
        return travel;
      });
  skin_ = first_skin(diameter_, ranks.merged(first_step).approach());
}

// The order stays good until the fastest balls have crossed some cells, which takes several lists, or until
// many have come or gone.
void VerletList::sort_in_space(BallStore& balls, const parallel::Team& team) {
  const double cell_width = kCellReaches * (diameter_ + skin_);
  if (travel_since_sort_ < 2 * cell_width && balls.size() <= sorted_slots_ + sorted_slots_ / 64) return;
  const parallel::Stage stage("sort");
  const MortonCurve curve(cell_width, cell_);
  const auto place_on_curve = [&](std::size_t slot) {
    return curve.key(balls.sphere[balls.lead_of(slot)].center);
  };
  balls.keep(tools_->sorter.order(balls.size(), place_on_curve, team), tools_->spare, team);
  // Before the first list, the world may yet turn out to be dense.
  if (is_thrifty(balls.size(), candidate_count_ > 0 ? candidate_count_ : SIZE_MAX)) {
    tools_->sorter = {};
    tools_->spare.release();
    parallel::return_free_memory();
  }
  travel_since_sort_ = 0;
  sorted_slots_ = balls.size();
}

std::span<const Pair> VerletList::search(const BallStore& balls) {
  const auto pairs_within = [&] {
    PairSearch& search = tools_->search;
    search.set_margin(reach_ + skin_,
                      given_skin_ && skin_ > 0 ? most_candidates(balls.size()) : SearchOptions().max_pairs);
    const bool keeps_tree = search_options_.method == Method::octree && cell_.is_open();
    return keeps_tree ? tree_.pairs(balls, search.options())
                      : search.pairs(Problem<BallView>::within(balls.view()));
  };
  try {
    return pairs_within();
  } catch (const Error&) {
    // The balls are valid, so the list was too long. A skin must not decide whether a run succeeds.
    if (std::exchange(skin_, 0) == 0) throw;
    return pairs_within();
  }
}

/// For the slots from `first` on.
void VerletList::anchor(const BallStore& balls, std::size_t first, const parallel::Team& team) {
  if (first > 0) parallel::reserve(anchors_, balls.size(), team);
  first == 0 ? anchors_.reset(balls.size()) : anchors_.resize(balls.size());
  parallel::note_traffic([&] { return (balls.size() - first) * (sizeof(Sphere) + sizeof(Vec3)); });
  extremes_.add(
      parallel::merge_blocks(balls.size() - first, kBallGrain, team, [&](std::size_t begin, std::size_t end) {
        Extremes extremes;
        for (std::size_t slot = first + begin; slot < first + end; ++slot) {
          anchors_[slot] = balls.sphere[slot].center;
          if (!balls.is_vacant(slot))
            extremes.add(balls.sphere[slot].center, balls.sphere[slot].radius, cell_);
        }
        return extremes;
      }));
}

}  // namespace carom::dynamics
