#pragma once

#include <variant>

namespace carom {

/// For demonstrations: each ball of an approaching pair mirrors its own velocity, v - 2 (v.n) n, and so keeps
/// its speed. Mass and spin play no part, momentum is not conserved, and walls may not move toward the balls.
struct Reflect {};

/// Hard balls, which exchange momentum at once. Where a world has materials, leave both at their defaults.
struct Impulse {
  double restitution = 1;
  double friction = 0;
};

/// What makes grains stick, to each other and to walls. Materials give its constants.
enum class Cohesion : unsigned char {
  none,
  jkr,            ///< Johnson, Kendall and Roberts, for Hertz. It needs `surface_energy`.
  sjkr,           ///< LIGGGHTS's simplified JKR. It needs `cohesion_energy_density`.
  liquid_bridge,  ///< It needs `surface_tension` and `bridge_volume`.
};

/// Grains with a linear spring and dashpot: LAMMPS's gran/hooke/history. Where a world has materials, they
/// give the constants, and these stay 0.
struct Hooke {
  double kn = 0;
  double kt = 0;
  double gamma_n = 0;
  double gamma_t = 0;
  double friction = 0;
  /// The greatest rolling torque, as a share of the normal force times the reduced radius.
  double rolling_friction = 0;
  /// Gives up LAMMPS's results for the friction that materials always have: it keeps angular momentum, makes
  /// no energy and traps no fine grain.
  bool corrected_friction = false;
  /// As `rolling_friction`, for the torque about the normal.
  double twisting_friction = 0;
  Cohesion cohesion = Cohesion::none;
};

/// As Hooke, with forces scaled by the radius of the contact: LAMMPS's gran/hertz/history.
struct Hertz {
  double kn = 0;
  double kt = 0;
  double gamma_n = 0;
  double gamma_t = 0;
  double friction = 0;
  double rolling_friction = 0;
  bool corrected_friction = false;
  double twisting_friction = 0;
  Cohesion cohesion = Cohesion::none;
};

/// What happens when balls touch each other or a wall. The first is the default.
using Law = std::variant<Impulse, Reflect, Hooke, Hertz>;

}  // namespace carom
