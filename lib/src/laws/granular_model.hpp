#pragma once

#include <vector>

#include "carom/world_options.hpp"
#include "laws/beams.hpp"

namespace carom::laws {

/// The constants of a contact between two materials. The kernel loads the first six four at a time.
struct GranularConstants {
  double kn;
  double kt;
  /// gamma_n and gamma_t, or with materials the factors of sqrt(M k c).
  double normal_damping;
  double tangent_damping;
  double friction;
  double rolling_friction;
  double twisting_friction = 0;
  /// For JKR: sqrt(2 pi w / E*), with the work of adhesion w.
  double adhesion = 0;
  double cohesion_energy_density = 0;
  /// For a liquid bridge: its pull at a touch over the reduced radius, and the gap at which it breaks.
  double capillary_pull = 0;
  double bridge_volume = 0;
  double rupture_gap = 0;
};

/// What a kernel branches on.
struct GranularSwitches {
  bool hertz = false;
  bool from_materials = false;
  /// Otherwise sliding friction is LAMMPS's.
  bool corrected_friction = false;
  /// A bit for each term that is used, by its place among them.
  unsigned terms = 0;
  /// Whether any of them acts across a gap.
  bool has_reach = false;
  /// Whether JKR gives the radius of a contact.
  bool has_neck = false;

  friend constexpr bool operator==(const GranularSwitches&, const GranularSwitches&) = default;
};

/// A contact on its way through the terms that add up its energy.
struct GrainEnergy : SettledContact {
  const GranularConstants& constants;
  /// What its springs are multiplied by: c.
  double scale;
  double total = 0;
};

/// A Hooke or Hertz law with its constants worked out.
struct GranularModel {
  /// Throws Error for a constant out of range, or for constants that are given beside materials.
  template <class HookeOrHertz>
  GranularModel(const HookeOrHertz& law, const Materials& materials, const std::vector<Bonds>& bonds);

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

  /// What the contact's constants are multiplied by: c.
  double scale_of(const SettledContact& contact) const;
  /// Between any two materials.
  double most(double GranularConstants::* constant) const { return greatest_.*constant; }
  bool has_any(double GranularConstants::* constant) const { return most(constant) > 0; }

  bool hertz = false;
  bool from_materials = false;
  /// Otherwise sliding friction is LAMMPS's.
  bool corrected_friction = false;
  std::size_t material_count = 1;
  std::vector<GranularConstants> table;
  Cohesion cohesion = Cohesion::none;
  Beams beams;

 private:
  /// A bound on how much cohesion adds to the c of a Hertz contact.
  double cohesive_scale(const GranularConstants& constants, double radius) const;

  GranularConstants greatest_{};
};

}  // namespace carom::laws
