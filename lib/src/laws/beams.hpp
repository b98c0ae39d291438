#pragma once

#include <vector>

#include "carom/options/bonds.hpp"
#include "laws/contact_law.hpp"

namespace carom::laws {

/// The constants of one kind of bond.
struct BeamConstants {
  double youngs_modulus, shear_modulus;
  /// E over Timoshenko's effective shear modulus.
  double shear_compliance;
  double radius_ratio, damping;
  double tensile_strength, shear_strength;
};

/// A round beam of Timoshenko's between two centers. With the spring for shear in its middle, these four
/// stiffnesses are exact for any loads on its ends. The kernel has a twin of this, in vectors.
struct Beam {
  Beam(const BeamConstants& constants, double smaller_radius, double length);

  double radius, area;
  /// The second moment of area. The polar one is twice that.
  double moment;
  double stretching, shearing, bending, twisting;
};

/// A world's kinds of bond, and what a contact remembers of its own.
class Beams {
 public:
  /// A kind counts from 1, and is 0 without a bond. The rest is how far the beam is deformed.
  static constexpr std::array kHistory{FieldName{"bond_kind", 1}, FieldName{"bond_length", 1, true},
                                       FieldName{"bond_shear", 3}, FieldName{"bond_bend", 3},
                                       FieldName{"bond_twist", 1}};
  static constexpr std::size_t kKind = 0, kLength = 1, kShear = 2, kBend = 5, kTwist = 8;
  /// A list must reach as far as a bond can stretch.
  static constexpr double kMostStrain = 0.25;
  /// Balls that should just touch are joined whichever way they round.
  static constexpr double kGapRounding = 1e-9;

  static bool is_within_gap(double distance, double radii, double gap) {
    return distance - radii <= gap + kGapRounding * radii;
  }

  /// Throws Error for a constant out of range.
  explicit Beams(const std::vector<Bonds>& kinds);

  bool empty() const { return table_.empty(); }
  std::span<const BeamConstants> table() const { return table_; }

  /// These two are as for a ForceLaw. `radius_per_mass` bounds a pair's reduced radius over its reduced mass.
  double reach(double radius) const;
  double contact_time(double radius_per_mass) const;

  /// For these, a contact's history starts with kHistory.
  bool is_bonded(dynamics::ConstHistory history) const {
    return history[kKind] >= 1 && history[kKind] <= static_cast<double>(table_.size());
  }
  double energy(const SettledContact& contact) const;
  /// All but the ids.
  Bond describe(const SettledContact& contact, Vec3 torque_a) const;

 private:
  Beam beam_of(const SettledContact& contact) const;

  std::vector<BeamConstants> table_;
  std::vector<double> gaps_;
  /// The square of the fastest rate of any kind, over radius_per_mass.
  double most_modulus_ = 0;
};

}  // namespace carom::laws
