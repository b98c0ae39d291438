// The spring and dashpot along the normal. Highway includes this once for each target.
#if defined(CAROM_LAWS_TERMS_NORMAL_FORCE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAROM_LAWS_TERMS_NORMAL_FORCE_INL
#undef CAROM_LAWS_TERMS_NORMAL_FORCE_INL
#else
#define CAROM_LAWS_TERMS_NORMAL_FORCE_INL
#endif

#include "laws/terms/grain_contact-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace carom::laws::HWY_NAMESPACE {

struct NormalForce {
  static constexpr std::array<HistoryField, 0> kHistory{};

  static bool is_used(const GranularModel& /*model*/) { return true; }

  static HWY_INLINE void apply(GrainContact& contact, HistoryLanes /*history*/) {
    const Doubles damping =
        contact.law.from_materials ? damping_for_step(contact) : contact.normal_spring.damping;
    contact.push = contact.normal_spring.stiffness * contact.overlap - damping * contact.normal_speed;
  }

  static double energy(const GranularModel& model, const SettledContact& contact) {
    const double depth = contact.overlap.depth;
    return (model.hertz ? 0.4 : 0.5) * model.constants_of(contact).kn * model.scale_of(contact) * depth *
           depth;
  }

 private:
  /// Takes out the two first-order errors that a time step puts into a rebound, which would otherwise cost a
  /// restitution of 0.1 several percent. Both corrections vanish with the step.
  static HWY_INLINE Doubles damping_for_step(const GrainContact& contact) {
    const double dt = contact.batch.dt;
    const Doubles given = contact.normal_spring.damping;
    // The dashpot sees the velocity of half a step ago, which is too fast.
    const Doubles damping = given / (all(1) + given * all(0.25 * dt) / contact[&ContactBatch::reduced_mass]);
    // A contact begins and ends between steps. These weights on its first two and last two add up to the time
    // that it really lasts.
    const Doubles travel = hn::Abs(contact.normal_speed) * all(dt);
    const Doubles steps_deep =
        hn::IfThenElse(contact.overlap < all(2) * travel, contact.overlap / travel, all(2));
    return damping * hn::Min(all(1.5) * steps_deep, all(2) - all(0.5) * steps_deep);
  }
};

}  // namespace carom::laws::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
