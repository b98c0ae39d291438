#pragma once

#include <vector>

#include "carom/world_options.hpp"
#include "laws/contact_law.hpp"

namespace carom::laws {

/// The constants of a contact between two materials. The kernel loads them four at a time.
struct GranularConstants {
  double kn;
  double kt;
  /// gamma_n and gamma_t, or with materials the factors of sqrt(M k c).
  double normal_damping;
  double tangent_damping;
  double friction;
  double rolling_friction;
};

/// What a kernel branches on.
struct GranularSwitches {
  bool hertz = false;
  bool from_materials = false;
  /// Otherwise sliding friction is LAMMPS's.
  bool corrected_friction = false;
  /// A bit for each term that is used, by its place among them.
  unsigned terms = 0;

  friend constexpr bool operator==(const GranularSwitches&, const GranularSwitches&) = default;
};

/// A Hooke or Hertz law with its constants worked out.
struct GranularModel {
  /// Throws Error for a constant out of range, or for constants that are given beside materials.
  GranularModel(const Hooke& law, const Materials& materials);
  GranularModel(const Hertz& law, const Materials& materials);

  /// With materials, Hooke's springs are as stiff as Hertz's at an overlap of 1% of the reduced radius: c is
  /// that radius times this.
  static constexpr double kHookeContactRadius = 0.1;

  const GranularConstants& between(std::size_t material_a, std::size_t material_b) const {
    return table[material_a * material_count + material_b];
  }

  /// As ForceLaw::lasts.
  bool lasts(const Approach& approach, double time) const;
  /// Half a period of the stiffest spring, normal or tangential, or the time of the strongest dashpot.
  double contact_time(const GranularConstants& constants, const GrainExtremes& grains, double speed) const;

  const GranularConstants& constants_of(const SettledContact& contact) const {
    return between(contact.material_a, contact.material_b);
  }
  /// What the contact's constants are multiplied by: c.
  double scale_of(const SettledContact& contact) const;
  /// Whether a constant is positive between any two materials.
  bool has_any(double GranularConstants::* constant) const;

  bool hertz = false;
  bool from_materials = false;
  /// Otherwise sliding friction is LAMMPS's.
  bool corrected_friction = false;
  std::size_t material_count = 1;
  std::vector<GranularConstants> table;

 private:
  GranularModel(bool is_hertz, const GranularConstants& given, bool corrected, const Materials& materials);
};

}  // namespace carom::laws
