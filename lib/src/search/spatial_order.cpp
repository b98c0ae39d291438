#include <algorithm>

#include "carom/neighbor_list.hpp"
#include "geometry/limits.hpp"
#include "geometry/morton.hpp"
#include "numeric/mix.hpp"
#include "parallel/float_mode.hpp"
#include "parallel/key_sort.hpp"

namespace carom {
namespace {

/// A hundredth of the range that the middle half of a sample spans, on the widest axis: strays do not count,
/// and points need no radius.
double cell_width_for(const BallView& balls, const PeriodicCell& cell) {
  constexpr std::size_t kSamples = 256;
  double widest = 0;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    std::array<double, kSamples> sample{};
    for (std::size_t k = 0; k < kSamples; ++k)
      sample[k] = cell.inside_cell(balls.center(mix(k) % balls.size()))[axis];
    std::ranges::sort(sample);
    widest = std::max(widest, sample[3 * kSamples / 4] - sample[kSamples / 4]);
  }
  // Far-flung clumps are wide apart, and must still be told apart inside.
  const double radius = balls.radius()[mix(kSamples) % balls.size()];
  return radius > 0 ? std::min(widest / 100, 4 * radius) : widest / 100;
}

}  // namespace

std::vector<Row> spatial_order(const BallView& balls, const SearchOptions& options) {
  const parallel::StandardFloatMode mode;
  check_threads(options.threads);
  const PeriodicCell cell(options.domain);
  check_balls(balls);
  if (balls.size() == 0) return {};
  const MortonCurve curve(cell_width_for(balls, cell), cell);
  parallel::KeySort sorter;
  const auto place_on_curve = [&](std::size_t row) { return curve.key(balls.center(row)); };
  const std::span<const Row> order =
      sorter.order(balls.size(), place_on_curve, parallel::Team(options.threads));
  return {order.begin(), order.end()};
}

}  // namespace carom
