#pragma once

#include <vector>

#include "view/canvas.hpp"
#include "view/shot.hpp"

namespace carom::command {

/// The colors of a picture's balls, and their legend. The page's colors.js chooses the same.
class BallColors {
 public:
  BallColors(const Shot& shot, Coloring coloring);

  Vec3 of(std::size_t row) const;
  void paint_legend(Canvas& canvas, int left) const;

 private:
  const Shot& shot_;
  Coloring coloring_;
  double low_ = 0, high_ = 0;
  /// Ascending.
  std::vector<std::uint32_t> types_;
};

}  // namespace carom::command
