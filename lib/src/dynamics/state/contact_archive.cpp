#include "dynamics/state/contact_archive.hpp"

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

}  // namespace carom::dynamics
