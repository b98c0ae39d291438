#pragma once

#include <cstdint>

namespace carom {

/// What the balls and walls of one type are made of. Two materials in contact mix their elastic constants as
/// in Hertz's theory, and the others by their geometric mean.
struct Material {
  std::uint32_t type = 1;
  /// Positive for Hooke and Hertz. Impulse does not use it.
  double youngs_modulus = 0;
  /// Above -1, and at most 0.5.
  double poissons_ratio = 0.3;
  /// At most 1. Above 0 for Hooke and Hertz.
  double restitution = 1;
  double friction = 0;
  /// For Hooke and Hertz only.
  double rolling_friction = 0;
};

}  // namespace carom
