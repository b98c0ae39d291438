#pragma once

#include <functional>
#include <vector>

namespace carom::parallel {

struct ProjectedSpeedup {
  int cores;
  double speedup;
};

/// Projects how much faster `work` would be on 4, 8 and so on up to 128 cores, from a machine that lacks
/// them.
///
/// Runs `work` three times. Whatever it asks of carom is divided as for 128 threads and done on this one,
/// and every task and serial section is timed and then scheduled. This is a projection: it shows serial work
/// and oversized tasks, and ignores memory bandwidth. Objects with `threads = 1` stay serial.
std::vector<ProjectedSpeedup> project_speedup(const std::function<void()>& work);

}  // namespace carom::parallel
