#pragma once

#include <span>
#include <vector>

#include "carom/world_options.hpp"
#include "dynamics/neighbors/patch.hpp"
#include "dynamics/state/decomposition.hpp"
#include "insertion/region_shape.hpp"

namespace carom::dynamics {

/// Takes the balls that have entered an outlet. Their slots stay, vacant, until the next rebuild.
class Outlets {
 public:
  /// Throws Error for the first outlet that is not valid.
  Outlets(const WorldOptions& options, const PeriodicCell& cell);

  bool empty() const { return regions_.empty(); }

  /// Lists the balls that could enter an outlet by moving less than `skin`. Those of the patches before
  /// `first` are listed already.
  void find_near(std::span<const Patch> patches, std::size_t first, const BallStore& balls, double skin,
                 const parallel::Team& team);

  /// Vacates the slots of those that are inside one, and counts them in its tally. Of outlets that overlap,
  /// the first counts the ball.
  void take(BallStore& balls, std::span<Tally> tallies, Decomposition& ranks, const parallel::Team& team);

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
    Slot slot;
  };

  const PeriodicCell& cell_;
  std::vector<OutletRegion> regions_;
  std::vector<Slot> near_;
};

}  // namespace carom::dynamics
