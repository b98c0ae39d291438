// What the terms of a granular law share. Highway includes this once for each target.
#if defined(CAROM_LAWS_TERMS_GRAIN_CONTACT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAROM_LAWS_TERMS_GRAIN_CONTACT_INL
#undef CAROM_LAWS_TERMS_GRAIN_CONTACT_INL
#else
#define CAROM_LAWS_TERMS_GRAIN_CONTACT_INL
#endif

#include "laws/contact_batch-inl.hpp"
#include "laws/granular_model.hpp"

HWY_BEFORE_NAMESPACE();
namespace carom::laws::HWY_NAMESPACE {

/// Force for each unit of stretch, and for each unit of speed.
struct SpringAndDashpot {
  Doubles stiffness, damping;
};

/// A vector of contacts of a batch, on its way through the terms.
struct GrainContact {
  GranularSwitches law;
  const ContactBatch& batch;
  std::size_t first;

  Vectors normal;
  /// The normal that velocities are split by.
  Vectors parting;
  Doubles overlap;  ///< Not negative.
  Doubles normal_speed;
  SpringAndDashpot normal_spring, tangent_spring;
  Doubles friction, rolling_friction;

  /// What the terms have given so far: along the normal, across it, and about the centers.
  Doubles push;
  Vectors shear, torque_a, torque_b;

  template <class Columns>
  HWY_INLINE auto operator[](Columns ContactBatch::* columns) const {
    return load(batch.*columns, first);
  }
};

/// Its springs are those of GranularConstants, scaled to the size of each contact.
HWY_INLINE GrainContact grain_contact(GranularSwitches law, const GranularModel& model,
                                      const ContactBatch& batch, std::size_t first) {
  Vectors normal = load(batch.normal, first);
  Vectors parting = law.corrected_friction ? load(batch.mid_step_normal, first) : normal;
  const Doubles overlap = hn::Max(load(batch.overlap, first), all(0));

  std::array<Doubles, 4> springs;
  std::array<Doubles, 4> rest;
  if (!law.from_materials || model.material_count == 1) {
    const GranularConstants& only = model.table[0];
    springs = {all(only.kn), all(only.kt), all(only.normal_damping), all(only.tangent_damping)};
    rest = {all(0), all(0), all(only.friction), all(only.rolling_friction)};
  } else {
    const auto constants = [&](std::size_t lane) { return &model.table[batch.material_pair[first + lane]]; };
    springs = load_transposed(dd, [&](std::size_t lane) { return &constants(lane)->kn; });
    rest = load_transposed(dd, [&](std::size_t lane) { return &constants(lane)->normal_damping; });
  }
  const Doubles mass = load(batch.reduced_mass, first);
  const Doubles c = law.hertz ? hn::Sqrt(load(batch.reduced_radius, first) * overlap)
                    : law.from_materials
                        ? load(batch.reduced_radius, first) * all(GranularModel::kHookeContactRadius)
                        : all(1);
  const auto scaled = [&](Doubles stiffness, Doubles damping) HWY_ATTR {
    return SpringAndDashpot{stiffness * c,
                            damping * (law.from_materials ? hn::Sqrt(mass * (stiffness * c)) : mass * c)};
  };
  return {.law = law,
          .batch = batch,
          .first = first,
          .normal = normal,
          .parting = parting,
          .overlap = overlap,
          .normal_speed = dot(load(batch.velocity, first), parting),
          .normal_spring = scaled(springs[0], springs[2]),
          .tangent_spring = scaled(springs[1], springs[3]),
          .friction = rest[2],
          .rolling_friction = rest[3],
          .push = all(0),
          .shear = all(Vec3{}),
          .torque_a = all(Vec3{}),
          .torque_b = all(Vec3{})};
}

}  // namespace carom::laws::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
