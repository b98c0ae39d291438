#include "dynamics/state/contact_archive.hpp"

#include <algorithm>

namespace carom::dynamics {

void ContactArchive::clear(BallStore& balls) {
  for (ArchivedRows* rows : {&pairs, &walls}) {
    (balls.*rows->runs).clear();
    rows->others.clear();
    rows->numbers.clear();
  }
}

void ContactArchive::release(BallStore& balls) {
  for (ArchivedRows* rows : {&pairs, &walls}) {
    (balls.*rows->runs).release();
    *rows = {rows->runs, rows->width};
  }
}

void ContactArchive::forget_partners(std::span<const Id> gone, BallStore& balls) {
  for (RowRun& run : balls.archived_pairs) {
    std::uint32_t end = run.first;
    for (std::uint32_t k = run.first; k < run.first + run.count; ++k) {
      if (std::ranges::binary_search(gone, pairs.others[k])) continue;
      if (end != k) std::ranges::copy(pairs.row(k), pairs.row(end).begin());
      pairs.others[end++] = pairs.others[k];
    }
    run.count = end - run.first;
  }
}

}  // namespace carom::dynamics
