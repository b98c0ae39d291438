// The adhesion of elastic balls, by Johnson, Kendall and Roberts (1971). Highway includes this once for each
// target.
#if defined(CAROM_LAWS_TERMS_JKR_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CAROM_LAWS_TERMS_JKR_INL
#undef CAROM_LAWS_TERMS_JKR_INL
#else
#define CAROM_LAWS_TERMS_JKR_INL
#endif

#include "laws/terms/grain_contact-inl.hpp"
#include "numeric/portable_math.hpp"

HWY_BEFORE_NAMESPACE();
namespace carom::laws::HWY_NAMESPACE {

/// With the constant `adhesion` b and the unit x = cbrt(b R), a contact of radius (x u)^2 has the overlap
/// b x (u^4 - u) and the force E* b^2 R (4/3 u^6 - 2 u^3). Its neck forms at a touch, and snaps where the
/// overlap is least.
struct Jkr : Term {
  static constexpr std::array kHistory{FieldName{"neck_radius", 1, true}};

  static bool is_used(const GranularModel& model) { return model.cohesion == Cohesion::jkr; }

  static double reach(const GranularModel& model, double radius) {
    const double adhesion = model.most(&GranularConstants::adhesion);
    return 1.001 * kSnapGap * adhesion * portable::cbrt(adhesion * radius);
  }

  /// Leaves the inverse of the unit in place of the neck.
  static HWY_INLINE void prepare(GrainContact& contact) {
    contact.outcome.neck = inverse_cube_root(contact.constant(&GranularConstants::adhesion) *
                                             contact[&LawBatch::reduced_radius]);
  }

  static HWY_INLINE void apply(GrainContact& contact, HistoryLanes history) {
    const Doubles adhesion = contact.constant(&GranularConstants::adhesion);
    const Doubles radius = contact[&LawBatch::reduced_radius];
    const Doubles cube = adhesion * radius;
    const Doubles per_unit = contact.outcome.neck;
    const Doubles above_snap =
        contact[&LawBatch::overlap] * radius * squared(squared(per_unit)) + all(kSnapGap);
    const Doubles earlier = history.number();
    // Adhesion that is lost in the rounding of Hertz's force counts as none.
    const Mask adheres = hn::And(cube > all(0), above_snap < all(1e60));
    contact.outcome.holds = hn::And(adheres, hn::And(earlier > all(0), above_snap > all(0)));
    const Mask acts = hn::Or(contact.outcome.holds, contact.touches());

    const Doubles u = neck_at(hn::Max(above_snap, all(1e-60)));
    const Doubles u_cubed = u * u * u;
    // E* b^2 R, which is 4/3 of the pull-off force.
    const Doubles unit_force =
        hn::IfThenElseZero(adheres, all(0.75) * contact.normal_constants.stiffness * adhesion * cube);
    Doubles neck = cube * per_unit * (u * u);
    // Friction goes by the force plus twice the pull-off force, as in LAMMPS.
    Doubles push = unit_force * (u_cubed * (all(4.0 / 3) * u_cubed - all(2)) + all(1.5));
    if (!hn::AllTrue(dd, adheres)) {
      neck = hn::IfThenElse(adheres, neck, hn::Sqrt(radius * contact.overlap));
      push = hn::IfThenElse(adheres, push, contact.normal_constants.stiffness * neck * contact.overlap);
    }
    contact.outcome.neck = hn::IfThenElseZero(acts, neck);
    contact.outcome.neck_carry = hn::IfThenElseZero(contact.outcome.neck > all(0), hn::Sqrt(earlier / neck));
    contact.outcome.push = push;
    contact.outcome.pull = all(1.5) * unit_force;
    history.set_number(contact.outcome.neck);
  }

  /// It is zero for balls that are apart, so a neck loses energy both as it forms and as it snaps.
  static void add_energy(const GranularModel& /*model*/, GrainEnergy& contact) {
    const auto& [kn, b] = std::pair(contact.constants.kn, contact.constants.adhesion);
    const double unit = portable::cbrt(b * contact.reduced_radius);
    const double above_snap = contact.overlap.depth / (b * unit) + kSnapGap;
    if (!(above_snap < 1e60 && b > 0)) {
      contact.total += 0.4 * kn * contact.scale * contact.overlap.depth * contact.overlap.depth;
      return;
    }
    const double u = hn::GetLane(neck_at(all(std::max(above_snap, 1e-60))));
    const double u_cubed = u * u * u;
    contact.scale = unit * unit * u * u;
    contact.total += 0.75 * kn * b * b * b * contact.reduced_radius * unit * u * u_cubed *
                     ((8.0 / 15 * u_cubed - 4.0 / 3) * u_cubed + 0.5);
  }

 private:
  /// Where u^4 - u is least, and minus its value there.
  static constexpr double kSnapNeck = 0.6299605249474366;
  static constexpr double kSnapGap = 0.75 * kSnapNeck;

  static HWY_INLINE Doubles squared(Doubles x) { return x * x; }

  /// A third of the bits gives it to 4%, and Newton's method does the rest without a division.
  static HWY_INLINE Doubles inverse_cube_root(Doubles x) {
    const hn::RebindToUnsigned<DoubleTag> du;
    auto third = hn::ShiftRight<2>(hn::BitCast(du, x));
    third = third + hn::ShiftRight<2>(third);
    third = third + hn::ShiftRight<4>(third);
    third = third + hn::ShiftRight<8>(third);
    third = third + hn::ShiftRight<16>(third);
    Doubles root = hn::BitCast(dd, hn::Set(du, 0x553E'F0FF'289D'D796) - third);
    const Doubles third_of_x = all(1.0 / 3) * x;
#pragma GCC unroll 4
    for (int turn = 0; turn < 4; ++turn) root = root * (all(4.0 / 3) - (third_of_x * root) * squared(root));
    return root;
  }

  /// The u at which u^4 - u is so far above its least. With v = u - kSnapNeck that is v^2 q(v), where q is
  /// nearly a square. Two steps of Halley's method mend the guess that this gives, to 1e-11.
  static HWY_INLINE Doubles neck_at(Doubles above_snap) {
    constexpr double kLinear = 4 * kSnapNeck;
    constexpr double kConstant = 6 * kSnapNeck * kSnapNeck;
    constexpr double kHalfRoot = 0.7715409222622611;
    const Doubles root = hn::Sqrt(above_snap);
    Doubles v = root / (hn::Sqrt(all(kHalfRoot * kHalfRoot) + root) + all(kHalfRoot));
#pragma GCC unroll 2
    for (int turn = 0; turn < 2; ++turn) {
      const Doubles excess = squared(v) * ((v + all(kLinear)) * v + all(kConstant)) - above_snap;
      const Doubles slope = v * ((all(4) * v + all(3 * kLinear)) * v + all(2 * kConstant));
      const Doubles half_bend = all(6) * squared(v + all(kSnapNeck));
      v = v - excess * slope / (squared(slope) - excess * half_bend);
    }
    return v + all(kSnapNeck);
  }
};

}  // namespace carom::laws::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
