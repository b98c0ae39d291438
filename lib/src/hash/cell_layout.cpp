#include "hash/cell_layout.hpp"

#include <cmath>
#include <functional>

namespace carom::hash {
namespace {

/// Thinner cells trim a run more closely, but there are more of them to count through.
constexpr float kCellsPerReach = 4;
/// Beyond this, clearing and summing the cells costs more than the tests that they save.
constexpr float kMostCellsPerMember = 4;
/// Cell numbers pass through floats.
constexpr float kMostCells = 0x1p23F;

}  // namespace

CellLayout lay_out_cells(const GridExtent& extent, float per_reach) {
  const auto reaches = [&](std::size_t field) {
    return std::max(1.F, extent.length[field] / extent.reach[field]);
  };
  std::array<std::size_t, 3> fields{0, 1, 2};
  std::ranges::sort(fields, std::greater(), reaches);
  const std::array<float, 3> span{reaches(fields[0]), reaches(fields[1]), reaches(fields[2])};

  const auto members = static_cast<float>(extent.members);
  const float budget = std::min(kMostCellsPerMember * members, kMostCells);
  const float columns = std::max(1.F, std::min(members / per_reach, budget) / span[0]);
  const auto fit = [](float wanted, float most) {
    return std::floor(std::max(1.F, std::min(wanted + 0.5F, most)));
  };
  std::array<float, 3> cells{};
  cells[2] = fit(std::sqrt(columns * span[2] / span[1]), span[2]);
  cells[1] = fit(columns / cells[2], span[1]);
  cells[0] = fit(kCellsPerReach * span[0], budget / (cells[1] * cells[2]));

  CellLayout layout;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::size_t field = fields[axis];
    layout.axes[axis] = {.field = field,
                         .low = extent.low[field],
                         .per_width = cells[axis] / std::max(extent.length[field], extent.reach[field]),
                         .cells = static_cast<std::uint32_t>(cells[axis])};
  }
  return layout;
}

}  // namespace carom::hash
