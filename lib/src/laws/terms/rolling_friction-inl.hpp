// Resistance to rolling. Highway includes this once for each target.
#if defined(CAROM_LAWS_TERMS_ROLLING_FRICTION_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAROM_LAWS_TERMS_ROLLING_FRICTION_INL
#undef CAROM_LAWS_TERMS_ROLLING_FRICTION_INL
#else
#define CAROM_LAWS_TERMS_ROLLING_FRICTION_INL
#endif

#include "laws/terms/friction-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace carom::laws::HWY_NAMESPACE {

struct RollingFriction : Term {
  static constexpr std::array kHistory{FieldName{"rolling_spring", 3}};

  static bool is_used(const GranularModel& model) {
    return model.has_any(&GranularConstants::rolling_friction);
  }

  static HWY_INLINE void apply(GrainContact& contact, HistoryLanes history) {
    const Doubles radius = contact[&LawBatch::reduced_radius];
    Vectors speed = radius * cross(contact[&LawBatch::spin_a] - contact[&LawBatch::spin_b], contact.parting);
    Vectors couple =
        radius * cross(contact.normal, resist(contact, history, speed, contact.rolling_friction));
    contact.outcome.torque_a = contact.outcome.torque_a + couple;
    contact.outcome.torque_b = contact.outcome.torque_b - couple;
  }

  static void add_energy(const GranularModel& /*model*/, GrainEnergy& contact) {
    const Vec3 spring = contact.history.vector(0);
    contact.total += 0.5 * contact.constants.kt * contact.scale * carom::dot(spring, spring);
  }
};

}  // namespace carom::laws::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
