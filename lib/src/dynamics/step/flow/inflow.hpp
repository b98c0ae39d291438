#pragma once

#include <optional>
#include <string>
#include <vector>

#include "carom/state.hpp"
#include "carom/world_options.hpp"
#include "dynamics/step/snapshot.hpp"
#include "insertion/grain_supply.hpp"
#include "insertion/region_shape.hpp"

namespace carom::dynamics {

/// What kOwnSeed stands for. Fills take their turns from the ids of their first balls, and pours from the
/// other end of the range.
std::uint64_t own_seed(std::uint64_t turn);
inline std::uint64_t turn_of_pour(std::uint64_t number) { return ~number; }

/// Whether more balls are due in one batch than a world holds.
bool is_past_batch_limit(const Pour& pour, const WorldOptions& options);

/// A supply of balls, and the region where they appear.
class Inlet {
 public:
  /// Throws Error as "<name>: ...", also if the world could not move such balls. Grains without a seed get
  /// one from `turn`, which no other fill or pour of the world may have.
  Inlet(const Region& region, const Grains& grains, std::uint64_t turn, const Setup& setup,
        const std::string& name);

  /// What is in reach of this box could touch a ball that is placed in the slab.
  Box reach_of(const insertion::RegionShape& slab) const;
  static bool is_in_reach(const Box& reach, const Sphere& ball, const PeriodicCell& cell);

  /// Returns those of `waiting` that find room now in a slab of the region, and leaves the others. `standing`
  /// has the balls of all processes that are in reach. Each `turn` offers other places.
  std::vector<insertion::Grain> place(std::vector<insertion::Grain>& waiting,
                                      const insertion::RegionShape& slab, std::uint64_t turn,
                                      std::vector<Sphere> standing, const Snapshot& world) const;

  insertion::RegionShape region;
  insertion::GrainSupply supply;
};

/// A pour at work.
class PourSource {
 public:
  /// Throws Error as "pour <number>: ...".
  PourSource(const Pour& pour, std::size_t number, const Setup& setup);

  /// Whether a batch comes before the world's next step.
  bool is_due(const WorldState& state) const;
  /// Its balls with their ids, which are counted in `progress`.
  Balls next_batch(PourState& progress, const Snapshot& world) const;

  /// How much it has delivered of how much, if it has fallen behind, or has stopped short.
  std::optional<std::string> shortfall(const PourState& progress, const WorldState& state) const;
  /// Whether no batch is still to come.
  bool is_over(const WorldState& state) const;
  /// The same, or whether it has poured all that it ever will.
  bool is_done(const PourState& progress, const WorldState& state) const;

  const Inlet& inlet() const { return inlet_; }

 private:
  /// All that is due by some time. A limit that does not apply is infinite.
  struct Due {
    double balls, mass;

    /// Whether a ball of `its_mass` is due after those of `so_far`.
    bool exceeds(const Tally& so_far, double its_mass) const {
      return static_cast<double>(so_far.balls) + 0.5 <= balls && so_far.mass + 0.5 * its_mass <= mass;
    }
  };

  std::uint64_t first_step(const Clock& clock) const;
  Due due_by(double time) const;
  void draw(const Due& due, PourState& progress, std::vector<insertion::Grain>& waiting) const;
  std::vector<insertion::Grain> place_in_order(std::vector<insertion::Grain>& waiting,
                                               const Snapshot& world) const;

  Pour pour_;
  std::string name_;
  Inlet inlet_;
  std::uint64_t steps_between_;
};

}  // namespace carom::dynamics
