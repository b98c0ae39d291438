#pragma once

#include <algorithm>
#include <initializer_list>

#include "carom/world.hpp"

namespace carom::command {

/// What some batches of steps have taken. A look at the world between them may search, and does not count.
struct StepCost {
  double seconds = 0;
  WorldStats stats;

  void add(const WorldStats& before, const WorldStats& after, double batch_seconds) {
    seconds += batch_seconds;
    for (const auto member : std::initializer_list<double WorldStats::*>{
             &WorldStats::integrate_seconds, &WorldStats::search_seconds, &WorldStats::contact_seconds,
             &WorldStats::other_seconds, &WorldStats::busy_seconds, &WorldStats::serial_seconds})
      stats.*member += after.*member - before.*member;
    for (const auto member : {&WorldStats::rebuilds, &WorldStats::divided_steps, &WorldStats::step_parts})
      stats.*member = after.*member;
    stats.threads = after.threads;
    stats.idle_seconds = std::max(stats.threads * seconds - stats.busy_seconds, 0.0);
  }
};

}  // namespace carom::command
