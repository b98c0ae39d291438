#pragma once

#include "dynamics/neighbors/patch.hpp"

namespace carom::dynamics {

/// Lists the candidates that overlap under the strict contact rule. Most do not, so laws work on this much
/// shorter list.
void find_live_contacts(Patch& patch, const BallStore& balls, const PeriodicCell& cell);

}  // namespace carom::dynamics
