// LIGGGHTS's sjkr: a pull in proportion to the area in which two surfaces meet. Highway includes this once
// for each target.
#if defined(CAROM_LAWS_TERMS_SIMPLIFIED_JKR_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAROM_LAWS_TERMS_SIMPLIFIED_JKR_INL
#undef CAROM_LAWS_TERMS_SIMPLIFIED_JKR_INL
#else
#define CAROM_LAWS_TERMS_SIMPLIFIED_JKR_INL
#endif

#include <numbers>

#include "laws/terms/grain_contact-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace carom::laws::HWY_NAMESPACE {

struct SimplifiedJkr : Term {
  static bool is_used(const GranularModel& model) { return model.cohesion == Cohesion::sjkr; }

  static HWY_INLINE void apply(GrainContact& contact, HistoryLanes /*history*/) {
    const Doubles overlap = contact.overlap;
    const Doubles radius = contact[&LawBatch::radius_a];
    const Doubles other = contact[&LawBatch::radius_b];
    // How far the plane of the circle cuts into ball a.
    const Doubles cap = hn::IfThenElse(
        other > all(0), overlap * (other - all(0.5) * overlap) / ((radius + other) - overlap), overlap);
    const Doubles square = cap * (all(2) * radius - cap);
    contact.outcome.pull = all(std::numbers::pi) *
                           contact.constant(&GranularConstants::cohesion_energy_density) *
                           hn::IfThenElseZero(square > all(0), square);
  }

  /// That pull works on the volume that the two have in common.
  static void add_energy(const GranularModel& /*model*/, GrainEnergy& contact) {
    const auto cap_volume = [](double radius, double height) {
      height = std::clamp(height, 0.0, 2 * radius);
      return std::numbers::pi * height * height * (radius - height / 3);
    };
    const double overlap = std::max(contact.overlap.depth, 0.0);
    const double distance =
        std::max((contact.radius_a + contact.radius_b) - overlap, 1e-9 * contact.radius_a);
    const double cap =
        contact.radius_b > 0 ? overlap * (contact.radius_b - 0.5 * overlap) / distance : overlap;
    contact.total -= contact.constants.cohesion_energy_density *
                     (cap_volume(contact.radius_a, cap) + cap_volume(contact.radius_b, overlap - cap));
  }
};

}  // namespace carom::laws::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
