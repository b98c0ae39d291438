#include "carom/neighbor_list.hpp"

#include <algorithm>
#include <optional>
#include <string>
#include <tuple>

#include "geometry/limits.hpp"
#include "lists/entry_geometry.hpp"
#include "lists/row_builder.hpp"
#include "parallel/float_mode.hpp"
#include "parallel/meter.hpp"
#include "parallel/stage.hpp"

namespace carom {
namespace {

using lists::Sizes;

NeighborListOptions checked(const NeighborListOptions& options) {
  check_length("skin", options.skin);
  check_length("cutoff", options.cutoff);
  check_length("margin", options.search.margin);
  check_threads(options.search.threads);
  if (options.cutoff > 0 && options.radii != Radii::sum)
    throw Error("a cutoff takes the place of the radii, so it cannot go with a rule for them");
  return options;
}

[[noreturn]] void refuse_part(const std::string& name) {
  throw Error("the list has no " + name + "; set " + name + " in its options");
}

}  // namespace

class NeighborList::Impl {
 public:
  explicit Impl(const NeighborListOptions& given)
      : options(checked(given)),
        lattice(PeriodicCell(given.search.domain)),
        geometry(given),
        team_(given.search.threads) {}

  bool update(std::span<const BallView> views) {
    const parallel::StandardFloatMode mode;
    stats = {};
    const parallel::Meter meter(stats);
    const bool was_whole = std::exchange(is_whole, false);
    const std::array balls{without_unused_radii(views.front()), without_unused_radii(views.back())};
    const std::array<Set, 2> both{{{balls[0], snapshots_[0]}, {balls[1], snapshots_[1]}}};
    const std::span<const Set> sets(both.data(), views.size());

    if (options.cutoff + options.search.margin == 0 && std::ranges::none_of(views, &BallView::has_radii))
      throw Error("a list of points needs a cutoff");
    const bool can_build_on_it = was_whole && sets.size() == set_count_;
    const bool searches = !can_build_on_it || is_stale(sets);
    if (searches) search(sets, can_build_on_it);
    const parallel::Stage stage("reduce", &stats.reduce_seconds);
    if (!searches) geometry.follow_wraps(*rows, sets, searched_lattice(), lattice, team_);
    geometry.measure(*rows, sets, lattice, team_);
    is_whole = true;
    return searches;
  }

  /// After a failed update, the list is empty.
  template <class T>
  std::span<const T> shown(const parallel::Buffer<T>& buffer) const {
    return is_whole ? std::span<const T>(buffer) : std::span<const T>();
  }

  const NeighborListOptions options;
  Lattice lattice;
  lists::Holdable<lists::Rows> rows;
  lists::EntryGeometry geometry;
  double skin = 0;
  NeighborListStats stats;
  bool is_whole = false;

 private:
  using Set = lists::EntryGeometry::Set;

  /// The extremes of the sets together. Between two sets, the two largest radii are one of each.
  static Sizes joined(std::span<const Sizes> sets) {
    Sizes all = sets.front();
    if (sets.size() == 1) return all;
    all.add(sets.back());
    all.largest.radii[1] = std::min(sets.front().largest.radii[0], sets.back().largest.radii[0]);
    return all;
  }

  BallView without_unused_radii(const BallView& balls) const {
    static constexpr double kZero = 0;
    if (options.cutoff == 0) return balls;
    return BallView(balls.x(), balls.y(), balls.z(), Column(&kZero, balls.size(), 0)).with(balls.groups());
  }

  /// The same object as `lattice` if the two are equal, which spares work for each ball.
  const Lattice& searched_lattice() const {
    return searched_lattice_ == lattice ? lattice : searched_lattice_;
  }

  /// With a ball's own images among its neighbors, the largest radius can meet itself.
  double longest_reach(const Sizes& sizes, double with_skin) const {
    const bool meets_itself = geometry.is_wanted() && set_count_ == 1;
    return lists::ListRule(options, with_skin)
        .reach(sizes.largest.radii[0], sizes.largest.radii[meets_itself ? 0 : 1]);
  }

  bool has_room_for(const Sizes& sizes) const {
    return geometry.is_wanted() || longest_reach(sizes, 0) < 0.5 * lattice.least_width();
  }

  /// The difference of two shifts must fit a Shift. Without them, rounding sets the limit.
  bool is_near_enough(Vec3 point) const {
    return lattice.most_shift(lattice.most_steps(sizes_of(point), 0)) <=
           (geometry.is_wanted() ? 0x1p28 : 0x1p42);
  }

  bool is_stale(std::span<const Set> sets) const {
    if (skin == 0 ||
        !std::ranges::all_of(sets, [](const Set& set) { return set.snapshot.has_rows_of(set.balls); }))
      return true;
    const double strain = searched_lattice_.strain(lattice);
    if (!(strain < 1)) return true;
    lists::Drift drift;
    std::array<Sizes, 2> each;
    for (std::size_t k = 0; k < sets.size(); ++k) {
      const lists::Drift own = sets[k].snapshot.drift(sets[k].balls, searched_lattice(), lattice, team_);
      drift.add(own);
      each[k] = own.sizes;
    }
    Sizes sizes = joined(std::span(each).first(sets.size()));
    if (!sizes.in_range || !has_room_for(sizes) || !is_near_enough(sizes.farthest)) return true;

    // What the rule may have lost to rounding, then and now, is not there to be used.
    sizes.add(sizes_);
    const double reach = longest_reach(sizes_, skin);
    const double rounding = reach * (ContactRule::kRounding - 1) + ContactRule::kLeastRounding +
                            sum_of_sizes(lattice.blur(sizes.farthest, reach)) +
                            strain * 0x1p-40 * sum_of_sizes(sizes.farthest);
    return !(drift.travel.approach() + 2 * drift.growth + strain * reach <= skin - 4 * rounding);
  }

  void search(std::span<const Set> sets, bool can_build_on_it) {
    set_count_ = sets.size();
    std::array<bool, 2> has_changed{};
    double blur = 0;
    {
      const parallel::Stage stage("bin", &stats.bin_seconds);
      for (std::size_t k = 0; k < set_count_; ++k)
        has_changed[k] = take(k, sets[k].balls) || !can_build_on_it;
      const std::array each{snapshots_[0].sizes(), snapshots_[1].sizes()};
      sizes_ = joined(std::span(each).first(set_count_));
      fit_skin();
      searched_lattice_ = lattice;

      const double reach = longest_reach(sizes_, skin) * ContactRule::kRounding + ContactRule::kLeastRounding;
      const Vec3 most_blur = 2 * lattice.blur(sizes_.farthest, reach);
      const Vec3 spill = lattice.most_steps(2 * most_blur, reach);
      // More than this would leave many pairs to the exact rule, so the few balls that need more are padded.
      blur = std::min(sum_of_sizes(most_blur), 0x1p-12 * reach);
      const lists::Padding padding{blur < sum_of_sizes(most_blur), 0.5 * blur, reach,
                                   sizes_.largest.radii[0]};
      for (std::size_t k = 0; k < set_count_; ++k)
        has_changed[k] = sites_[k].place(snapshots_[k], has_changed[k], lattice,
                                         k + 1 == set_count_ ? spill : Vec3{}, padding, team_);
    }
    const auto wanted = set_count_ == 2 ? lists::Wanted::all
                        : options.full  ? lists::Wanted::others
                                        : lists::Wanted::later;
    const lists::ListProblem problem{sites_[0], sites_[set_count_ - 1], lattice, {options, skin}, wanted,
                                     blur};
    builder_.build({problem, options.search, has_changed[0], has_changed[set_count_ - 1], rows.renew(),
                    geometry.start_anew(lattice)},
                   team_, stats);
  }

  /// Returns whether the balls have changed.
  bool take(std::size_t set, const BallView& balls) try {
    const bool has_changed = snapshots_[set].take(balls, team_);
    if (is_near_enough(snapshots_[set].sizes().farthest)) return has_changed;
    for (std::size_t row = 0; row < balls.size(); ++row) {
      if (!is_near_enough(balls.center(row)))
        throw Error("ball " + std::to_string(row) + " is more than 2^" +
                    (geometry.is_wanted() ? "28" : "42") + " periods from the origin");
    }
    return has_changed;
  } catch (const Error& error) {
    if (set_count_ == 1) throw;
    throw Error((set == 0 ? "first set, " : "second set, ") + std::string(error.what()));
  }

  void fit_skin() {
    const double reach = longest_reach(sizes_, 0);
    if (!has_room_for(sizes_) && sizes_.least_radius < HUGE_VAL) {
      throw Error("the periodic cell is too small: it is " + to_text(rounded(lattice.least_width(), 12)) +
                  " wide, and neighbors are up to " + to_text(reach) +
                  " apart; ask for shifts, offsets or distances, and a pair is listed once for each image");
    }
    skin = geometry.is_wanted() ? options.skin
                                : std::clamp(0.49 * lattice.least_width() - reach, 0.0, options.skin);
  }

  parallel::Team team_;
  std::size_t set_count_ = 0;
  std::array<lists::Snapshot, 2> snapshots_;
  std::array<lists::Sites, 2> sites_;
  /// At the latest search.
  Sizes sizes_;
  Lattice searched_lattice_;
  lists::RowBuilder builder_;
};

NeighborList::NeighborList(const NeighborListOptions& options) {
  const parallel::StandardFloatMode mode;
  impl_ = std::make_unique<Impl>(options);
}
NeighborList::NeighborList(NeighborList&&) noexcept = default;
NeighborList& NeighborList::operator=(NeighborList&&) noexcept = default;
NeighborList::~NeighborList() = default;

bool NeighborList::update(const BallView& balls) { return impl_->update({&balls, 1}); }

bool NeighborList::update_between(const BallView& first, const BallView& second) {
  return impl_->update(std::array{first, second});
}

void NeighborList::set_cell(const Cell& cell) {
  const parallel::StandardFloatMode mode;
  impl_->lattice = Lattice(cell);
}

std::size_t NeighborList::size() const { return starts().size() - 1; }

std::span<const Row> NeighborList::neighbors(std::size_t row) const {
  const lists::Rows& all = *impl_->rows;
  return {all.neighbors.data() + all.starts[row], all.neighbors.data() + all.starts[row + 1]};
}

std::span<const std::uint64_t> NeighborList::starts() const {
  static constexpr std::array<std::uint64_t, 1> kOfNoRow{};
  return impl_->is_whole ? std::span<const std::uint64_t>(impl_->rows->starts) : kOfNoRow;
}

std::span<const Row> NeighborList::rows() const { return impl_->shown(impl_->rows->neighbors); }

std::span<const Shift> NeighborList::shifts() const {
  if (!impl_->options.shifts) refuse_part("shifts");
  return impl_->shown(*impl_->geometry.shifts);
}

std::span<const Vec3> NeighborList::offsets() const {
  if (!impl_->options.offsets) refuse_part("offsets");
  return impl_->shown(*impl_->geometry.offsets);
}

std::span<const double> NeighborList::distances() const {
  if (!impl_->options.distances) refuse_part("distances");
  return impl_->shown(*impl_->geometry.distances);
}

std::shared_ptr<const void> NeighborList::hold() const {
  const lists::EntryGeometry& geometry = impl_->geometry;
  const std::tuple parts(impl_->rows.hold(), geometry.shifts.hold(), geometry.offsets.hold(),
                         geometry.distances.hold());
  return std::make_shared<decltype(parts)>(parts);
}

Vec3 NeighborList::offset(Vec3 from, Vec3 to) const {
  // This is called for every pair, and a change of mode costs more than the rest of it.
  std::optional<parallel::StandardFloatMode> mode;
  if (std::fegetround() != FE_TONEAREST) mode.emplace();
  const Lattice& lattice = impl_->lattice;
  return lattice.is_open() ? to - from : lattice.moved(to - from, -lattice.nearest_shift(to - from));
}

double NeighborList::skin() const { return impl_->skin; }
const NeighborListStats& NeighborList::stats() const { return impl_->stats; }

}  // namespace carom
