#include "carom/neighbor_list.hpp"

#include <algorithm>
#include <limits>
#include <optional>

#include "carom/detector.hpp"
#include "carom/shapes.hpp"
#include "geometry/limits.hpp"
#include "parallel/float_mode.hpp"
#include "parallel/merge_blocks.hpp"
#include "reduce/pair_collector.hpp"
#include "search/travel.hpp"

namespace carom {
namespace {

/// Some tens of microseconds of work.
constexpr std::size_t kRowsPerTask = 4096;

/// How balls differ from those that a list was made from.
struct Change {
  Travel travel;
  Extremes extremes;
  double growth = 0;
  bool in_range = true;

  void add(const Change& other) {
    travel.add(other.travel);
    extremes.add(other.extremes);
    growth = std::max(growth, other.growth);
    in_range = in_range && other.in_range;
  }
};

}  // namespace

class NeighborList::Impl {
 public:
  explicit Impl(const NeighborListOptions& options)
      : cell(options.search.domain),
        options_(options),
        detector_(options.search),
        team_(options.search.threads) {
    check_length("skin", options.skin);
    starts.assign(1, 0);
  }

  bool is_stale(const BallView& balls) const {
    if (!valid_ || balls.size() != anchors_.size()) return true;
    if (!std::ranges::equal(balls.groups().group, group_) || !std::ranges::equal(balls.groups().mask, mask_))
      return true;
    const Change change = parallel::merge_blocks(
        balls.size(), kRowsPerTask, team_,
        [&](std::size_t begin, std::size_t end) { return change_of(balls, begin, end); });
    Extremes extremes = extremes_;
    extremes.add(change.extremes);
    const double used = change.travel.approach() + 2 * change.growth;
    return !change.in_range || used > extremes.allowed_travel(skin, options_.search.margin);
  }

  void rebuild(const BallView& balls) {
    valid_ = false;
    starts.assign(1, 0);
    neighbors.clear();
    anchor(balls);
    set_skin(extremes_.fit(options_.skin, options_.search.margin, cell));
    const std::span<const Pair> pairs = detector_.pairs(balls);
    compress(options_.full ? both_ways(pairs, balls.size()) : pairs, balls.size());
    valid_ = true;
  }

  const PeriodicCell cell;
  parallel::Buffer<std::uint64_t> starts;
  parallel::Buffer<Row> neighbors;
  double skin = 0;

 private:
  /// A ball that the host has wrapped into the cell has moved only to the nearest image.
  Change change_of(const BallView& balls, std::size_t begin, std::size_t end) const {
    Change change;
    for (std::size_t row = begin; row < end; ++row) {
      const Vec3 center = balls.center(row);
      const double radius = balls.radius()[row];
      change.in_range &= is_point(center) && is_length(radius);
      change.travel.add(cell.shortest(center - anchors_[row].center).offset);
      change.extremes.add(center, radius, cell);
      change.growth = std::max(change.growth, radius - anchors_[row].radius);
    }
    return change;
  }

  void anchor(const BallView& balls) {
    group_.assign(balls.groups().group.begin(), balls.groups().group.end());
    mask_.assign(balls.groups().mask.begin(), balls.groups().mask.end());
    anchors_.reset(balls.size());
    extremes_ =
        parallel::merge_blocks(balls.size(), kRowsPerTask, team_, [&](std::size_t begin, std::size_t end) {
          Extremes extremes;
          for (std::size_t row = begin; row < end; ++row) {
            anchors_[row] = {balls.center(row), balls.radius()[row]};
            extremes.add(anchors_[row].center, anchors_[row].radius, cell);
          }
          return extremes;
        });
  }

  void set_skin(double fitting) {
    if (fitting == skin) return;
    SearchOptions search = options_.search;
    search.margin += fitting;
    detector_ = Detector(search);
    skin = fitting;
  }

  std::span<const Pair> both_ways(std::span<const Pair> pairs, std::size_t rows) {
    collector_.start({{0, static_cast<Row>(rows)}, rows, true, std::numeric_limits<std::uint64_t>::max(), {}},
                     team_);
    team_.for_each_block(pairs.size(), kRowsPerTask, [&](std::size_t begin, std::size_t end, std::size_t) {
      std::vector<Pair> doubled(pairs.begin() + begin, pairs.begin() + end);
      for (std::size_t k = begin; k < end; ++k) doubled.push_back({pairs[k].j, pairs[k].i});
      collector_.writer().add(doubled, 0);
    });
    both_ways_.reset(2 * pairs.size());
    collector_.finish();
    collector_.sort_into(both_ways_, team_);
    return both_ways_;
  }

  void compress(std::span<const Pair> pairs, std::size_t rows) {
    neighbors.resize(pairs.size());
    starts.resize(rows + 1);
    team_.for_each_block(rows, kRowsPerTask, [&](std::size_t begin, std::size_t end, std::size_t) {
      std::size_t k = std::ranges::lower_bound(pairs, begin, {}, &Pair::i) - pairs.begin();
      for (std::size_t row = begin; row < end; ++row) {
        starts[row] = k;
        for (; k < pairs.size() && pairs[k].i == row; ++k) neighbors[k] = pairs[k].j;
      }
    });
    starts[rows] = pairs.size();
  }

  NeighborListOptions options_;
  Detector detector_;
  parallel::Team team_;
  reduce::PairCollector collector_;
  parallel::Buffer<Pair> both_ways_;

  /// The balls that the list was made from.
  parallel::Buffer<Sphere> anchors_;
  std::vector<std::uint32_t> group_, mask_;
  Extremes extremes_;
  bool valid_ = false;
};

NeighborList::NeighborList(const NeighborListOptions& options) {
  const parallel::StandardFloatMode mode;
  impl_ = std::make_unique<Impl>(options);
}
NeighborList::NeighborList(NeighborList&&) noexcept = default;
NeighborList& NeighborList::operator=(NeighborList&&) noexcept = default;
NeighborList::~NeighborList() = default;

bool NeighborList::update(const BallView& balls) {
  const parallel::StandardFloatMode mode;
  const bool stale = impl_->is_stale(balls);
  if (stale) impl_->rebuild(balls);
  return stale;
}

std::size_t NeighborList::size() const { return impl_->starts.size() - 1; }

std::span<const Row> NeighborList::neighbors(std::size_t row) const {
  return rows().subspan(starts()[row], starts()[row + 1] - starts()[row]);
}

std::span<const std::uint64_t> NeighborList::starts() const { return impl_->starts; }
std::span<const Row> NeighborList::rows() const { return impl_->neighbors; }

Vec3 NeighborList::offset(Vec3 from, Vec3 to) const {
  // This is called for every pair, and a change of mode costs more than the rest of it.
  std::optional<parallel::StandardFloatMode> mode;
  if (std::fegetround() != FE_TONEAREST) mode.emplace();
  return impl_->cell.shortest(to - from).offset;
}

double NeighborList::skin() const { return impl_->skin; }

}  // namespace carom
