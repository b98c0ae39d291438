#pragma once

#include <utility>
#include <vector>

#include "carom/box.hpp"
#include "io/stream/input_file.hpp"
#include "io/table/quantity.hpp"

namespace carom::io {

/// Makes boxes of the numbers in a table's rows, and checks them.
class BoxCollector {
 public:
  explicit BoxCollector(const InputFile& file) : file_(file) {}

  /// One of kCornerQuantities, for the current row.
  void set(Quantity corner, double value);
  /// Throws Error, naming the line and the box, if the row is no valid box.
  void end_row();

  std::vector<Box> finish() && { return std::move(boxes_); }

 private:
  const InputFile& file_;
  /// Rectangles keep this extent along z. With none they could never overlap strictly.
  Box row_{.min = {0, 0, 0}, .max = {0, 0, 1}};
  std::vector<Box> boxes_;
};

}  // namespace carom::io
