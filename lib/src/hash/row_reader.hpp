#pragma once

#include <array>
#include <atomic>
#include <span>

#include "carom/column.hpp"
#include "hash/source.hpp"
#include "parallel/buffer.hpp"
#include "parallel/team.hpp"

namespace carom::hash {

template <Shape S>
using Columns = std::array<Column, kFields<S>>;

template <Shape S>
using PackedRows = parallel::Buffer<std::array<double, kFields<S>>>;

/// Reads the caller's numbers into blocks, exactly as they are. Safe from many threads.
///
/// A scattered read misses the cache once in each column. Most searches make few, but a jammed packing or
/// many small clumps make several for each row. The reader then packs the rows, so that a read misses only
/// once.
template <Shape S>
class RowReader {
 public:
  template <class View>
  RowReader(const Problem<View>& problem, PackedRows<S>& packed, const parallel::Team& team)
      : sets_{columns_of(problem.first), columns_of(problem.second)},
        second_start_(problem.within_first ? 0 : problem.first.size()),
        row_count_(second_start_ + problem.second.size()),
        packed_(packed),
        team_(team.nested()) {}

  /// Fills `block` from members [begin, end). The rest of its last vector is zero.
  void read(const Members& members, std::size_t begin, std::size_t end, Block<S>& block) const;

  /// Writes out those of `candidates` for which `touch(i_block, j_block, k)` holds, and returns how many.
  template <class Touch>
  std::size_t accept_if(const Candidates& candidates, Pair* accepted, const Touch& touch) const {
    std::size_t count = 0;
    for (std::size_t begin = 0; begin < candidates.i.size(); begin += kBlockSize) {
      const std::size_t end = std::min(candidates.i.size(), begin + kBlockSize);
      Block<S> i;
      Block<S> j;
      read(candidates.i, begin, end, i);
      read(candidates.j, begin, end, j);
      for (std::size_t k = 0; k < i.size; ++k) {
        accepted[count] = {i.members[k].row, j.members[k].row};
        count += touch(i, j, k) ? 1 : 0;
      }
    }
    return count;
  }

 private:
  static Columns<Shape::ball> columns_of(const BallView& balls) {
    return {balls.x(), balls.y(), balls.z(), balls.radius()};
  }
  static Columns<Shape::box> columns_of(const BoxView& boxes) {
    return {boxes.min(0), boxes.min(1), boxes.min(2), boxes.max(0), boxes.max(1), boxes.max(2)};
  }

  const Columns<S>& set_of(Member member) const { return sets_[(member.flags & kSecondSet) != 0 ? 1 : 0]; }
  void gather_from_columns(Block<S>& block) const;
  void gather_from_packed(Block<S>& block) const;
  void pack() const;

  std::array<Columns<S>, 2> sets_;
  std::size_t second_start_;
  std::size_t row_count_;
  PackedRows<S>& packed_;
  parallel::Team team_;
  mutable std::atomic<bool> is_packed_ = false;
  alignas(64) mutable std::atomic<std::size_t> scattered_reads_ = 0;
};

}  // namespace carom::hash
