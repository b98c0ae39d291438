#pragma once

#include <array>
#include <cstdint>

#include "carom/options/unstated.hpp"

namespace carom {

/// What the balls and walls of one type are made of. Two materials in contact mix their elastic constants as
/// in Hertz's theory, and the others by their geometric mean. One that leaves out one of those takes that of
/// the material that it touches. If both leave it out, restitution is 1 and any friction 0.
struct Material {
  std::uint32_t type = 1;
  /// Positive for Hooke and Hertz. Impulse does not use it.
  double youngs_modulus = 0;
  /// Above -1, and at most 0.5.
  double poissons_ratio = 0.3;
  /// At most 1. Above 0 for Hooke and Hertz.
  double restitution = kUnstated;
  double friction = kUnstated;
  /// The rest are for Hooke and Hertz only.
  double rolling_friction = kUnstated;
  double twisting_friction = kUnstated;
  /// For Cohesion::jkr: of each surface, so the work of adhesion is twice this.
  double surface_energy = kUnstated;
  /// For Cohesion::sjkr: the pull for each unit of a contact's area.
  double cohesion_energy_density = kUnstated;
  /// For Cohesion::liquid_bridge. The angle is in radians, and 0 if left out.
  double surface_tension = kUnstated;
  double bridge_volume = kUnstated;
  double contact_angle = kUnstated;
};

/// Constants for the contacts between two materials. Each that is given replaces the mixed one, as if both
/// materials had it.
struct MaterialPair {
  std::array<std::uint32_t, 2> types{1, 1};
  double youngs_modulus = kUnstated;
  double poissons_ratio = kUnstated;
  double restitution = kUnstated;
  double friction = kUnstated;
  double rolling_friction = kUnstated;
  double twisting_friction = kUnstated;
  double surface_energy = kUnstated;
  double cohesion_energy_density = kUnstated;
  double surface_tension = kUnstated;
  double bridge_volume = kUnstated;
  double contact_angle = kUnstated;
};

}  // namespace carom
