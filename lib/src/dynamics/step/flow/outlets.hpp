#pragma once

#include <optional>
#include <span>
#include <vector>

#include "carom/world_options.hpp"
#include "dynamics/neighbors/patch.hpp"
#include "dynamics/state/decomposition.hpp"
#include "insertion/region_shape.hpp"
#include "walls/bounds_tree.hpp"

namespace carom::dynamics {

/// A ball whose way its velocity does not tell, and where that began. For a clump, where its center began.
struct Detour {
  Slot slot;
  Vec3 start;
};

/// Takes the balls that have entered an outlet. Their slots stay, vacant, until the next rebuild.
class Outlets {
 public:
  explicit Outlets(const PeriodicCell& cell) : cell_(cell), tree_(cell) {}

  /// Throws Error for the first outlet that is not valid.
  static std::vector<insertion::RegionShape> regions_of(std::span<const Outlet> outlets);
  /// Their list must be made anew after this.
  void replace(std::span<const insertion::RegionShape> regions, const parallel::Team& team);

  bool empty() const { return regions_.empty(); }

  /// Lists the balls that could enter an outlet by moving less than twice `skin`. Those of the patches before
  /// `first` are listed already.
  void find_near(std::span<const Patch> patches, std::size_t first, const BallStore& balls, double skin,
                 const parallel::Team& team);
  /// False only if no outlet is that close to a point.
  bool may_be_within(Vec3 point, double distance) const;

  /// Call before a drift, if centers are shifted ahead of it.
  void watch(const BallStore& balls);

  /// What the balls have just done.
  struct Drift {
    double dt;
    /// Whether their velocities have had the closing kick of gravity and the external forces since.
    bool is_closed;
    Vec3 gravity;
    /// The most that one has moved since it was listed.
    double travel;
    /// Those that a wall has held back, ascending.
    std::span<const Detour> held;
  };

  /// Vacates the slots of those whose centers have passed through one. Of several, the first in the options
  /// takes the ball.
  void take(const Drift& drift, BallStore& balls, const parallel::Team& team);

  bool has_uncounted() const { return !uncounted_.empty(); }
  /// Adds those that any process has taken, in an order that does not depend on how often this is called.
  void count(std::span<Tally> tallies, Decomposition& ranks);
  void forget_departures() { uncounted_.clear(); }

 private:
  struct OutletRegion {
    insertion::RegionShape region;
    /// As a wall's.
    Vec3 cell_shift;
  };
  struct Departure {
    std::uint64_t drift;
    Id id;
    std::size_t outlet;
    double mass;
    Slot slot;
  };

  std::optional<std::size_t> outlet_of(Slot slot, const Drift& drift, const BallStore& balls) const;
  bool is_near(const OutletRegion& outlet, Vec3 center, double reach) const;
  bool passes_through(const OutletRegion& outlet, Vec3 end, Vec3 move) const;

  const PeriodicCell& cell_;
  double skin_ = 0;
  std::vector<OutletRegion> regions_;
  walls::BoundsTree tree_;
  std::vector<Slot> near_;
  /// Those, as watch() found them.
  std::vector<Detour> watched_;
  std::uint64_t drifts_ = 0;
  std::vector<Departure> uncounted_;
};

}  // namespace carom::dynamics
