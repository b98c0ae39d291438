#pragma once

#include <vector>

#include "carom/ball_view.hpp"
#include "carom/export.h"
#include "carom/host/vec3_rows.hpp"
#include "carom/pair.hpp"
#include "carom/search_options.hpp"

namespace carom {

/// Two rows, the lower first, and when they first touch.
struct Impact {
  Row i;
  Row j;
  double time;

  friend constexpr bool operator==(const Impact&, const Impact&) = default;
};

/// The pairs of balls that touch at any time from 0 to `duration`, as each moves straight at its velocity,
/// ascending by `i` and then `j`. A pair that touches at the start has the time 0. The same for any thread
/// count and method. Throws Error for a number out of range, or for more than `max_pairs`.
CAROM_API std::vector<Impact> find_impacts(const BallView& balls, const Vec3Rows& velocities, double duration,
                                           const SearchOptions& options = {});

}  // namespace carom
