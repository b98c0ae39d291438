#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "carom/region.hpp"
#include "carom/wall.hpp"

namespace carom {

/// What a probe can measure, and what can end a stage. Those up to `deepest_overlap` are the members of
/// Measures.
enum class Observable : unsigned char {
  balls,
  kinetic_energy,
  rotational_energy,
  gravitational_energy,
  elastic_energy,
  momentum,
  coordination_number,
  volume,
  packing_fraction,
  stress,
  deepest_overlap,
  pressure,  ///< The mean of the normal stresses.
  mass,
  center_of_mass,
  fabric,        ///< The mean of n n over the normals of the contacts between balls.
  flow,          ///< The balls and the mass that have crossed the plane along its normal, net, so far.
  mixing_index,  ///< Lacey's: 0 where the types lie apart, and 1 where they are mixed at random.
  heap_angle,    ///< The slope of the surface against gravity, in degrees.
  // The rest are only for the end of a stage.
  rest,  ///< Needs no bound.
  bonds,
  wall_force,   ///< Its size.
  wall_travel,  ///< Of the pivot, from where it was when the stage began.
};

/// Measures the balls of some types in some region. It never changes their motion.
struct Probe {
  /// Begins the names of its values: letters, digits and underscores. By default "probe0" and so on.
  std::string name{};
  /// By default the flow, if it has a plane, and otherwise the members of Measures.
  std::vector<Observable> measure{};
  /// By default everywhere, and all types.
  std::optional<Region> region{};
  std::vector<std::uint32_t> types{};
  /// For `flow`. With a region, only crossings inside that count.
  std::optional<Plane> plane{};
  /// The width of the samples of `mixing_index`, and of the columns of `heap_angle`. By default it follows
  /// the size of the grains.
  std::optional<double> bin_size{};
};

struct ProbeValue {
  /// The probe's, and what is measured, as in "bottom_stress_zz".
  std::string name{};
  /// None where it has no meaning, such as the angle of a heap that is not there yet.
  std::optional<double> value{};

  friend bool operator==(const ProbeValue&, const ProbeValue&) = default;
};

}  // namespace carom
