#pragma once

#include <vector>

#include "dynamics/step/flow/inflow.hpp"
#include "dynamics/step/meters/flow_meter.hpp"
#include "dynamics/step/setup.hpp"

namespace carom::dynamics {

/// All that a world makes of its options. Making it is the one check of them, and changes nothing.
struct Equipment {
  /// Throws Error for an option out of range. A wall that has the shape of the one in its place among
  /// `earlier` shares that one's parts, of `earlier_walls`.
  explicit Equipment(const WorldOptions& options, std::span<const Wall> earlier = {},
                     std::span<const walls::MovingWall> earlier_walls = {});

  /// Throws Error if the walls of this time leave a servo's area unclear, or do not suit the cell.
  void set_time(double time);

  Setup setup;
  std::vector<walls::MovingWall> walls;
  std::vector<insertion::RegionShape> outlets;
  std::vector<PourSource> sources;
  std::vector<FlowMeter> meters;
};

}  // namespace carom::dynamics
