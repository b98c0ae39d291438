#pragma once

#include "carom/balls.hpp"
#include "carom/world_options.hpp"

namespace carom::benchmarks {

struct Flow {
  WorldOptions options;
  Balls balls;
};

/// A dense bed of Hooke grains running down a rough slope of 26 degrees: `across` by `along` copies of one
/// periodic cell of 32,000.
Flow granular_flow(int along, int across);

}  // namespace carom::benchmarks
