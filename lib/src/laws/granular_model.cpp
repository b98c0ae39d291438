#include "laws/granular_model.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <utility>

#include "carom/error.hpp"
#include "geometry/limits.hpp"
#include "numeric/portable_math.hpp"
#include "options/declared.hpp"

namespace carom::laws {
namespace {

/// A push along the surface moves that point 7/2 times as much as the center.
constexpr double kTangentMobility = 3.5;

template <class GranularLaw>
GranularConstants stated_constants(const GranularLaw& law) {
  options::check_numbers(law, "");
  return {law.kn, law.kt, law.gamma_n, law.gamma_t, law.friction, law.rolling_friction};
}

void check_given(const GranularConstants& given, const Materials& materials) {
  const std::array<std::pair<const char*, double>, 6> named{{{"kn", given.kn},
                                                             {"kt", given.kt},
                                                             {"gamma_n", given.normal_damping},
                                                             {"gamma_t", given.tangent_damping},
                                                             {"friction", given.friction},
                                                             {"rolling_friction", given.rolling_friction}}};
  for (const auto& [name, value] : named) {
    if (value != 0 && !materials.empty())
      throw Error(std::string(name) + " is given, and so are materials; give one or the other");
  }
  if (materials.empty() && given.kn == 0) throw Error("kn is 0; give a positive stiffness, or materials");
  if (given.friction + given.rolling_friction > 0 && given.kt == 0 && given.tangent_damping == 0) {
    throw Error(std::string(given.friction > 0 ? "friction" : "rolling_friction") +
                " needs a tangential spring or dashpot; give kt, such as 2/7 of kn, or gamma_t");
  }
  for (std::size_t number = 0; number < materials.size(); ++number) {
    const Material& material = materials[number];
    if (material.youngs_modulus == 0)
      throw Error(name_of(material) + "youngs_modulus is 0; it must be positive");
    if (material.restitution == 0)
      throw Error(name_of(material) + "restitution is 0; a spring and dashpot need more");
  }
}

/// A dashpot of this times sqrt(M k c) gives the restitution at any speed. For Hooke that is the damped
/// oscillator's closed form; for Hertz it is Tsuji's dashpot with Antypov and Elliott's (2011) factor.
double damping_for(double restitution, bool hertz) {
  const double log = portable::log(restitution);
  return (hertz ? std::sqrt(5.0) : 2) * std::abs(log) /
         std::sqrt(log * log + std::numbers::pi * std::numbers::pi);
}

}  // namespace

GranularModel::GranularModel(const Hooke& law, const Materials& materials)
    : GranularModel(false, stated_constants(law), law.corrected_friction, materials) {}
GranularModel::GranularModel(const Hertz& law, const Materials& materials)
    : GranularModel(true, stated_constants(law), law.corrected_friction, materials) {}

GranularModel::GranularModel(bool is_hertz, const GranularConstants& given, bool corrected,
                             const Materials& materials)
    : hertz(is_hertz),
      from_materials(!materials.empty()),
      corrected_friction(corrected || from_materials),
      material_count(std::max<std::size_t>(1, materials.size())) {
  check_given(given, materials);
  if (!from_materials) table.push_back(given);
  for (std::size_t a = 0; a < materials.size(); ++a) {
    for (std::size_t b = 0; b < materials.size(); ++b) {
      const Mixture mixture = materials.mix(a, b);
      const double damping = damping_for(mixture.restitution, hertz);
      // Hertz's normal spring is 3/2 as stiff to a small change as kn c says, and its tangential one is not.
      table.push_back({.kn = 4.0 / 3 * mixture.effective_modulus,
                       .kt = 8 * mixture.effective_shear_modulus,
                       .normal_damping = damping,
                       .tangent_damping = hertz ? std::sqrt(2.0 / 3) * damping : damping,
                       .friction = mixture.friction,
                       .rolling_friction = mixture.rolling_friction});
    }
  }
}

// Each spring and dashpot allows some largest scale c. For Hertz that is an overlap, which the energy of the
// approach must not reach.
bool GranularModel::lasts(const Approach& approach, double time) const {
  // The time of an impact, times the rate of the spring at its deepest.
  const double normal_phase = hertz ? 4.03 : std::numbers::pi;
  // An error in the tangential spring does less harm, since friction caps it.
  constexpr double kTangentPhase = 2.4 * std::numbers::pi;
  constexpr double kNormalDecay = 6;
  constexpr double kTangentDecay = 12;
  const GranularConstants& constants = between(approach.material_a, approach.material_b);
  const double tangent = constants.friction + constants.rolling_friction > 0 ? kTangentMobility : 0;
  const double stiffness = std::max((hertz ? 1.5 : 1) * constants.kn / (normal_phase * normal_phase),
                                    tangent * constants.kt / (kTangentPhase * kTangentPhase));
  const double damping = from_materials ? 0
                                        : std::max(constants.normal_damping / kNormalDecay,
                                                   tangent * constants.tangent_damping / kTangentDecay);
  const double most_scale = 1 / (time * std::max(time * stiffness / approach.reduced_mass, damping));
  if (!hertz) return (from_materials ? approach.reduced_radius * kHookeContactRadius : 1) <= most_scale;
  const auto energy = [&](double scale, double overlap) {
    return 0.4 * constants.kn * scale * overlap * overlap;
  };
  return energy(std::sqrt(approach.reduced_radius * approach.overlap), approach.overlap) +
             0.5 * approach.reduced_mass * approach.speed * approach.speed <=
         energy(most_scale, most_scale * most_scale / approach.reduced_radius);
}

// The worst case is two of the lightest balls, whose reduced mass and radius are half their own.
double GranularModel::contact_time(const GranularConstants& constants, const GrainExtremes& grains,
                                   double speed) const {
  // Assumed for Hertz balls that start at rest, as a share of the radius.
  constexpr double kLeastOverlap = 1e-6;
  // The deepest overlap of a Hertz impact, as a share of the reduced radius.
  const double overlap = portable::pow(5 * speed * speed * grains.most_mass_per_cube / constants.kn, 0.4);
  const double c_per_radius = hertz ? std::sqrt(std::max(overlap, kLeastOverlap)) : kHookeContactRadius;
  const double c_per_mass =
      hertz || from_materials ? c_per_radius * grains.most_radius_per_mass : 2 / grains.least_mass;
  double rate =
      std::sqrt(std::max((hertz ? 1.5 : 1) * constants.kn, kTangentMobility * constants.kt) * c_per_mass);
  if (!from_materials) {
    rate =
        std::max(rate, 0.5 * grains.least_mass * c_per_mass *
                           std::max(constants.normal_damping, kTangentMobility * constants.tangent_damping));
  }
  return rate > 0 ? std::numbers::pi / rate : HUGE_VAL;
}

double GranularModel::scale_of(const SettledContact& contact) const {
  if (hertz) return std::sqrt(contact.reduced_radius * std::max(contact.overlap.depth, 0.0));
  return from_materials ? contact.reduced_radius * kHookeContactRadius : 1;
}

bool GranularModel::has_any(double GranularConstants::* constant) const {
  return std::ranges::any_of(table,
                             [&](const GranularConstants& constants) { return constants.*constant > 0; });
}

}  // namespace carom::laws
