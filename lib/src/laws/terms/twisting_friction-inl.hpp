// Resistance to spinning about the normal. Highway includes this once for each target.
#if defined(CAROM_LAWS_TERMS_TWISTING_FRICTION_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAROM_LAWS_TERMS_TWISTING_FRICTION_INL
#undef CAROM_LAWS_TERMS_TWISTING_FRICTION_INL
#else
#define CAROM_LAWS_TERMS_TWISTING_FRICTION_INL
#endif

#include "laws/terms/friction-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace carom::laws::HWY_NAMESPACE {

/// As resist(), in one dimension.
struct TwistingFriction : Term {
  static constexpr std::array kHistory{FieldName{"twisting_spring", 1}};

  static bool is_used(const GranularModel& model) {
    return model.has_any(&GranularConstants::twisting_friction);
  }

  static HWY_INLINE void apply(GrainContact& contact, HistoryLanes history) {
    const Doubles radius = contact[&LawBatch::reduced_radius];
    const Doubles speed =
        radius * dot(contact[&LawBatch::spin_a] - contact[&LawBatch::spin_b], contact.parting);
    const Doubles limit =
        contact.constant(&GranularConstants::twisting_friction) * hn::Max(contact.outcome.push, all(0));
    auto [stiffness, damping] = contact.outcome.tangent_spring;
    Doubles spring = history.number();
    if (contact.batch.advances) {
      const Doubles carried = stretch_of_same_energy(contact);
      spring = carried * spring + (all(0.5 * contact.batch.dt) * (all(1) + carried)) * speed;
      history.set_number(spring = within(spring, hn::IfThenElseZero(stiffness > all(0), limit / stiffness)));
    }
    Vectors couple = (radius * within(stiffness * spring + damping * speed, limit)) * contact.normal;
    contact.outcome.torque_a = contact.outcome.torque_a - couple;
    contact.outcome.torque_b = contact.outcome.torque_b + couple;
  }

  static void add_energy(const GranularModel& /*model*/, GrainEnergy& contact) {
    contact.total += 0.5 * contact.constants.kt * contact.scale * contact.history[0] * contact.history[0];
  }

 private:
  static HWY_INLINE Doubles within(Doubles value, Doubles limit) {
    return hn::CopySign(hn::Min(hn::Abs(value), limit), value);
  }
};

}  // namespace carom::laws::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
