#include "dynamics/step/host_rows.hpp"

#include <algorithm>
#include <string>

#include "carom/error.hpp"
#include "geometry/limits.hpp"
#include "parallel/arrays.hpp"
#include "parallel/key_sort.hpp"
#include "parallel/merge_blocks.hpp"

namespace carom::dynamics {
namespace {

/// Rows that ascend in either way cannot repeat. Hosts go by id, or in the order of a view.
struct RowOrder {
  bool ids_ascend = true;
  bool slots_ascend = true;

  void add(const RowOrder& other) {
    ids_ascend &= other.ids_ascend;
    slots_ascend &= other.slots_ascend;
  }
};

}  // namespace

HostRows::HostRows(std::span<const Id> ids, const BallStore& balls, SlotIndex& index,
                   const parallel::Team& team)
    : team_(team) {
  if (ids.size() > kMostRows) throw Error("one call takes at most 2^32 - 1 ids");
  index.update(balls, team);
  slots_.reset(ids.size());
  const RowOrder order =
      parallel::merge_blocks(ids.size(), 4 * kBallGrain, team, [&](std::size_t begin, std::size_t end) {
        std::size_t place = begin;
        const auto slot_of = [&](std::size_t row, std::size_t guess) {
          if (guess < balls.size() && balls.id[guess] == ids[row] && !balls.is_vacant(guess))
            return static_cast<Slot>(guess);
          const std::optional<Slot> slot = index.find(ids[row], balls, place);
          if (!slot) throw Error("no ball has id " + std::to_string(ids[row]));
          return *slot;
        };
        RowOrder block;
        Slot previous = begin > 0 ? slot_of(begin - 1, begin - 1) : 0;
        for (std::size_t row = begin; row < end; ++row) {
          const Slot slot = slots_[row] = slot_of(row, block.slots_ascend ? previous + 1 : 0);
          if (row > 0) block.add({ids[row - 1] < ids[row], previous < slot});
          previous = slot;
        }
        return block;
      });
  if (!order.ids_ascend && !order.slots_ascend) find_last_rows();
}

void HostRows::find_last_rows() {
  parallel::KeySort sorter;
  const auto rows = sorter.order(slots_.size(), [&](std::size_t row) { return slots_[row]; }, team_);
  last_rows_ = parallel::select(
      rows.size(), team_,
      [&](std::size_t k) { return k + 1 == rows.size() || slots_[rows[k]] != slots_[rows[k + 1]]; },
      [&](std::size_t k) { return rows[k]; });
}

}  // namespace carom::dynamics
