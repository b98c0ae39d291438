#include "laws/beams.hpp"

#include <numbers>

#include "options/declared.hpp"

namespace carom::laws {
namespace {

double length_of(const SettledContact& contact) {
  return (contact.radius_a + contact.radius_b) - contact.overlap.depth;
}

}  // namespace

Beam::Beam(const BeamConstants& constants, double smaller_radius, double length)
    : radius(constants.radius_ratio * smaller_radius),
      area(std::numbers::pi * (radius * radius)),
      moment(0.25 * area * (radius * radius)),
      stretching(constants.youngs_modulus / length * area),
      shearing(stretching / (length * length / (3 * (radius * radius)) + constants.shear_compliance)),
      bending(constants.youngs_modulus / length * moment),
      twisting(2 * constants.shear_modulus * moment / length) {}

Beams::Beams(const std::vector<Bonds>& kinds) {
  for (const Bonds& kind : kinds) {
    const std::string name = "bonds " + std::to_string(table_.size()) + ": ";
    options::check_numbers(kind, name);
    if (!kind.types.empty() && !kind.pairs.empty())
      throw Error(name + "types is given, and so are pairs; give one or the other");
    const double nu = kind.poissons_ratio;
    // With Cowper's coefficient for a circle, 6 (1 + nu) / (7 + 6 nu).
    table_.push_back({kind.youngs_modulus, kind.youngs_modulus / (2 * (1 + nu)), (7 + 6 * nu) / 3,
                      kind.radius_ratio, kind.damping, kind.tensile_strength, kind.shear_strength});
    gaps_.push_back(kind.gap);
    // Stretching has E pi ratio^2 times the reduced radius at most. No other mode has twice its rate squared,
    // but for the torsion of an auxetic beam. Damping needs shorter steps to stay stable.
    const double square = kind.radius_ratio * kind.radius_ratio;
    const double of_modes = std::max({2.0, 2 * square, square / (1 + nu)});
    const double of_damping = (1 + 3 * kind.damping) * (1 + 3 * kind.damping);
    most_modulus_ =
        std::max(most_modulus_, std::numbers::pi * kind.youngs_modulus * square * of_modes * of_damping);
  }
}

double Beams::reach(double radius) const {
  double most = 0;
  for (std::size_t k = 0; k < table_.size(); ++k) {
    const double strain = std::min(table_[k].tensile_strength / table_[k].youngs_modulus, kMostStrain);
    most = std::max(most, gaps_[k] + (1.001 * strain + 2 * kGapRounding) * (2 * radius + gaps_[k]));
  }
  return most;
}

/// A whole period, since a bond has no beginning and end between steps to get wrong.
double Beams::contact_time(double radius_per_mass) const {
  return empty() ? HUGE_VAL : 2 * std::numbers::pi / std::sqrt(most_modulus_ * radius_per_mass);
}

Beam Beams::beam_of(const SettledContact& contact) const {
  const BeamConstants& constants = table_[static_cast<std::size_t>(contact.history[kKind]) - 1];
  return {constants, std::min(contact.radius_a, contact.radius_b), contact.history[kLength]};
}

double Beams::energy(const SettledContact& contact) const {
  const Beam beam = beam_of(contact);
  const dynamics::ConstHistory history = contact.history;
  const double stretch = length_of(contact) - history[kLength];
  return 0.5 * (beam.stretching * stretch * stretch +
                beam.shearing * dot(history.vector(kShear), history.vector(kShear)) +
                beam.bending * dot(history.vector(kBend), history.vector(kBend)) +
                beam.twisting * history[kTwist] * history[kTwist]);
}

Bond Beams::describe(const SettledContact& contact, Vec3 torque_a) const {
  const Beam beam = beam_of(contact);
  const dynamics::ConstHistory history = contact.history;
  const double now = length_of(contact);
  return {.kind = static_cast<std::uint64_t>(history[kKind]) - 1,
          .rest_length = history[kLength],
          .length = now,
          .force = contact.force,
          .moment = torque_a - cross((0.5 * now) * contact.overlap.normal, contact.force),
          .tensile_stress = beam.stretching * (now - history[kLength]) / beam.area +
                            beam.bending * length(history.vector(kBend)) * beam.radius / beam.moment,
          .shear_stress = beam.shearing * length(history.vector(kShear)) / beam.area +
                          beam.twisting * std::abs(history[kTwist]) * beam.radius / (2 * beam.moment)};
}

}  // namespace carom::laws
