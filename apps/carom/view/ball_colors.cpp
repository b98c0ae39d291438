#include "view/ball_colors.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "io/formats/ball_columns.hpp"

namespace carom::command {
namespace {

Vec3 color_at(double share) {
  const double place = std::clamp(share, 0.0, 1.0) * (kPalette.size() - 1);
  const std::size_t below = std::min(static_cast<std::size_t>(place), kPalette.size() - 2);
  return kPalette[below] + (place - static_cast<double>(below)) * (kPalette[below + 1] - kPalette[below]);
}

/// Clumps are numbered in strides, which must not show.
Vec3 color_of_clump(std::uint64_t clump) {
  if (clump == 0) return kNoClumpColor;
  return kSwatches[std::uint64_t{static_cast<std::uint32_t>(clump * 2654435761U)} * kSwatches.size() >> 32];
}

}  // namespace

BallColors::BallColors(const Shot& shot, Coloring coloring) : shot_(shot), coloring_(coloring) {
  if (coloring == Coloring::type) {
    std::set<std::uint32_t> types;
    for (std::size_t row = 0; row < shot.balls.size(); ++row) types.insert(io::type_of(shot.balls, row));
    types_.assign(types.begin(), types.end());
  } else if (shot.balls.size() > 0) {
    const auto [low, high] = std::ranges::minmax(shot.values(coloring));
    std::tie(low_, high_) = std::pair(low, high);
  }
}

Vec3 BallColors::of(std::size_t row) const {
  if (coloring_ == Coloring::clump)
    return color_of_clump(shot_.balls.clump.empty() ? 0 : shot_.balls.clump[row]);
  if (coloring_ == Coloring::type)
    return kSwatches[(std::ranges::lower_bound(types_, io::type_of(shot_.balls, row)) - types_.begin()) %
                     kSwatches.size()];
  return color_at(high_ > low_ ? (shot_.values(coloring_)[row] - low_) / (high_ - low_) : 0.5);
}

void BallColors::paint_legend(Canvas& canvas, int left) const {
  constexpr int kTop = 600;
  constexpr int kLength = 600;
  constexpr int kWidth = 44;
  canvas.label(kColoringNames[static_cast<std::size_t>(coloring_)], left, kTop - 60);
  if (coloring_ == Coloring::type || coloring_ == Coloring::clump) {
    const bool is_type = coloring_ == Coloring::type;
    for (std::size_t k = 0; k < (is_type ? std::min(types_.size(), kSwatches.size()) : 4); ++k) {
      const int top = kTop + static_cast<int>(k) * 60;
      canvas.fill(left, top, left + kWidth, top + kWidth, !is_type && k == 3 ? kNoClumpColor : kSwatches[k]);
      const std::string more = types_.size() > k + kSwatches.size() ? ", ..." : "";
      canvas.label(
          is_type ? std::to_string(types_[k]) + more : std::array{"one", "another", "...", "none"}[k],
          left + 60, top + kWidth / 2);
    }
    return;
  }
  for (int y = 0; y < kLength; ++y)
    canvas.fill(left, kTop + y, left + kWidth, kTop + y + 1,
                color_at(high_ > low_ ? 1 - static_cast<double>(y) / kLength : 0.5));
  canvas.label(fmt::format("{:.3g}", high_), left + 60, kTop + 14);
  canvas.label(fmt::format("{:.3g}", low_), left + 60, kTop + kLength - 14);
}

}  // namespace carom::command
