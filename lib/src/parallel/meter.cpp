#include "parallel/meter.hpp"

#include <algorithm>

namespace carom::parallel {

Meter::~Meter() {
  const double seconds = stopwatch_.seconds();
  const double serial = seconds - loops_.seconds;
  const double earlier =
      stats_.threads > 0 ? (stats_.busy_seconds + stats_.idle_seconds) / stats_.threads : 0;
  stats_.threads = std::max(stats_.threads, static_cast<int>(loops_.most_threads));
  stats_.serial_seconds += serial;
  stats_.busy_seconds += serial + loops_.busy_seconds;
  stats_.idle_seconds = std::max(stats_.threads * (earlier + seconds) - stats_.busy_seconds, 0.0);
  // Inside a task, the outer meter counts the thread as busy anyway.
  const Context& outer = change_.outer();
  if (outer.meter != nullptr && outer.crew == nullptr) outer.meter->add(loops_);
}

void Meter::add(const Loops& loops) {
  loops_.seconds += loops.seconds;
  loops_.busy_seconds += loops.busy_seconds;
  loops_.most_threads = std::max(loops_.most_threads, loops.most_threads);
}

}  // namespace carom::parallel
