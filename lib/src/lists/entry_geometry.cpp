#include "lists/entry_geometry.hpp"

#include <algorithm>
#include <atomic>

#include "parallel/arrays.hpp"

namespace carom::lists {
namespace {

/// `visit(row, begin, end)` for stretches of entries. They are shared out by entries, since one row may hold
/// most.
template <class Visit>
void for_each_stretch(const Rows& rows, const parallel::Team& team, const Visit& visit) {
  team.for_each_block(
      rows.neighbors.size(), 2 * parallel::kRowsToCopy, [&](std::size_t begin, std::size_t end, std::size_t) {
        auto row =
            static_cast<std::size_t>(std::ranges::upper_bound(rows.starts, begin) - rows.starts.begin() - 1);
        for (; begin < end; begin = rows.starts[++row])
          visit(row, begin, std::min<std::size_t>(end, rows.starts[row + 1]));
      });
}

}  // namespace

parallel::Buffer<Shift>* EntryGeometry::start_anew(const Lattice& lattice) {
  for (PerSet& set : sets_) set.unwrapping.clear();
  return wants_shifts_ || (is_wanted() && !lattice.is_open()) ? &shifts.renew() : nullptr;
}

void EntryGeometry::follow_wraps(const Rows& rows, std::span<const Set> sets, const Lattice& then,
                                 const Lattice& now, const parallel::Team& team) {
  if (!is_wanted() || now.is_open()) return;
  std::atomic<bool> is_any_wrapped = false;
  for (std::size_t k = 0; k < sets.size(); ++k) {
    const BallView& balls = sets[k].balls;
    PerSet& kept = sets_[k];
    if (kept.unwrapping.empty()) parallel::assign(kept.unwrapping, balls.size(), {}, team);
    kept.change.reset(balls.size());
    team.for_each_block(
        balls.size(), parallel::kRowsToCopy, [&](std::size_t begin, std::size_t end, std::size_t) {
          bool is_wrapped = false;
          for (std::size_t row = begin; row < end; ++row) {
            const Shift shift = to_shift(sets[k].snapshot.unwrapping(row, balls.center(row), then, now));
            kept.change[row] = shift - std::exchange(kept.unwrapping[row], shift);
            is_wrapped |= kept.change[row] != Shift{};
          }
          if (is_wrapped) is_any_wrapped = true;
        });
  }
  if (!is_any_wrapped) return;

  // In place, unless the host holds the old ones. It may let go of them meanwhile.
  const std::shared_ptr<const void> held = shifts.is_held() ? shifts.hold() : nullptr;
  const Shift* const old = shifts->data();
  parallel::Buffer<Shift>& renewed = shifts.renew();
  renewed.reset(rows.neighbors.size());
  const Shift* const changes = sets_[sets.size() - 1].change.data();
  for_each_stretch(rows, team, [&](std::size_t row, std::size_t begin, std::size_t end) {
    const Shift own = sets_[0].change[row];
    for (std::size_t k = begin; k < end; ++k) renewed[k] = old[k] + (changes[rows.neighbors[k]] - own);
  });
}

void EntryGeometry::measure(const Rows& rows, std::span<const Set> sets, const Lattice& lattice,
                            const parallel::Team& team) {
  if (!wants_offsets_ && !wants_distances_) return;
  for (std::size_t k = 0; k < sets.size(); ++k) {
    sets_[k].centers.reset(sets[k].balls.size());
    parallel::for_each_row(sets[k].balls.size(), team,
                           [&](std::size_t row) { sets_[k].centers[row] = sets[k].balls.center(row); });
  }
  const auto room_in = [&](auto& part, bool is_wanted) {
    auto& buffer = part.renew();
    buffer.reset(is_wanted ? rows.neighbors.size() : 0);
    return is_wanted ? buffer.data() : nullptr;
  };
  Vec3* const all_offsets = room_in(offsets, wants_offsets_);
  double* const all_distances = room_in(distances, wants_distances_);
  const Shift* const all_shifts = lattice.is_open() ? nullptr : shifts->data();
  const Vec3* const others = sets_[sets.size() - 1].centers.data();
  for_each_stretch(rows, team, [&](std::size_t row, std::size_t begin, std::size_t end) {
    const Vec3 own = sets_[0].centers[row];
    for (std::size_t k = begin; k < end; ++k) {
      Vec3 offset = others[rows.neighbors[k]] - own;
      if (all_shifts != nullptr) offset = lattice.moved(offset, to_vector(all_shifts[k]));
      if (all_offsets != nullptr) all_offsets[k] = offset;
      if (all_distances != nullptr) all_distances[k] = length(offset);
    }
  });
}

}  // namespace carom::lists
