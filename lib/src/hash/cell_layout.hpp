#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

namespace carom::hash {

/// How a grid divides its box. Across, it has columns at least one reach wide; along them, thin cells. The
/// cells of a column are consecutive, so all that a member may touch in one column is a single run. Columns
/// are as wide as lets a run fit one vector: the wider they are, the fewer members look into a second one.
struct CellLayout {
  struct Axis {
    std::size_t field = 0;  ///< Which of x, y and z.
    float low = 0;
    float per_width = 0;
    std::uint32_t cells = 1;

    /// Never decreases as `x` grows.
    std::uint32_t cell(float x) const {
      return static_cast<std::uint32_t>(
          std::clamp((x - low) * per_width, 0.F, static_cast<float>(cells - 1)));
    }
  };

  /// Along the columns, then the two across.
  std::array<Axis, 3> axes;

  std::uint32_t columns() const { return axes[1].cells * axes[2].cells; }
  std::uint32_t cells() const { return axes[0].cells * columns(); }
};

struct GridExtent {
  std::array<float, 3> low;
  std::array<float, 3> length;
  /// Two members farther apart than this on an axis do not touch.
  std::array<float, 3> reach;
  std::size_t members;
};

/// A layout with about `per_reach` members in one reach of a column, if they fill their box evenly.
CellLayout lay_out_cells(const GridExtent& extent, float per_reach);

}  // namespace carom::hash
