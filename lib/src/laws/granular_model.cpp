#include "laws/granular_model.hpp"

#include <algorithm>
#include <array>
#include <bit>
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
  return {
      law.kn, law.kt, law.gamma_n, law.gamma_t, law.friction, law.rolling_friction, law.twisting_friction};
}

bool has_friction(const GranularConstants& constants) {
  return constants.friction + constants.rolling_friction + constants.twisting_friction > 0;
}

void check_given(const GranularConstants& given, const Materials& materials) {
  const std::array<std::pair<const char*, double>, 7> named{{{"kn", given.kn},
                                                             {"kt", given.kt},
                                                             {"gamma_n", given.normal_damping},
                                                             {"gamma_t", given.tangent_damping},
                                                             {"friction", given.friction},
                                                             {"rolling_friction", given.rolling_friction},
                                                             {"twisting_friction", given.twisting_friction}}};
  for (const auto& [name, value] : named) {
    if (value != 0 && !materials.empty())
      throw Error(std::string(name) +
                  " is given for the law, and so are materials; set the materials' constants instead");
  }
  if (materials.empty() && given.kn == 0) throw Error("kn is 0; give a positive stiffness, or materials");
  if (has_friction(given) && given.kt == 0 && given.tangent_damping == 0) {
    throw Error(std::string(given.friction > 0           ? "friction"
                            : given.rolling_friction > 0 ? "rolling_friction"
                                                         : "twisting_friction") +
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

void check_cohesion(Cohesion cohesion, bool hertz, const Materials& materials) {
  const std::string chosen = "cohesion \"" + std::string(options::name_of(cohesion)) + "\"";
  if (cohesion == Cohesion::jkr && !hertz) throw Error(chosen + " needs the hertz law");
  if (cohesion != Cohesion::none && materials.empty())
    throw Error(chosen + " takes its constants from materials, and there are none");
  if (cohesion != Cohesion::jkr) materials.refuse({"surface_energy"}, "the hertz law with cohesion \"jkr\"");
  if (cohesion != Cohesion::sjkr) materials.refuse({"cohesion_energy_density"}, "cohesion \"sjkr\"");
  if (cohesion != Cohesion::liquid_bridge)
    materials.refuse({"surface_tension", "bridge_volume", "contact_angle"}, "cohesion \"liquid_bridge\"");
}

/// `stated(constant, name)` checks that one is there.
template <class Stated>
void add_cohesion(Cohesion cohesion, const Mixture& mixture, const Stated& stated,
                  GranularConstants& constants) {
  using std::numbers::pi;
  if (cohesion == Cohesion::jkr)
    constants.adhesion =
        std::sqrt(4 * pi * stated(mixture.surface_energy, "surface_energy") / mixture.effective_modulus);
  if (cohesion == Cohesion::sjkr)
    constants.cohesion_energy_density = stated(mixture.cohesion_energy_density, "cohesion_energy_density");
  if (cohesion != Cohesion::liquid_bridge) return;
  const double tension = stated(mixture.surface_tension, "surface_tension");
  const double volume = stated(mixture.bridge_volume, "bridge_volume");
  if (tension * volume == 0) return;
  constants.capillary_pull = 4 * pi * tension * portable::sin_cos(mixture.contact_angle / (2 * pi)).cosine;
  constants.bridge_volume = volume;
  // Lian, Thornton and Adams (1993).
  constants.rupture_gap = (1 + 0.5 * mixture.contact_angle) * portable::cbrt(volume);
}

void check_mixture(const Mixture& mixture, const GranularConstants& constants, bool hertz,
                   const std::string& name) {
  if (mixture.restitution == 0) throw Error(name + "restitution is 0; a spring and dashpot need more");
  if (mixture.effective_modulus == 0) throw Error(name + "youngs_modulus is 0; it must be positive");
  // The pull grows with the overlap as 2 pi R times the density.
  const double most_density =
      (hertz ? 1 : GranularModel::kHookeContactRadius) * constants.kn / (2 * std::numbers::pi);
  if (constants.cohesion_energy_density >= most_density)
    throw Error(name +
                "cohesion_energy_density would pull the grains through each other; it must be far below " +
                to_text(rounded(most_density, 2)));
}

}  // namespace

template <class HookeOrHertz>
GranularModel::GranularModel(const HookeOrHertz& law, const Materials& materials,
                             const std::vector<Bonds>& bonds)
    : hertz(std::same_as<HookeOrHertz, Hertz>),
      from_materials(!materials.empty()),
      corrected_friction(law.corrected_friction || from_materials),
      material_count(std::max<std::size_t>(1, materials.size())),
      cohesion(law.cohesion),
      beams(bonds) {
  const GranularConstants given = stated_constants(law);
  check_cohesion(cohesion, hertz, materials);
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
                       .rolling_friction = mixture.rolling_friction,
                       .twisting_friction = mixture.twisting_friction});
      const std::string name =
          a == b ? name_of(materials[a]) : name_of(MaterialPair{{materials[a].type, materials[b].type}});
      const auto stated = [&](double constant, const char* key) {
        if (constant != kUnstated ||
            (materials.is_of_a_wall(a) && materials.is_of_a_wall(b) && materials.size() > 1))
          return std::max(constant, 0.0);
        throw Error(name + key + " is missing, and this cohesion needs it; give 0 for none");
      };
      add_cohesion(cohesion, mixture, stated, table.back());
      check_mixture(mixture, table.back(), hertz, name);
    }
  }
  using Row = std::array<double, sizeof(GranularConstants) / sizeof(double)>;
  Row most{};
  for (const GranularConstants& constants : table)
    std::ranges::transform(most, std::bit_cast<Row>(constants), most.begin(), std::ranges::max);
  greatest_ = std::bit_cast<GranularConstants>(most);
}

template GranularModel::GranularModel(const Hooke&, const Materials&, const std::vector<Bonds>&);
template GranularModel::GranularModel(const Hertz&, const Materials&, const std::vector<Bonds>&);

// Where a contact turns back that has begun at rest.
double GranularModel::cohesive_scale(const GranularConstants& constants, double radius) const {
  if (cohesion == Cohesion::none) return 0;
  if (cohesion == Cohesion::sjkr)
    return 2.5 * std::numbers::pi * constants.cohesion_energy_density * radius / constants.kn;
  if (cohesion == Cohesion::liquid_bridge)
    return portable::cbrt(2.5 * constants.capillary_pull * radius * radius / constants.kn);
  const double unit = portable::cbrt(constants.adhesion * radius);
  return 1.6 * unit * unit;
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
  if (time > beams.contact_time(approach.reduced_radius / approach.reduced_mass)) return false;
  const GranularConstants& constants = between(approach.material_a, approach.material_b);
  const double tangent = has_friction(constants) ? kTangentMobility : 0;
  const double stiffness = std::max((hertz ? 1.5 : 1) * constants.kn / (normal_phase * normal_phase),
                                    tangent * constants.kt / (kTangentPhase * kTangentPhase));
  const double damping = from_materials ? 0
                                        : std::max(constants.normal_damping / kNormalDecay,
                                                   tangent * constants.tangent_damping / kTangentDecay);
  double most_scale = 1 / (time * std::max(time * stiffness / approach.reduced_mass, damping));
  if (!hertz) return (from_materials ? approach.reduced_radius * kHookeContactRadius : 1) <= most_scale;
  most_scale -= cohesive_scale(constants, approach.reduced_radius);
  if (most_scale < 0) return false;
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
  double c_per_mass =
      hertz || from_materials ? c_per_radius * grains.most_radius_per_mass : 2 / grains.least_mass;
  // Cohesion adds most to the lightest.
  if (hertz && grains.least_mass < HUGE_VAL)
    c_per_mass += 2 * cohesive_scale(constants, 0.5 * grains.most_radius_per_mass * grains.least_mass) /
                  grains.least_mass;
  double rate =
      std::sqrt(std::max((hertz ? 1.5 : 1) * constants.kn, kTangentMobility * constants.kt) * c_per_mass);
  if (!from_materials) {
    rate =
        std::max(rate, 0.5 * grains.least_mass * c_per_mass *
                           std::max(constants.normal_damping, kTangentMobility * constants.tangent_damping));
  }
  return std::min(rate > 0 ? std::numbers::pi / rate : HUGE_VAL,
                  beams.contact_time(grains.most_radius_per_mass));
}

double GranularModel::scale_of(const SettledContact& contact) const {
  if (hertz) return std::sqrt(contact.reduced_radius * std::max(contact.overlap.depth, 0.0));
  return from_materials ? contact.reduced_radius * kHookeContactRadius : 1;
}

}  // namespace carom::laws
