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

/// It also scales the springs of the terms that follow.
struct NormalForce : Term {
  static bool is_used(const GranularModel& /*model*/) { return true; }

  static HWY_INLINE void apply(GrainContact& contact, HistoryLanes /*history*/) {
    const Doubles c = scale_of(contact);
    const Doubles mass = contact[&LawBatch::reduced_mass];
    const auto scaled = [&](SpringAndDashpot given) HWY_ATTR {
      const Doubles stiffness = given.stiffness * c;
      return SpringAndDashpot{
          stiffness, given.damping * (contact.law.from_materials ? hn::Sqrt(mass * stiffness) : mass * c)};
    };
    contact.outcome.normal_spring = scaled(contact.normal_constants);
    contact.outcome.tangent_spring = scaled(contact.tangent_constants);
    const Doubles damping =
        contact.law.from_materials ? damping_for_step(contact) : contact.outcome.normal_spring.damping;
    const Doubles elastic = contact.law.has_neck ? contact.outcome.push
                                                 : contact.outcome.normal_spring.stiffness * contact.overlap;
    contact.outcome.push = elastic - damping * contact.normal_speed;
  }

  static void add_energy(const GranularModel& model, GrainEnergy& contact) {
    const double depth = std::max(contact.overlap.depth, 0.0);
    if (model.cohesion != Cohesion::jkr)
      contact.total += (model.hertz ? 0.4 : 0.5) * contact.constants.kn * contact.scale * depth * depth;
  }

 private:
  static HWY_INLINE Doubles scale_of(const GrainContact& contact) {
    const Doubles radius = contact[&LawBatch::reduced_radius];
    if (contact.law.has_neck) return contact.outcome.neck;
    if (contact.law.hertz) return hn::Sqrt(radius * contact.overlap);
    return contact.law.from_materials ? radius * all(GranularModel::kHookeContactRadius) : all(1);
  }

  /// Takes out the two first-order errors that a time step puts into a rebound, which would otherwise cost a
  /// restitution of 0.1 several percent. Both corrections vanish with the step.
  static HWY_INLINE Doubles damping_for_step(const GrainContact& contact) {
    const double dt = contact.batch.dt;
    const Doubles given = contact.outcome.normal_spring.damping;
    // The dashpot sees the velocity of half a step ago, which is too fast.
    const Doubles damping = given / (all(1) + given * all(0.25 * dt) / contact[&LawBatch::reduced_mass]);
    // A contact begins and ends between steps. These weights on its first two and last two add up to the time
    // that it really lasts.
    const Doubles travel = hn::Abs(contact.normal_speed) * all(dt);
    const Doubles steps_deep =
        hn::IfThenElse(contact.overlap < all(2) * travel, contact.overlap / travel, all(2));
    const Doubles weighted = damping * hn::Min(all(1.5) * steps_deep, all(2) - all(0.5) * steps_deep);
    // A neck does not end where the overlap does.
    return contact.law.has_neck ? hn::IfThenElse(contact.outcome.holds, damping, weighted) : weighted;
  }
};

}  // namespace carom::laws::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
