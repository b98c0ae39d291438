#include "parallel/projection.hpp"

#include <algorithm>

#include "parallel/timeline.hpp"

namespace carom::parallel {

std::vector<ProjectedSpeedup> project_speedup(const std::function<void()>& work) {
  constexpr int kRuns = 3;
  std::vector<ProjectedSpeedup> best;
  for (std::size_t k = 1; k < Duration::kCores.size(); ++k)
    best.push_back({static_cast<int>(Duration::kCores[k]), 0});
  // One interrupted task would hold up its whole loop, so the best run counts.
  for (int run = 0; run < kRuns; ++run) {
    Timeline timeline;
    work();
    const Duration duration = timeline.duration();
    for (std::size_t k = 0; k < best.size(); ++k) {
      best[k].speedup = std::max(best[k].speedup, duration.seconds[0] / duration.seconds[k + 1]);
    }
  }
  return best;
}

}  // namespace carom::parallel
