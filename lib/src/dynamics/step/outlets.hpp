#pragma once

#include <span>
#include <vector>

#include "carom/world_options.hpp"
#include "dynamics/neighbors/decomposition.hpp"
#include "insertion/region_shape.hpp"

namespace carom::dynamics {

/// Takes the balls that have entered an outlet. Their slots stay, vacant, until the next rebuild.
class Outlets {
 public:
  /// Throws Error for the first outlet that is not valid.
  Outlets(const WorldOptions& options, const PeriodicCell& cell);

  bool empty() const { return regions_.empty(); }

  /// Lists the balls that could enter an outlet by moving less than `skin`.
  void find_near(std::span<const Patch> patches, const BallStore& balls, double skin,
                 const parallel::Team& team);

  /// Vacates the slots of those that are inside one, and returns how many. Of outlets that overlap, the first
  /// counts the ball.
  std::size_t take(BallStore& balls, Decomposition& ranks, const parallel::Team& team);

  /// One for each outlet.
  std::vector<Tally> tallies;

 private:
  struct OutletRegion {
    insertion::RegionShape region;
    /// As a wall's.
    Vec3 cell_shift;
  };
  struct Departure {
    Id id;
    std::size_t outlet;
    double mass;
  };

  const PeriodicCell& cell_;
  std::vector<OutletRegion> regions_;
  std::vector<Slot> near_;
};

}  // namespace carom::dynamics
