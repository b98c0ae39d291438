// The forces in the plane of a granular contact. Compiled once for each instruction set.
#if defined(CAROM_LAWS_FRICTION_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAROM_LAWS_FRICTION_INL
#undef CAROM_LAWS_FRICTION_INL
#else
#define CAROM_LAWS_FRICTION_INL
#endif

#include "simd/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace carom::laws::HWY_NAMESPACE {

using namespace simd::HWY_NAMESPACE;

/// Force for each unit of stretch, and for each unit of speed.
struct SpringAndDashpot {
  Doubles stiffness, damping;
};

/// What a spring and dashpot in the plane of a contact work with.
struct Grip {
  Vectors normal;
  SpringAndDashpot tangent;
  /// Coulomb's limit on their force.
  Doubles limit;
};

struct Resistance {
  Vectors force, spring;
};

HWY_INLINE Vectors across(const Vectors& normal, const Vectors& vector) {
  return vector - dot(vector, normal) * normal;
}

/// The spring slips alone at the limit, and then their sum does. So no drag is ever stored, and a sliding
/// contact is never pushed along. `spring` has been stretched, and keeps its length as it is turned into the
/// plane.
HWY_INLINE Resistance resist(const Grip& grip, const Vectors& spring, const Vectors& speed) {
  const Vectors flat = across(grip.normal, spring);
  const Doubles stiffness_squared = grip.tangent.stiffness * grip.tangent.stiffness;
  const Doubles flat_pull = stiffness_squared * dot(flat, flat);
  const Doubles wanted_pull = hn::Min(stiffness_squared * dot(spring, spring), grip.limit * grip.limit);
  const Vectors kept = hn::IfThenElseZero(flat_pull > all(0), hn::Sqrt(wanted_pull / flat_pull)) * flat;

  const Vectors holding =
      all(Vec3{}) - (grip.tangent.stiffness * kept + grip.tangent.damping * across(grip.normal, speed));
  const Doubles size = hn::Sqrt(dot(holding, holding));
  return {select(size > grip.limit, (grip.limit / size) * holding, holding), kept};
}

/// Only their sum slips, and the spring then takes whatever length gives that sum. `spring` is in the plane.
HWY_INLINE Resistance resist_as_lammps(const Grip& grip, const Vectors& spring, const Vectors& speed) {
  const Vectors drag = grip.tangent.damping * speed;
  const Vectors holding = all(Vec3{}) - (grip.tangent.stiffness * spring + drag);
  const Doubles size = hn::Sqrt(dot(holding, holding));
  const Mask slips = size > grip.limit;
  const Vectors force = select(slips, (grip.limit / size) * holding, holding);
  const Doubles give = hn::IfThenElseZero(grip.tangent.stiffness > all(0), all(-1) / grip.tangent.stiffness);
  return {force, select(slips, give * (force + drag), spring)};
}

/// A Hertz contact stiffens with the root of its overlap, which would add energy to a stretched spring. Its
/// stretch is scaled by the fourth root of the earlier overlap over the present one, to keep that energy.
/// This is Pade's form of the root, which undoes itself exactly when the overlap returns.
HWY_INLINE Doubles stretch_of_same_energy(Doubles overlap, Doubles earlier_overlap) {
  const Doubles below = all(5) * overlap + all(3) * earlier_overlap;
  return hn::IfThenElseZero(below > all(0), (all(3) * overlap + all(5) * earlier_overlap) / below);
}

}  // namespace carom::laws::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
