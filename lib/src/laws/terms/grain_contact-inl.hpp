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

/// What the terms work out for a vector of contacts, and hand on to each other.
struct GrainOutcome {
  /// Under JKR: the radius of the contact, and the root of its earlier one over that.
  Doubles neck = all(0), neck_carry = all(0);
  /// Scaled to the size of each contact.
  SpringAndDashpot normal_spring{all(0), all(0)}, tangent_spring{all(0), all(0)};
  /// Along the normal. Friction goes by the push alone.
  Doubles push = all(0), pull = all(0);
  /// Across it, and about the centers.
  Vectors shear = all(Vec3{}), torque_a = all(Vec3{}), torque_b = all(Vec3{});
  /// Those that live on across a gap.
  Mask holds = hn::FirstN(dd, 0);
};

/// A vector of contacts of a batch, on its way through the terms.
struct GrainContact {
  GrainOutcome& outcome;
  GranularSwitches law;
  const GranularModel& model;
  LawBatch& batch;
  std::size_t first;

  Vectors normal;
  /// The normal that velocities are split by.
  Vectors parting;
  Doubles overlap;  ///< Not negative.
  Doubles normal_speed;
  /// The first six GranularConstants.
  SpringAndDashpot normal_constants, tangent_constants;
  Doubles friction, rolling_friction;

  template <class Columns, class Batch>
  HWY_INLINE auto operator[](Columns Batch::* columns) const {
    return load(batch.*columns, first);
  }

  HWY_INLINE Mask touches() const { return overlap > all(0); }

  HWY_INLINE Doubles constant(double GranularConstants::* member) const {
    if (model.material_count == 1) return all(model.table[0].*member);
    HWY_ALIGN std::array<double, kLanes> lanes;
    for (std::size_t lane = 0; lane < kLanes; ++lane)
      lanes[lane] = model.table[batch.material_pair[first + lane]].*member;
    return hn::Load(dd, lanes.data());
  }
};

HWY_INLINE GrainContact grain_contact(GrainOutcome& so_far, GranularSwitches law, const GranularModel& model,
                                      LawBatch& batch, std::size_t first) {
  Vectors normal = load(batch.normal, first);
  Vectors parting = law.corrected_friction ? load(batch.mid_step_normal, first) : normal;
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
  return {so_far,
          law,
          model,
          batch,
          first,
          normal,
          parting,
          hn::Max(load(batch.overlap, first), all(0)),
          dot(load(batch.velocity, first), parting),
          {springs[0], springs[2]},
          {springs[1], springs[3]},
          rest[2],
          rest[3]};
}

/// What a term has unless it says otherwise. Each also has `is_used(model)`, `apply(contact, history)` and
/// `add_energy(model, contact)`.
struct Term {
  static constexpr std::array<FieldName, 0> kHistory{};

  /// As ContactLaw::reach. A term that has any sets `holds`.
  static double reach(const GranularModel& /*model*/, double /*radius*/) { return 0; }
  /// Runs on the whole batch before `apply`, for work that is a long chain.
  static void prepare(GrainContact& /*contact*/) {}
};

}  // namespace carom::laws::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
