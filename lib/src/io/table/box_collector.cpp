#include "io/table/box_collector.hpp"

#include "carom/error.hpp"
#include "geometry/limits.hpp"

namespace carom::io {

void BoxCollector::set(Quantity corner, double value) {
  const std::size_t place = static_cast<std::size_t>(corner) - static_cast<std::size_t>(Quantity::xmin);
  (place < 3 ? row_.min : row_.max)[place % 3] = value;
}

void BoxCollector::end_row() {
  try {
    check_box(boxes_.size(), row_);
  } catch (const Error& error) {
    file_.fail_here(error.what());
  }
  boxes_.push_back(row_);
}

}  // namespace carom::io
