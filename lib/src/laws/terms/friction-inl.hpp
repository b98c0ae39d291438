// A spring and dashpot in the plane of a contact, under Coulomb's limit. Highway includes this once for each
// target.
#if defined(CAROM_LAWS_TERMS_FRICTION_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAROM_LAWS_TERMS_FRICTION_INL
#undef CAROM_LAWS_TERMS_FRICTION_INL
#else
#define CAROM_LAWS_TERMS_FRICTION_INL
#endif

#include "laws/terms/grain_contact-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace carom::laws::HWY_NAMESPACE {

HWY_INLINE Vectors across(const Vectors& normal, const Vectors& vector) {
  return vector - dot(vector, normal) * normal;
}

/// False where a force is surely within the limit. In a bed that holds for whole vectors, and spares a root
/// and a division.
HWY_INLINE Mask may_slip(const Vectors& force, Doubles limit) {
  return dot(force, force) > all(0.999) * (limit * limit);
}

/// A Hertz contact stiffens with the root of its overlap, which would add energy to a stretched spring. Its
/// stretch is scaled by the fourth root of the earlier overlap over the present one, to keep that energy.
/// This is Pade's form of the root, which undoes itself exactly when the overlap returns.
HWY_INLINE Doubles stretch_of_same_energy(const GrainContact& contact) {
  if (contact.law.has_neck) return contact.outcome.neck_carry;
  if (!contact.law.hertz) return all(1);
  const Doubles now = contact.overlap;
  const Doubles earlier = hn::Max(now + all(contact.batch.dt) * contact.normal_speed, all(0));
  const Doubles below = all(5) * now + all(3) * earlier;
  return hn::IfThenElseZero(below > all(0), (all(3) * now + all(5) * earlier) / below);
}

/// The spring after a step at `speed`. It keeps its length as it is turned into the plane, and slips at
/// `limit`.
HWY_INLINE Vectors stretched(const GrainContact& contact, const Vectors& before, const Vectors& speed,
                             Doubles limit) {
  const Doubles carried = stretch_of_same_energy(contact);
  // The new stretch comes halfway through the step, and so gets half of that scaling.
  Vectors spring = carried * before + (all(0.5 * contact.batch.dt) * (all(1) + carried)) * speed;
  Vectors flat = across(contact.normal, spring);
  const Doubles stiffness_squared =
      contact.outcome.tangent_spring.stiffness * contact.outcome.tangent_spring.stiffness;
  const Doubles flat_pull = stiffness_squared * dot(flat, flat);
  const Doubles wanted_pull = hn::Min(stiffness_squared * dot(spring, spring), limit * limit);
  return hn::IfThenElseZero(flat_pull > all(0), hn::Sqrt(wanted_pull / flat_pull)) * flat;
}

/// The spring slips alone at the limit, and then its sum with the dashpot does. So no drag is ever stored,
/// and a sliding contact is never pushed along. A contact that pulls has no friction.
HWY_INLINE Vectors resist(const GrainContact& contact, HistoryLanes history, const Vectors& speed,
                          Doubles friction) {
  const Doubles limit = friction * hn::Max(contact.outcome.push, all(0));
  Vectors spring = history.vector();
  if (contact.batch.advances) history.set_vector(spring = stretched(contact, spring, speed, limit));
  auto [stiffness, damping] = contact.outcome.tangent_spring;
  Vectors holding = all(Vec3{}) - (stiffness * spring + damping * across(contact.normal, speed));
  if (hn::AllFalse(dd, may_slip(holding, limit))) return holding;
  const Doubles size = hn::Sqrt(dot(holding, holding));
  return select(hn::And(may_slip(holding, limit), size > limit), (limit / size) * holding, holding);
}

/// Only the sum slips, and the spring then takes whatever length gives that sum.
HWY_INLINE Vectors resist_as_lammps(const GrainContact& contact, HistoryLanes history, const Vectors& speed,
                                    Doubles friction) {
  const Doubles limit = friction * hn::Abs(contact.outcome.push);
  Vectors spring = history.vector();
  if (contact.batch.advances) spring = across(contact.normal, spring + all(contact.batch.dt) * speed);
  auto [stiffness, damping] = contact.outcome.tangent_spring;
  Vectors drag = damping * speed;
  Vectors holding = all(Vec3{}) - (stiffness * spring + drag);
  if (hn::AllFalse(dd, may_slip(holding, limit))) {
    history.set_vector(spring);
    return holding;
  }
  const Doubles size = hn::Sqrt(dot(holding, holding));
  const Mask slips = hn::And(may_slip(holding, limit), size > limit);
  Vectors force = select(slips, (limit / size) * holding, holding);
  const Doubles give = hn::IfThenElseZero(stiffness > all(0), all(-1) / stiffness);
  history.set_vector(select(slips, give * (force + drag), spring));
  return force;
}

}  // namespace carom::laws::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
