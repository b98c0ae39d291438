#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <vector>

#include "carom/balls.hpp"
#include "carom/vec3.hpp"

namespace carom {

/// One kind of bond: a round beam from center to center, which carries tension, shear, bending and torsion.
/// It is free of stress when it is made, and takes the place of the contact law until it breaks.
struct Bonds {
  /// Balls are joined if they are at most this far apart.
  double gap = 0;
  /// These three must be given. A bond also breaks once it has stretched by a quarter.
  double youngs_modulus = 0;
  double tensile_strength = 0;
  double shear_strength = 0;
  double poissons_ratio = 0.3;
  /// The beam's radius over the smaller ball's.
  double radius_ratio = 1;
  /// As a share of what would damp the stretching of one bond critically.
  double damping = 0.1;
  /// If there are any, only balls of these types are joined.
  std::vector<std::uint32_t> types{};
  /// If there are any, just the balls with these ids are joined. Each pair must be within `gap`.
  std::vector<std::array<Id, 2>> pairs{};
  /// They are made once, before the first step from this time on, and it is an error if that makes none. With
  /// kNever, only World::bond makes them.
  double start = 0;
};

/// A bond that holds.
struct Bond {
  /// The lower id, and the higher.
  Id a = 0;
  Id b = 0;
  /// Its place in WorldOptions::bonds.
  std::uint64_t kind = 0;
  double rest_length = 0;
  double length = 0;
  /// On ball `a`. The moment is about the middle of the bond.
  Vec3 force{};
  Vec3 moment{};
  /// The greatest in the middle of the beam, which are held against its strengths.
  double tensile_stress = 0;
  double shear_stress = 0;
};

struct BondBreak {
  /// How many steps had been taken.
  std::uint64_t step = 0;
  Id a = 0;
  Id b = 0;
  /// Otherwise it broke in tension.
  bool in_shear = false;

  friend constexpr auto operator<=>(const BondBreak&, const BondBreak&) = default;
};

}  // namespace carom
