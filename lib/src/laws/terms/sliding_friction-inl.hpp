// Resistance to slipping. Highway includes this once for each target.
#if defined(CAROM_LAWS_TERMS_SLIDING_FRICTION_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAROM_LAWS_TERMS_SLIDING_FRICTION_INL
#undef CAROM_LAWS_TERMS_SLIDING_FRICTION_INL
#else
#define CAROM_LAWS_TERMS_SLIDING_FRICTION_INL
#endif

#include "laws/terms/friction-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace carom::laws::HWY_NAMESPACE {

struct SlidingFriction : Term {
  static constexpr std::array kHistory{FieldName{"sliding_spring", 3}};

  static bool is_used(const GranularModel& model) { return model.has_any(&GranularConstants::friction); }

  static HWY_INLINE void apply(GrainContact& contact, HistoryLanes history) {
    Doubles lever_a = contact[&LawBatch::radius_a];
    Doubles lever_b = contact[&LawBatch::radius_b];
    if (contact.law.corrected_friction) {
      // Levers that meet at one point keep angular momentum.
      lever_a *= contact[&LawBatch::lever_share];
      lever_b *= contact[&LawBatch::lever_share];
    }
    Vectors rim = lever_a * contact[&LawBatch::spin_a] + lever_b * contact[&LawBatch::spin_b];
    Vectors slip =
        contact[&LawBatch::velocity] - contact.normal_speed * contact.parting - cross(rim, contact.parting);
    contact.outcome.shear = contact.law.corrected_friction
                                ? resist(contact, history, slip, contact.friction)
                                : resist_as_lammps(contact, history, slip, contact.friction);
    Vectors twist = cross(contact.outcome.shear, contact.normal);
    contact.outcome.torque_a = lever_a * twist;
    contact.outcome.torque_b = lever_b * twist;
  }

  static void add_energy(const GranularModel& model, GrainEnergy& contact) {
    const double stiffness = contact.constants.kt * contact.scale;
    const double stretch = model.corrected_friction || stiffness == 0 ? length(contact.history.vector(0))
                                                                      : borne_stretch(contact, stiffness);
    contact.total += 0.5 * stiffness * (stretch * stretch);
  }

 private:
  /// On a slip, LAMMPS stretches the spring by whatever cancels the dashpot. That took no work, so only as
  /// much of the stretch holds energy as the friction bears out.
  static double borne_stretch(const SettledContact& contact, double stiffness) {
    const Vec3 normal = contact.overlap.normal;
    const Vec3 friction = contact.force - carom::dot(contact.force, normal) * normal;
    const double size = length(friction);
    return size > 0
               ? std::clamp(-carom::dot(contact.history.vector(0), friction) / size, 0.0, size / stiffness)
               : 0;
  }
};

}  // namespace carom::laws::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
