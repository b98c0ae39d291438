#pragma once

#include <array>
#include <cstdint>

#include "carom/vec3.hpp"

namespace carom {

/// Sums over balls. Each is rounded once, so none depends on threads or on the order in memory. In a cell
/// that deforms, velocities count from its flow.
struct Measures {
  std::uint64_t balls = 0;
  double kinetic_energy = 0;  ///< Of translation only.
  double rotational_energy = 0;
  double gravitational_energy = 0;  ///< Zero at the origin, and net of buoyancy.
  double elastic_energy = 0;        ///< In contacts and bonds. Cohesion lowers it.
  Vec3 momentum{};
  /// The mean number of balls that a free ball or clump touches.
  double coordination_number = 0;
  /// The volume that the next two are shares of. All three are 0 where the balls fill no clear volume.
  double volume = 0;
  /// Overlaps count twice, but for those within a clump.
  double packing_fraction = 0;
  /// From contact forces and from motion about the mean. Compression is positive.
  std::array<Vec3, 3> stress{};
  /// Of any contact, as a share of the smaller ball's radius.
  double deepest_overlap = 0;
};

}  // namespace carom
