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

struct RollingFriction {
  static constexpr std::array kHistory{HistoryField{"rolling_spring", 3}};

  static bool is_used(const GranularModel& model) {
    return model.has_any(&GranularConstants::rolling_friction);
  }

  static HWY_INLINE void apply(GrainContact& contact, HistoryLanes history) {
    const Doubles radius = contact[&ContactBatch::reduced_radius];
    Vectors speed =
        radius * cross(contact[&ContactBatch::spin_a] - contact[&ContactBatch::spin_b], contact.parting);
    Vectors couple =
        radius * cross(contact.normal, resist(contact, history, speed, contact.rolling_friction));
    contact.torque_a = contact.torque_a + couple;
    contact.torque_b = contact.torque_b - couple;
  }

  static double energy(const GranularModel& model, const SettledContact& contact) {
    const Vec3 spring = contact.history.vector(0);
    return 0.5 * model.constants_of(contact).kt * model.scale_of(contact) * carom::dot(spring, spring);
  }
};

}  // namespace carom::laws::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
